"""Tag suggestions for a deck. None is applied until the owner accepts it."""

from collections import defaultdict
from collections.abc import Iterable

from bot.cards.metadata import YUGIOH, get_built_in_tags, is_same_family
from bot.cards.spelling import build_name_key
from bot.decks.deck import Deck
from bot.query.attributes.yugioh import HAND_TRAP_KEYS
from bot.query.hand_traps import is_hand_trap_name

HAND_TRAP = "handtrap"


def suggest_tags(deck: Deck, other_decks: Iterable[Deck] = ()) -> dict[str, tuple[str, ...]]:
    """Return, for each suggested tag, the main- and side-deck cards that lack it.

    The sources are the list of common hand traps and the tags on the same cards in `other_decks`.
    """
    built_in = get_built_in_tags(deck.game)
    name_keys_by_tag: dict[str, set[str]] = defaultdict(set)
    for other in other_decks:
        if is_same_family(other.game, deck.game):
            for card in other.cards:
                for tag in card.tags & other.own_tags:
                    name_keys_by_tag[tag].add(build_name_key(card.name))
    if deck.game in YUGIOH:
        hand_trap_tags = (
            tag for tag in [*sorted(deck.own_tags), *name_keys_by_tag] if is_hand_trap_name(tag)
        )
        name_keys_by_tag[next(hand_trap_tags, HAND_TRAP)] |= HAND_TRAP_KEYS
    cards = [(card, build_name_key(card.name)) for card in deck.main + deck.side]
    suggestions = {
        tag: tuple(dict.fromkeys(card.name for card, key in cards if key in keys and tag not in card.tags))
        for tag, keys in sorted(name_keys_by_tag.items())
        # One deck's correction of a built-in tag is no reason to override the card facts in another.
        if (tag not in built_in or tag in deck.own_tags) and tag not in deck.questions
    }
    return {tag: names for tag, names in suggestions.items() if names}
