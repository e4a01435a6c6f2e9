"""Restoration of the line breaks in a list whose newlines became spaces, as in a slash command option."""

import re
from itertools import takewhile

from bot.cards.catalog import CardCatalog
from bot.decks.formats.card_line import parse_counted_entry, split_decorations
from bot.decks.formats.headings import parse_heading, parse_stated_total
from bot.decks.identify import is_known, split_print, strip_print
from bot.errors import UserError
from bot.text_format import format_quoted

_CARD_START = re.compile(
    r"""(?: SB:\s | [*•-]\s | \#\s(?=\d+x\s\() )?
    (?: (?:\d{1,3}x?|x\d\d?) \s (?!PH\b|x\d) (?: [^\W\d] | ["“+]
        | \[\S+\]\s[^\W\d] | \|\s | \(\d+\)\s | \d{5} )
      | \d\d?x[A-Z]{1,3}\d*-\d )""",
    re.VERBOSE | re.IGNORECASE,
)
_NOTE_START = re.compile(
    r"""//[^\s/] | //\s(?:game|name|creator|format)\s?: | \#\#+\s?\w | \*{3,}\s\w | layout\s\w+: | name=
    | \#\s(?:class:|format:|year\sof|to\suse) | aae\S{20} | energy:\s[a-z]""",
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE_NAME = re.compile(r"(?i)(?:sb:|[*•#-])?\s?(?:x?\d+x?)?")
_TOTAL_START = re.compile(r"(?i)total|[ck]art")
_SET = re.compile(r"\([A-Za-z]")
_TIMES = re.compile(r"(?i)[x×]\d\d?")
_PASSCODE = re.compile(r"\d{4,10}")
# Headings that no card name ends in, unlike `Energy` or `Commander`.
_UNAMBIGUOUS_HEADING = re.compile(r".*board|.*deck|starts outside.*|monsters|spells|traps|creatures|lands")
_DIRECTIVES = re.compile(
    r"(?i)\s(?=// ?(?:tag|exclusive tag|question|problem|(?:plan|effect)(?=.{1,300}=)) ?:)"
)
_MAX_HEADING_WORDS = 5


def count_card_starts(line: str) -> int:
    """Return the estimated number of cards in `line`."""
    if re.match(r"(?i)// ?(?:question|plan|effect|problem) ?:|layout ", line):
        return 0
    joined_list = _JoinedList(line)
    return max(joined_list.leading_count_total, joined_list.trailing_count_total, joined_list.passcode_total)


def restore_lines(line: str, catalog: CardCatalog) -> list[str]:
    """Return the original lines of `line`. Wider whitespace becomes a blank line, returned as ""."""
    cards, *directives = _DIRECTIVES.split(line)
    joined_list = _JoinedList(cards)
    return (
        _join_split_names(joined_list.split_lines(catalog), catalog)
        if joined_list.style == "first"
        else joined_list.split_lines(catalog)
    ) + directives


class _JoinedList:
    """The words of a list without line breaks, and the width of the whitespace before each."""

    def __init__(self, text: str) -> None:
        text = re.sub(r"(?<=\D)[,;](?=\d\d?x?\s)|(?<=\d{5})[,;](?=\d)", ", ", text)
        matches = re.findall(r"([\s,;]*)([^\s,;]\S*)", text)
        self.words = [word for _, word in matches]
        self.spaces = [max(1, len(space) - space.count(",") - space.count(";")) for space, _ in matches]
        self.minimum_space = min(self.spaces[1:], default=1)
        self.stripped_words = [word.rstrip(",;") for word in self.words]
        self.brackets_are_headings = "[metadata]" in text.lower()
        indexes = range(len(self.words))
        self.has_count = [_CARD_START.match(self._join_words(index, 4)) is not None for index in indexes]
        self.leading_count_total = sum(
            self.has_count[index] and self.words[index][-1] not in ":*•#-" for index in indexes
        )
        self.trailing_count_total = sum(bool(_TIMES.fullmatch(word)) for word in self.stripped_words)
        self.passcode_total = sum(bool(_PASSCODE.fullmatch(word)) for word in self.stripped_words)
        self.style = "first"
        if self.passcode_total > 2 * self.leading_count_total:
            self.style = "passcodes"
        elif 2 * self.trailing_count_total > self.leading_count_total and not _TIMES.fullmatch(
            self.stripped_words[0]
        ):
            self.style = "last"

    def split_lines(self, catalog: CardCatalog) -> list[str]:
        lines, index = [""], 0
        while index < len(self.words):
            heading_length = self._measure_heading(index, lines[-1], catalog)
            if lines[-1] and (heading_length or self._is_line_start(index, lines[-1], catalog)):
                lines.append("")
            if not lines[-1] and index:
                lines += [""] * (min(self.spaces[index] // self.minimum_space, 12) - 1)
            lines[-1] = f"{lines[-1]} {self._join_words(index, heading_length or 1)}".strip()
            if heading_length:
                lines.append("")
            index += heading_length or 1
        return [line.rstrip(",;") for line in lines]

    def _join_words(self, index: int, word_count: int) -> str:
        return " ".join(self.words[index : index + word_count])

    def _has_wide_space(self, index: int) -> bool:
        return index < len(self.words) and self.spaces[index] > self.minimum_space

    def _is_line_start(self, index: int, line: str, catalog: CardCatalog) -> bool:
        word = self.stripped_words[index]
        if _NOTE_START.match(self._join_words(index, 3)) and not line.startswith("*** "):
            return True
        if self.style == "passcodes":
            return bool(_PASSCODE.fullmatch(word) or _PASSCODE.fullmatch(self.stripped_words[index - 1]))
        if self.style == "last":
            return bool(_TIMES.fullmatch(self.stripped_words[index - 1])) and word[0] != "#"
        if _BEFORE_NAME.fullmatch(line):
            return False
        if not self.has_count[index]:
            return self._has_wide_space(index) and word[0].isalpha() and word.upper() != "PH"
        # The number in `(ELD) 232 Sideboard` or `SVI 191 Energy: 3` ends a card and starts nothing.
        ends_card = word.isdigit() and (
            self.spaces[index + 1] > self.spaces[index]
            or self._measure_heading(index + 1, f"{line} {word}", catalog)
        )
        return not ends_card or line[-1] in ",;"

    def _measure_heading(self, index: int, line: str, catalog: CardCatalog) -> int:
        """Return the word count of the heading that starts at word `index`, after `line`, or 0."""
        if line and (
            _BEFORE_NAME.fullmatch(line) or (self.style == "last" and not self._has_card_ended(index))
        ):
            return 0
        if self.words[index][0] in "(0123456789":
            return 0
        span = takewhile(lambda word: not _SET.match(word), self.words[index : index + _MAX_HEADING_WORDS])
        for word_count in range(len(list(span)), 0, -1):
            text = self._join_words(index, word_count).rstrip(",;")
            if _TOTAL_START.match(text) and parse_stated_total(text) is not None:
                return word_count
            heading = self._can_be_heading(text) and parse_heading(text)
            includes_passcode = self.style == "passcodes" and _PASSCODE.search(text)
            if (
                not heading
                or not heading.is_known
                or includes_passcode
                or not self._can_follow_heading(index + word_count)
            ):
                continue
            is_unambiguous = heading.marked or ":" in text or _UNAMBIGUOUS_HEADING.fullmatch(heading.title)
            if is_unambiguous or self._is_card_complete(index, line, catalog):
                return word_count
        return 0

    def _can_be_heading(self, text: str) -> bool:
        """Return False for `#land`, `[Land]` and `SB:`, which are part of a card line."""
        if text[0] == "[":
            return self.brackets_are_headings
        if text.lower().startswith("sb:"):
            return False
        return text[0] not in "-*#" or bool(re.match(r"(?i)##|# |\*\*|#(main|extra|side)$", text))

    def _has_card_ended(self, index: int) -> bool:
        return bool(_TIMES.fullmatch(self.stripped_words[index - 1])) or self._has_wide_space(index)

    def _is_card_complete(self, index: int, line: str, catalog: CardCatalog) -> bool:
        """Return whether the adjacent card is complete without word `index`, such as `Energy`."""
        if self.style == "last":
            name = re.sub(r"(?i) [x×]\d.*", "", self._join_words(index + 1, 12))
            return is_known(name, catalog) and not is_known(f"{self.words[index]} {name}", catalog)
        if not line or self._has_wide_space(index) or line[-1] in ",;" or line.lower().startswith("// game"):
            return True
        return _has_print(line) or (
            _is_card(line, catalog) and not _is_card(f"{line} {self.words[index]}", catalog)
        )

    def _can_follow_heading(self, index: int) -> bool:
        """Return whether word `index` starts a card or a heading, or is past the end."""
        if index >= len(self.words) or self.style != "first" or self.has_count[index]:
            return True
        following_text = self._join_words(index, 3)
        headings = (parse_heading(self._join_words(index, word_count)) for word_count in (1, 2))
        return bool(
            re.match(r"(?i)total|karten|//|#|\d\d?x? \d|\d\d? \w{1,3}-?\w \d", following_text)
            or any(heading and heading.is_known for heading in headings)
        )


def _join_split_names(fragments: list[str], catalog: CardCatalog) -> list[str]:
    """Join the `fragments` that were split at a number in a name: `3 7 Colored Fish`, `1 Level 2 Wizard`."""
    lines = [""]
    for fragment in fragments:
        last = lines[-1]
        before, _, number = last.rpartition(" ")
        if (
            not fragment[:1].isdigit()
            or not re.match(r"(?i)(sb: |[*•-] )?\d", last)
            or _is_card(last, catalog)
        ):
            lines.append(fragment)
        elif _is_card(f"{last} {fragment}", catalog):
            lines[-1] = f"{last} {fragment}"
        elif re.fullmatch(r"[1-4]x?", number) and _is_card(f"{number} {fragment}", catalog):
            lines[-1:] = [before, f"{number} {fragment}"]
        elif re.fullmatch(r"\d+x? .* [1-4]x?", last) and not _has_print(last):
            raise UserError(
                f"The list arrived on one line, and {format_quoted(f'{last[-30:]} {fragment}')} can be "
                "split in two ways. Attach it as a file, or use the paste box."
            )
        else:
            lines.append(fragment)
    return lines


def _has_print(line: str) -> bool:
    return split_print(line)[0] != line or strip_print(line) != line


def _is_card(line: str, catalog: CardCatalog) -> bool:
    entry = parse_counted_entry(split_decorations(line)) if len(line) < 300 else None
    # A set code and number match a Pokémon regardless of the preceding words, so only the name is checked.
    return entry is not None and is_known(split_print(entry.card)[0] or entry.card, catalog)
