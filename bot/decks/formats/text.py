"""Text lists: Arena, MTGO, Moxfield, Archidekt, Forge, XMage, `.ydk`, Pokémon TCG Live, typed by hand…"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot import limits
from bot.cards.catalog import CardCatalog
from bot.decks.decklist import SHUFFLED, Entry, Part, sum_copies
from bot.decks.formats.card_line import parse_hearthstone_entry
from bot.decks.formats.commander_comment import mark_commanders, parse_commander_comment
from bot.decks.formats.headings import Heading, match_boilerplate, parse_stated_total
from bot.decks.formats.layout import split_lines
from bot.decks.formats.lines import Line, parse_line, resolve_lines
from bot.decks.formats.result import ParseResult
from bot.decks.plans import SidingPlan, parse_plan_title
from bot.decks.tags import normalize_label
from bot.errors import UserError
from bot.games.rules import GAMES, LIMITED_DECK_SIZE
from bot.normalization import normalize_name
from bot.text_format import truncate_text

_DIRECTIVE = re.compile(
    r"(?i)(?:// ?|(?=game))(game|tag|exclusive tag|question|(?:plan|effect)(?=.*=)|problem) ?: ?(.+)"
)
_EFFECT = re.compile(r"(\[\[.+?\]\]|[^=]+?) ?= ?(.+)")
_MAX_PROBLEM_LENGTH = 1_000
# Parts that a blank line ends, with the maximum number of cards in each.
_SMALL_PART_SIZES = {Part.COMMANDER: 3, Part.COMPANION: 1}


def read_text(text: str, catalog: CardCatalog) -> ParseResult:
    result = ParseResult()
    lines, stated_total, commander_comments = [], None, {}
    for raw, after_gap in split_lines(text, catalog):
        line = " ".join(raw.split())
        if entry := parse_hearthstone_entry(raw):
            result.game_hint = "hearthstone"
            lines.append(Line(line, after_gap, entry))
        elif (number := parse_stated_total(line)) is not None:
            stated_total = number
        elif names := parse_commander_comment(line):
            commander_comments[line] = names
        elif not _read_directive(line, result) and not _read_boilerplate(line, lines, result):
            lines.append(parse_line(line, after_gap=after_gap))
    if lines:
        resolve_lines(lines, catalog)
        _read_sections(lines, result)
    # A single type heading above all cards is treated as a title: `Lands` and `Pokémon` are deck names.
    if len({entry.kind for entry in result.entries}) == 1 and lines[0].heading and lines[0].heading.kind:
        result.entries = [replace(entry, kind="") for entry in result.entries]
    mark_commanders(commander_comments, result, catalog)
    _check_total(stated_total, result)
    return result


def _read_directive(line: str, result: ParseResult) -> bool:
    """Apply `line` to `result` and return True if it is a directive of `export_text`."""
    match = _DIRECTIVE.fullmatch(line)
    if not match:
        return False
    keyword, value = match[1].lower(), match[2]
    name, _, question = value.partition("=")
    if keyword == "game" and (game := normalize_name(value).replace(" ", "-")) in GAMES:
        result.game = game
    elif keyword == "tag" and normalize_label(value):
        result.empty_tags.add(normalize_label(value))
    elif keyword == "exclusive tag" and normalize_label(value):
        result.exclusive_tags.add(normalize_label(value))
    elif keyword == "problem":
        result.problems.append(truncate_text(value, _MAX_PROBLEM_LENGTH))
    elif (
        keyword == "question"
        and normalize_label(name)
        and 0 < len(question.strip()) <= limits.QUESTION_CHARACTERS
    ):
        result.questions[normalize_label(name)] = question.strip()
    elif (
        keyword == "plan"
        and normalize_label(name)
        and 0 < len(question.strip()) <= limits.QUESTION_CHARACTERS
    ):
        name, going = parse_plan_title(name)
        result.plans[normalize_label(name) or "plan"] = SidingPlan(question.strip(), going)
    elif (
        keyword == "effect"
        and len(value) <= limits.QUESTION_CHARACTERS
        and (effect := _EFFECT.fullmatch(value))
    ):
        result.effects[effect[1]] = effect[2]
    else:
        result.add_unparsed_lines(line)
    return True


def _read_boilerplate(line: str, above: Sequence[Line], result: ParseResult) -> bool:
    is_boilerplate, game_hint = match_boilerplate(line)
    result.game_hint = game_hint or result.game_hint
    # Arena's `About` block holds `Name Mono Red`.
    return is_boilerplate or (not above and line.lower().startswith("name "))


@dataclass
class _Section:
    """The state that the preceding headings apply to the next entries."""

    part: Part = Part.UNMARKED
    kind: str = ""
    category: str = ""
    has_subheadings: bool = False
    entry_count: int = 0

    def apply_heading(self, heading: Heading) -> "_Section":
        if heading.part:
            return _Section(heading.part)
        category = "" if heading.kind else normalize_label(heading.title)
        is_nested = self.has_subheadings or not self.entry_count
        # `// against control` is still in the sideboard, but `Sorcery` after its cards is not.
        keeps_part = self.part not in _SMALL_PART_SIZES and (
            is_nested or (self.part is Part.SIDE and not heading.kind)
        )
        part = self.part if keeps_part or self.part in (Part.MAIN, Part.CONFIRMED) else Part.UNMARKED
        return _Section(part, heading.kind, category, has_subheadings=is_nested)

    def apply_to_entry(self, entry: Entry, *, after_gap: bool) -> Entry:
        return replace(
            entry,
            part=self.part if entry.part is Part.UNMARKED else entry.part,
            kind=entry.kind or self.kind,
            tags=entry.tags | {self.category} - {""},
            after_gap=after_gap,
        )


def _read_sections(lines: Sequence[Line], result: ParseResult) -> None:
    section = _Section()
    last_heading = max((index for index, line in enumerate(lines) if line.heading), default=0)
    for index, line in enumerate(lines):
        if line.heading:
            _reject_second_deck(line.heading, result)
            section = section.apply_heading(line.heading)
            result.game_hint = result.game_hint or line.heading.game_hint
            if section.part in (*_SMALL_PART_SIZES, Part.START) and _is_unterminated(
                section.part, lines[index + 1 :]
            ):
                result.problems.append(
                    f"It is not clear which cards are under “{line.text}”, so all count as main deck. "
                    "Put a line saying “Deck” above the main deck."
                )
                section = _Section()
        elif line.entry:
            # An unknown heading is an unparsed line, and must not hide the blank line above it.
            above = lines[index - 1]
            after_unread_gap = index > 0 and above.after_gap and not (above.entry or above.heading)
            after_gap = (line.after_gap or after_unread_gap) and section.entry_count > 0
            if after_gap and section.part in (*_SMALL_PART_SIZES, Part.START):
                section = _Section()
            elif after_gap and index > last_heading:  # A blank line between headings is ignored.
                section.kind = section.category = ""
            section.entry_count += 1
            result.entries.append(section.apply_to_entry(line.entry, after_gap=after_gap))
        elif result.game_hint != "hearthstone" or not re.match(r"#(?! ?\d)", line.text):
            result.add_unparsed_lines(line.text)


def _reject_second_deck(heading: Heading, result: ParseResult) -> None:
    if (
        heading.part is Part.MAIN
        and "land" not in heading.title
        and result.entries
        and result.entries[-1].part is Part.SIDE
    ):
        main_size = sum_copies(entry for entry in result.entries if entry.part is Part.MAIN)
        if main_size >= LIMITED_DECK_SIZE:
            raise UserError("That holds more than one decklist. Send one at a time.")


def _is_unterminated(part: Part, below: Sequence[Line]) -> bool:
    """Return whether the heading of a small `part` is followed by more cards than the part can hold."""
    if any(line.heading and line.heading.part in SHUFFLED for line in below):
        return False
    copies = 0
    for line in below:
        if line.heading or (line.after_gap and copies):
            break
        copies += line.entry.copies if line.entry else 0
    return copies > _SMALL_PART_SIZES.get(part, 19)


def _check_total(stated_total: int | None, result: ParseResult) -> None:
    total = sum_copies(result.entries)
    main = sum_copies(entry for entry in result.entries if entry.part in SHUFFLED)
    parts = {sum_copies(entry for entry in result.entries if entry.part is part) for part in Part}
    if stated_total is not None and stated_total not in {total, main, *parts}:
        result.problems.append(f"The list says it has {stated_total} cards, but {total} were read.")
