"""Resolution of a stored Decklist against the card catalog into a Deck."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from bot.cards.catalog import CardCatalog
from bot.cards.details import merge_details
from bot.cards.metadata import MAGIC, TRAINER_TYPES, YUGIOH, CardMetadata, get_built_in_tags
from bot.decks.arrange import assign_parts, check_size, needs_commander_choice
from bot.decks.deck import Card, Deck
from bot.decks.decklist import SHUFFLED, UNKNOWN_TYPE, Decklist, Entry, Part, sum_copies
from bot.decks.detect import detect_game
from bot.decks.identify import describe_unnamed_cards, identify_card
from bot.decks.problem import Problem, ProblemKind
from bot.decks.references import update_card_references
from bot.decks.tags import is_derived_tag, normalize_tags
from bot.games.rules import GAMES
from bot.normalization import normalize_name
from bot.text_format import format_count, format_names

# Headings that determine all of a card's built-in tags. `Trainer` does not: it leaves `supporter` open.
_COMPLETE_TYPES = {"monster", "spell", "trap", *TRAINER_TYPES, "energy", "land"}
# Tags that type headings determine for every card, even if other tags remain unknown.
_HEADING_TAGS = {"pokemon", "trainer", "energy", "land"}


def resolve_for_game(decklist: Decklist, name: str, catalog: CardCatalog, game: str | None) -> Deck:
    """Resolve `decklist`, as a deck of `game` if none is detected. Unknown card types depend on the game."""
    deck = resolve_deck(decklist, name, catalog)
    return resolve_deck(replace(decklist, game=game), name, catalog) if game and deck.game is None else deck


def resolve_deck(decklist: Decklist, name: str, catalog: CardCatalog) -> Deck:
    """Return the deck with canonical names, built-in tags and problems. Never raises UserError."""
    game = decklist.game or detect_game(decklist.entries, catalog)
    decklist = normalize_tags(decklist, game)
    metadata_by_card = identify_entries(decklist.entries, game, catalog)
    layout = assign_parts(decklist, game, metadata_by_card)
    entries = layout.entries
    builder = _CardBuilder(entries, game, metadata_by_card, decklist.exclusive_tags)
    main = builder.build_cards(*SHUFFLED)
    commanders = builder.build_cards(Part.COMMANDER)
    side = builder.build_cards(Part.SIDE)
    unknown_entries = [entry for card in main if not card.type_known for entry in card.entries]
    own_tags = decklist.tags.difference(get_built_in_tags(game)) | decklist.exclusive_tags
    deck = Deck(
        name=name,
        game=game,
        main=main,
        side=_merge_companions(side, builder.build_cards(Part.COMPANION)),
        extra=builder.build_cards(Part.EXTRA),
        commanders=commanders,
        left_out=builder.build_cards(Part.START, Part.OUT),
        own_tags=own_tags
        | _collect_categories(entries, game)
        | _find_countable_tags(entries, unknown_entries, game, catalog),
        exclusive_tags=frozenset(
            tag for tag in decklist.exclusive_tags if is_derived_tag(tag, decklist, game)
        ),
        read_problems=decklist.problems,
        questions=update_card_references(
            decklist.questions, {metadata.name for metadata in metadata_by_card.values()}, game, catalog
        ),
        needs_commander=needs_commander_choice(layout, game),
        needs_extra_split=game in YUGIOH
        and _can_include_extra_deck(decklist, unknown_entries, _count_copies(main), game),
    )
    if decklist.plans:
        swaps = {name: plan.swap for name, plan in decklist.plans.items()}
        swaps = update_card_references(swaps, {card.name for card in deck.cards}, game, catalog)
        deck = replace(
            deck, plans={name: plan._replace(swap=swaps[name]) for name, plan in decklist.plans.items()}
        )
    if decklist.effects:
        card_names = {card.name for card in deck.cards}
        keys = update_card_references({key: key for key in decklist.effects}, card_names, game, catalog)
        texts = update_card_references(decklist.effects, card_names, game, catalog)
        deck = replace(deck, effects={keys[key]: text for key, text in texts.items()})
    unread = (*_describe_misplaced_cards(deck, metadata_by_card), *decklist.problems)
    if not (deck.needs_commander or deck.needs_extra_split):
        check_size(layout, game, unread)
    deck = replace(deck, doubts=tuple(layout.doubts), unread=unread)
    return replace(deck, problems=tuple(_iter_problems(deck, catalog)))


def identify_entries(
    entries: Iterable[Entry], game: str | None, catalog: CardCatalog
) -> dict[str, CardMetadata]:
    """Map each entry's card text to its metadata. Spellings of one unknown card share the longest name."""
    metadata_by_card = {
        card: identify_card(card, game, catalog) for card in dict.fromkeys(entry.card for entry in entries)
    }
    spellings = defaultdict(list)
    for card, metadata in metadata_by_card.items():
        if not metadata.types:
            front_name = metadata.name.partition(" // ")[0] if game in MAGIC else metadata.name
            spellings[normalize_name(front_name)].append(card)
    for cards in spellings.values():
        metadata_by_card.update(
            dict.fromkeys(
                cards,
                max((metadata_by_card[card] for card in cards), key=lambda metadata: len(metadata.name)),
            )
        )
    return metadata_by_card


