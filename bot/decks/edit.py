"""Edits of a Decklist. Each returns a new instance. Card names are those of the resolved Deck."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from bot import limits
from bot.cards.catalog import CardCatalog
from bot.cards.metadata import BUILT_IN_TAGS, MAGIC, POKEMON, TRAINER_TYPES, YUGIOH, get_built_in_tags
from bot.decks.deck import Card, Deck
from bot.decks.decklist import SHUFFLED, UNKNOWN_TYPE, Decklist, Entry, Part, sum_copies
from bot.decks.detect import detect_game
from bot.decks.plans import check_plan_count
from bot.decks.resolve import identify_entries, resolve_deck
from bot.decks.splits.yugioh import EXTRA_DECK
from bot.decks.tags import is_derived_tag, normalize_tag, normalize_tags, validate_label, validate_tag
from bot.errors import UserError
from bot.games.rules import MAX_COMMANDERS
from bot.normalization import normalize_name
from bot.text_format import format_names, format_quoted

_TYPE_CHOICES = {
    YUGIOH: {
        "Monster": "monster",
        "Spell": "spell",
        "Trap": "trap",
        "Extra Deck monster": f"monster {EXTRA_DECK}",
    },
    MAGIC: {kind.title(): kind for kind in BUILT_IN_TAGS["magic"]}
    | {"Artifact creature": "artifact creature", "Enchantment creature": "enchantment creature"},
    POKEMON: {"Basic Pokémon": "pokemon basic", "Evolved Pokémon": "pokemon"}
    | {kind.title(): f"trainer {kind}" for kind in TRAINER_TYPES}
    | {"Energy": "energy"},
}


def get_type_choices(game: str | None) -> dict[str, frozenset[str]]:
    """Return the options for a card of unknown type, as a map from label to the `types` of `set_type`."""
    choices = next((choices for games, choices in _TYPE_CHOICES.items() if game in games), {})
    return {label: frozenset(types.split()) for label, types in choices.items()}


def set_game(decklist: Decklist, game: str) -> Decklist:
    return replace(decklist, game=game)


def set_tag(decklist: Decklist, catalog: CardCatalog, tag: str, cards: Collection[str]) -> Decklist:
    """Put `tag` on exactly `cards`, even if it is built in. With no `cards`, drop every edit of `tag`."""
    decklist, tag = _prepare_tag(decklist, catalog, validate_tag(tag, decklist.questions if cards else ()))
    entries = tuple(
        replace(
            entry,
            tags=entry.tags | {tag} if is_selected else entry.tags - {tag},
            removed_tags=entry.removed_tags - {tag},
        )
        for entry, is_selected in _select_entries(decklist, catalog, cards)
    )
    entries = _mark_uncategorized(decklist, entries, catalog)
    exclusive_tags = decklist.exclusive_tags - {tag}
    if cards and is_derived_tag(tag, decklist, _get_game(decklist, catalog)):
        exclusive_tags |= {tag}
    return replace(
        decklist, entries=entries, empty_tags=decklist.empty_tags - {tag}, exclusive_tags=exclusive_tags
    )


def update_tag(
    decklist: Decklist, catalog: CardCatalog, tag: str, added: Collection[str], removed: Collection[str] = ()
) -> Decklist:
    """Put `tag` on the cards in `added` and take it off those in `removed`. No other card changes."""
    decklist, tag = _prepare_tag(decklist, catalog, validate_tag(tag, decklist.questions if added else ()))
    selections = zip(
        _select_entries(decklist, catalog, added), _select_entries(decklist, catalog, removed), strict=True
    )
    entries = tuple(
        replace(entry, tags=entry.tags | {tag}, removed_tags=entry.removed_tags - {tag})
        if is_added
        else replace(entry, tags=entry.tags - {tag} if is_removed else entry.tags)
        for (entry, is_added), (_, is_removed) in selections
    )
    entries = _mark_uncategorized(decklist, entries, catalog)
    decklist = replace(decklist, entries=entries, empty_tags=decklist.empty_tags - {tag})
    deck = resolve_deck(decklist, "", catalog)
    # The cards that still have the tag derive it from the card metadata or a heading.
    derived = deck.get_tagged_names(tag).intersection(removed).difference(added)
    entries = tuple(
        replace(entry, removed_tags=entry.removed_tags | {tag}) if is_selected else entry
        for entry, is_selected in _select_entries(decklist, catalog, derived)
    )
    redundant = {tag} - deck.exclusive_tags
    return replace(decklist, entries=entries, exclusive_tags=decklist.exclusive_tags - redundant)


def _mark_uncategorized(
    decklist: Decklist, tagged_entries: tuple[Entry, ...], catalog: CardCatalog
) -> tuple[Entry, ...]:
    """Return `tagged_entries` with UNKNOWN_TYPE on the unknown cards that had no category in `decklist`.

    Without a catalog, a `Land` heading is trusted if all other cards have a category. Categories are
    stored as tags, so a tag that the owner adds must not count as one.
    """
    if not any(entry.kind == "land" for entry in decklist.entries) or catalog.has_game("magic"):
        return tagged_entries
    metadata_by_card = identify_entries(decklist.entries, "magic", catalog)
    return tuple(
        replace(tagged, types=frozenset({UNKNOWN_TYPE}))
        if tagged.tags
        and not (original.tags or original.kind or tagged.types or metadata_by_card[original.card].types)
        else tagged
        for original, tagged in zip(decklist.entries, tagged_entries, strict=True)
    )


def _prepare_tag(decklist: Decklist, catalog: CardCatalog, tag: str) -> tuple[Decklist, str]:
    """Return `decklist` and `tag` with the spellings of built-in tags normalized."""
    game = _get_game(decklist, catalog)
    return normalize_tags(decklist, game), normalize_tag(tag, game, decklist.exclusive_tags)


def set_type(
    decklist: Decklist, catalog: CardCatalog, cards: Collection[str], types: Iterable[str]
) -> Decklist:
    """Assign `types` to `cards`. Catalog metadata takes precedence once it includes a card."""
    card_types = frozenset(types)
    # An exclusive tag ignores types, so the matching types are also added as tags.
    tags = card_types & decklist.exclusive_tags
    entries = tuple(
        replace(entry, types=card_types, tags=entry.tags | tags, removed_tags=entry.removed_tags - card_types)
        if is_selected
        else entry
        for entry, is_selected in _select_entries(decklist, catalog, cards)
    )
    return replace(decklist, entries=entries)


def set_commanders(decklist: Decklist, catalog: CardCatalog, cards: Collection[str]) -> Decklist:
    """Move one copy of each of `cards` to the command zone, and previous commanders to the main deck."""
    if not 1 <= len(set(cards)) <= MAX_COMMANDERS:
        raise UserError("Choose one commander, or two partners.")
    resolved_entries = to_decklist(resolve_deck(decklist, "", catalog)).entries
    entries = [
        replace(entry, part=Part.MAIN) if entry.part is Part.COMMANDER else entry
        for entry in resolved_entries
    ]
    for card in dict.fromkeys(cards):
        lines = _select_entries(replace(decklist, entries=tuple(entries)), catalog, [card])
        index = next(
            (
                index
                for index, (entry, is_selected) in enumerate(lines)
                if is_selected and entry.part in SHUFFLED
            ),
            None,
        )
        if index is None:
            raise UserError(f"{format_quoted(card)} is not in the main deck.")
        entry = entries[index]
        entries[index : index + 1] = [
            replace(entry, copies=1, part=Part.COMMANDER),
            replace(entry, copies=entry.copies - 1),
        ]
        entries = [entry for entry in entries if entry.copies]
    if not any(entry.part in SHUFFLED for entry in entries):
        raise UserError("That would leave no cards in the deck.")
    return replace(decklist, entries=tuple(entries), game=decklist.game or "commander")


def set_question(decklist: Decklist, name: str, question: str) -> Decklist:
    """Save `question` under `name`. The caller validates it against the deck."""
    name, question = validate_label(name, "question"), " ".join(question.split())
    if not question or len(question) > limits.QUESTION_CHARACTERS:
        raise UserError(f"A saved question needs between 1 and {limits.QUESTION_CHARACTERS:,} characters.")
    if name in decklist.tags:
        raise UserError(f"{format_quoted(name)} is already a tag. Choose another name for the question.")
    questions = {**decklist.questions, name: question}
    if len(questions) > limits.QUESTIONS_PER_DECK:
        raise UserError(
            f"A deck holds at most {limits.QUESTIONS_PER_DECK} saved questions. Remove one first."
        )
    return replace(decklist, questions=questions)


def remove_question(decklist: Decklist, name: str) -> Decklist:
    questions = {
        key: text for key, text in decklist.questions.items() if normalize_name(key) != normalize_name(name)
    }
    if len(questions) == len(decklist.questions):
        existing_names = f"It has: {format_names(list(questions))}." if questions else "It has none."
        raise UserError(f"This deck has no saved question called {format_quoted(name)}. {existing_names}")
    return replace(decklist, questions=questions)


def merge_overwrite(old: Decklist, new: Decklist, catalog: CardCatalog) -> Decklist:
    """Return `new` with the questions, plans, effects, types and commanders of `old`, and maybe its tags.

    The tags are inherited if `new` has none.
    """
    questions = {**old.questions, **new.questions}
    if len(questions) > limits.QUESTIONS_PER_DECK:
        raise UserError(f"With the old list's, that is over {limits.QUESTIONS_PER_DECK} saved questions.")
    new = replace(new, game=new.game or old.game, questions=questions, plans={**old.plans, **new.plans})
    check_plan_count(new.plans)
    new = replace(new, effects={**old.effects, **new.effects})
    old_deck = resolve_deck(old, "", catalog)
    old_entries: dict[str, list[Entry]] = defaultdict(list)
    for card in old_deck.cards:
        old_entries[normalize_name(card.name)].extend(card.entries)
    metadata_by_card = identify_entries(new.entries, _get_game(new, catalog), catalog)
    keeps_tags = not new.mentioned_tags
    # Without this, an exclusive tag such as `land` would omit the lands that are new to the deck.
    overrides = old_deck.exclusive_tags if keeps_tags else frozenset()

    def inherit_edits(entry: Entry) -> Entry:
        metadata = metadata_by_card[entry.card]
        lines = old_entries.get(normalize_name(metadata.name), [])
        old_types = frozenset().union(*(line.types for line in lines)) - {UNKNOWN_TYPE}
        entry = replace(entry, types=entry.types or old_types)
        if not keeps_tags:
            return entry
        if not lines:
            return replace(entry, tags=overrides & (metadata.types or entry.types | {entry.kind}))
        return replace(
            entry,
            tags=frozenset().union(*(line.tags for line in lines)),
            removed_tags=frozenset().union(*(line.removed_tags for line in lines)),
        )

    merged = replace(new, entries=_mark_uncategorized(new, tuple(map(inherit_edits, new.entries)), catalog))
    if keeps_tags:
        built_in = get_built_in_tags(old_deck.game)
        unused_tags = normalize_tags(old, old_deck.game).tags - merged.tags
        overrides -= unused_tags.intersection(built_in)
        merged = replace(merged, empty_tags=unused_tags.difference(built_in), exclusive_tags=overrides)
        unknown_names = [
            metadata.name
            for metadata in metadata_by_card.values()
            if not metadata.types and normalize_name(metadata.name) not in old_entries
        ]
        if unknown_names and (retained_tags := sorted(overrides.intersection(built_in))):
            tags, cards = format_names(retained_tags), format_names(unknown_names)
            warning = f"Check whether your tag {tags} belongs on the new cards: {cards}."
            merged = replace(merged, problems=(*merged.problems, warning))
    return _restore_commanders(merged, old_deck, catalog)


def _restore_commanders(decklist: Decklist, old_deck: Deck, catalog: CardCatalog) -> Decklist:
    deck, commanders = resolve_deck(decklist, "", catalog), {card.name for card in old_deck.commanders}
    if (
        deck.needs_commander
        and 1 <= len(commanders) <= MAX_COMMANDERS
        and commanders <= {card.name for card in deck.main}
    ):
        return set_commanders(decklist, catalog, sorted(commanders))
    return decklist


def to_decklist(deck: Deck) -> Decklist:
    """Return the Decklist of `deck`, reflecting any changes to its copy counts and parts."""
    main = Part.MIXED if deck.needs_extra_split else Part.MAIN
    parts: list[tuple[tuple[Card, ...], Part, tuple[Part, ...]]] = [
        (deck.commanders, Part.COMMANDER, ()),
        (deck.main, main, (Part.MIXED, Part.CONFIRMED)),
        (deck.extra, Part.EXTRA, ()),
        (deck.side, Part.SIDE, (Part.COMPANION,)),
        (deck.left_out, Part.OUT, (Part.START,)),
    ]
    kinds = {entry.kind for card in deck.cards for entry in card.entries}
    derived_tags = kinds.union(get_built_in_tags(deck.game)) - deck.exclusive_tags
    own_tags = deck.own_tags - derived_tags
    added_tags: dict[str, set[str]] = defaultdict(set)
    removed_tags: dict[str, set[str]] = defaultdict(set)
    for card in deck.cards:
        # A card with no entries comes from a swap, where all its tags were typed.
        added_tags[card.name].update(*([entry.tags for entry in card.entries] or [card.tags]))
        removed_tags[card.name].update(*(entry.removed_tags for entry in card.entries))
    entries = tuple(
        replace(
            entry,
            part=entry.part if entry.part in preserved_parts else part,
            tags=card.tags & (own_tags | added_tags[card.name]),
            removed_tags=frozenset(removed_tags[card.name] - card.tags),
            after_gap=False,
        )
        for cards, part, preserved_parts in parts
        for card in cards
        for entry in _build_card_entries(card, deck.game)
    )
    # Merging its lines or adding a heading would hide a doubt that depends on the list's layout.
    if deck.doubts and (ambiguous_entries := deck.doubts[0].entries):
        entries = (*(entry for entry in entries if entry.part not in SHUFFLED), *ambiguous_entries)
    decklist = Decklist(
        entries, deck.game, deck.questions, problems=deck.read_problems, exclusive_tags=deck.exclusive_tags
    )
    return replace(decklist, empty_tags=own_tags - decklist.tags, plans=deck.plans, effects=deck.effects)


def _build_card_entries(card: Card, game: str | None) -> tuple[Entry, ...]:
    if sum_copies(card.entries) == card.copies:
        return card.entries
    if not card.copies:
        return ()
    if card.entries:
        return (replace(card.entries[0], copies=card.copies),)
    return (Entry(card.copies, card.name, types=card.tags.intersection(get_built_in_tags(game))),)


def _get_game(decklist: Decklist, catalog: CardCatalog) -> str | None:
    return decklist.game or detect_game(decklist.entries, catalog)


def _select_entries(
    decklist: Decklist, catalog: CardCatalog, cards: Collection[str]
) -> Iterator[tuple[Entry, bool]]:
    """Yield each entry and whether it matches `cards`. Raise UserError for a card that is not listed."""
    metadata_by_card = identify_entries(decklist.entries, _get_game(decklist, catalog), catalog)
    names = {metadata.name for metadata in metadata_by_card.values()}
    selected_names: set[str] = set()
    for card in cards:
        # Case matters only where the deck has both: `Mewtwo ex` is not `Mewtwo EX`.
        matching_names = (
            {card}
            if card in names
            else {name for name in names if normalize_name(name) == normalize_name(card)}
        )
        if not matching_names:
            raise UserError(f"{format_quoted(card)} is not in this deck.")
        selected_names |= matching_names
    return ((entry, metadata_by_card[entry.card].name in selected_names) for entry in decklist.entries)