class _CardBuilder:
    """Merges entries into Cards. A tag or type on one entry applies to all entries of that card."""

    def __init__(
        self,
        entries: Sequence[Entry],
        game: str | None,
        metadata_by_card: Mapping[str, CardMetadata],
        exclusive_tags: frozenset[str],
    ) -> None:
        self.entries, self.game, self.metadata_by_card, self.exclusive_tags = (
            entries,
            game,
            metadata_by_card,
            exclusive_tags,
        )
        self.built_in = frozenset(get_built_in_tags(game))
        self.entries_by_name: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self.entries_by_name[metadata_by_card[entry.card].name].append(entry)

    def build_cards(self, *parts: Part) -> tuple[Card, ...]:
        prints = defaultdict(list)
        for entry in self.entries:
            if entry.part in parts:
                prints[self.metadata_by_card[entry.card]].append(entry)
        return tuple(self._build_card(metadata, entries) for metadata, entries in prints.items())

    def _build_card(self, metadata: CardMetadata, entries: Sequence[Entry]) -> Card:
        same_name_entries = self.entries_by_name[metadata.name]
        types, type_known = self._resolve_types(metadata, same_name_entries)
        suppressed = self.exclusive_tags.union(*(line.removed_tags for line in same_name_entries))
        entry_details = tuple(self.metadata_by_card[entry.card].details for entry in entries)
        return Card(
            name=metadata.name,
            copies=sum_copies(entries),
            tags=((types | _collect_categories(same_name_entries, self.game)) - suppressed).union(
                *(line.tags for line in same_name_entries)
            ),
            type_known=type_known,
            land_on_back=metadata.land_on_back and "land" not in suppressed,
            can_command=metadata.can_command,
            any_number=metadata.any_number,
            starts=metadata.starts,
            entries=tuple(entries),
            details=merge_details(entry_details),
            entry_details=entry_details,
        )

    def _resolve_types(
        self, metadata: CardMetadata, same_name_entries: Sequence[Entry]
    ) -> tuple[frozenset[str], bool]:
        """Return the types from `metadata`, the owner or the headings, and whether they are complete."""
        if not self.built_in:
            return frozenset(), True
        if types := metadata.types or self.built_in & frozenset().union(
            *(line.types for line in same_name_entries)
        ):
            return types, True
        kinds = self.built_in.intersection(line.kind for line in same_name_entries)
        if self.game in YUGIOH and any(line.part is Part.EXTRA for line in same_name_entries):
            kinds = frozenset({"monster"})
        if len(kinds) != 1:
            return frozenset(), False
        implied = {"trainer"} if kinds.intersection(TRAINER_TYPES) else set()
        return kinds | implied, kinds <= _COMPLETE_TYPES


def _count_copies(cards: Iterable[Card]) -> int:
    return sum(card.copies for card in cards)


def _merge_companions(side: tuple[Card, ...], companions: tuple[Card, ...]) -> tuple[Card, ...]:
    """Return `side` plus the `companions` that it lacks. Arena lists a companion in both parts."""
    return side + tuple(card for card in companions if all(card.name != other.name for other in side))


def _collect_categories(entries: Iterable[Entry], game: str | None) -> frozenset[str]:
    """Return the `kind` values of `entries` that are not built-in tags of `game`, and so are custom tags."""
    # In Magic lists, `Spells` is a catch-all heading, which is not what the word means in a query.
    ignored = {"", "spell"} if game in MAGIC else {""}
    return frozenset(entry.kind for entry in entries).difference(ignored, get_built_in_tags(game))


def _find_countable_tags(
    entries: Sequence[Entry], unknown_entries: Sequence[Entry], game: str | None, catalog: CardCatalog
) -> frozenset[str]:
    """Return the tags that headings make countable although the `unknown_entries` have no types."""
    # Archidekt puts lands under `Land` and other cards under roles, the only evidence without a catalog.
    tags_are_roles = game in MAGIC and not catalog.has_game(game)
    is_categorized = all(
        entry.kind or (tags_are_roles and entry.tags and UNKNOWN_TYPE not in entry.types)
        for entry in unknown_entries
    )
    if not unknown_entries or not is_categorized:
        return frozenset()
    return frozenset(entry.kind for entry in entries).intersection(_HEADING_TAGS, get_built_in_tags(game))


def _can_include_extra_deck(
    decklist: Decklist, unknown_entries: Sequence[Entry], size: int, game: str | None
) -> bool:
    """Return whether `unknown_entries` may include Extra Deck monsters that no heading separates."""
    parts = {entry.part for entry in unknown_entries}
    has_extra_heading = any(entry.part is Part.EXTRA for entry in decklist.entries)
    exceeds_minimum = game is not None and size > GAMES[game].size
    return Part.MIXED in parts or (Part.UNMARKED in parts and exceeds_minimum and not has_extra_heading)


def _describe_misplaced_cards(deck: Deck, metadata_by_card: Mapping[str, CardMetadata]) -> list[str]:
    """Return a message that names the Main Deck cards under an Extra Deck heading, if any."""
    extra_cards = [metadata_by_card[card.entries[0].card] for card in deck.extra if deck.game in YUGIOH]
    names = [metadata.name for metadata in extra_cards if metadata.types and not metadata.extra_deck]
    return [f"Left out as Extra Deck, where they cannot go: {format_names(names)}."] if names else []


def _iter_problems(deck: Deck, catalog: CardCatalog) -> Iterator[Problem]:
    if deck.game is None:
        yield Problem(ProblemKind.UNKNOWN_GAME, "Which game is this deck for? The list does not show it.")
    if deck.needs_commander:
        message = f"Which card is the commander? None of the {deck.size} is marked as one."
        yield Problem(ProblemKind.MISSING_COMMANDER, message)
    if unknown_names := [card.name for card in deck.main if not card.type_known]:
        prefix = f"Unknown type for {format_count(len(unknown_names), 'card')}"
        if catalog.has_game(deck.game):
            yield Problem(ProblemKind.UNKNOWN_TYPES, f"{prefix}: {format_names(unknown_names)}.")
        else:
            cause = catalog.get_error(deck.game) or "this game's card facts are not downloaded yet"
            prefix = describe_unnamed_cards(unknown_names, deck.game) or prefix
            yield Problem(ProblemKind.MISSING_CATALOG, f"{prefix}: {cause}.")
        if deck.needs_extra_split:
            message = "Are any of them in the Extra Deck? The list does not set it apart."
            yield Problem(ProblemKind.UNKNOWN_EXTRA_DECK, message)
    for doubt in deck.doubts:
        # The question's remaining lines repeat `deck.unread`.
        yield Problem(ProblemKind.AMBIGUOUS_SPLIT, doubt.question.partition("\n")[0])
    for message in deck.unread:
        yield Problem(ProblemKind.PARSE_WARNING, message)
