"""The parser of numeric attributes: `level 4`, `lv4`, `mv <= 3`, `3+ cmc`, `one-drop`, `70 hp or less`."""

import re
from functools import cache

from bot.query.attributes.model import Attribute, Interval, Quantity
from bot.query.words import BOUND_PLUS

_CARDINALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER = rf"(?:[0-9]{{1,5}}(?![0-9])|(?:{'|'.join(_CARDINALS)})(?= |drop))"
_LEADING_BOUNDS = {
    "< =|≤|at most|up to|max": "most",
    "> =|≥|at least|min": "least",
    "<|under|below|less than|fewer than|lower than": "fewer",
    ">|over|above|more than|greater than|higher than": "more",
    "=|:|exactly|of": "exactly",
}
_AT_MOST = r"(?:or|and) (?:less|lower|fewer|under|below|cheaper)"
_AT_LEAST = rf"(?:or|and) (?:more|higher|greater|over|above|up)|{BOUND_PLUS}"
# After `level 4`, a `+` joins two parts unless nothing that could be a part follows it.
_PLUS = (
    r"(?:\+|plus)(?= $| [),?]"
    r"| (?:\+|and|or|by|in|on|given|prized|(?:monster|spell|creature|card|pokemon)s?) )"
)
_RANGE = rf"(?P<first>{_NUMBER})(?: (?P<joint>-|–|to|or) (?P<last>{_NUMBER})(?! lands? ))?"
_BOUND = "|".join(_LEADING_BOUNDS)
# Before the number of `2 drops`, these words belong to the count or are ambiguous with it.
_SUFFIX_BOUND = "< =|> =|≤|≥|<|>|under|below|over|above"


@cache
def _compile_patterns(quantity: Quantity) -> tuple[re.Pattern[str], ...]:
    trailing = rf"(?: (?P<most>{_AT_MOST})| (?P<least>{_AT_LEAST}|{_PLUS}))?"
    prefix_form = rf"(?:{quantity.prefix}) ?(?:(?P<bound>{_BOUND}) )?{_RANGE}s?{trailing} "
    # In `2 mv 3` the first number is a count.
    suffix_form = (
        rf"(?:(?P<bound>{_SUFFIX_BOUND}) )?{_RANGE}"
        rf"(?: (?P<inner_most>{_AT_MOST})| (?P<inner_least>{_AT_LEAST}|\+|plus))?"
        rf"(?: -)? ?(?:{quantity.suffix})"
        rf"(?! (?:(?:{_BOUND}) )?{_NUMBER} ){trailing} "
    )
    return re.compile(prefix_form), re.compile(suffix_form)


def match_quantity(quantity: Quantity, text: str) -> tuple[Attribute, int] | None:
    """Return the attribute at the start of `text` and its token count. A space follows each token."""
    for pattern in _compile_patterns(quantity):
        if (match := pattern.match(text)) and (interval := _parse_interval(match.groupdict())):
            return quantity.build_attribute(interval), match[0].count(" ")
    return None


def _parse_number(word: str) -> int:
    return _CARDINALS.index(word) if word in _CARDINALS else int(word)


def _parse_interval(groups: dict[str, str | None]) -> Interval | None:
    """Return the interval in the match `groups`, or None if it is empty or its bounds conflict."""
    first = _parse_number(groups["first"] or "")
    bounds = {bound for bound in ("most", "least") if groups[bound] or groups.get(f"inner_{bound}")}
    bounds |= {bound for words, bound in _LEADING_BOUNDS.items() if groups["bound"] in words.split("|")}
    bounds.discard("exactly")
    if groups["last"]:
        last = _parse_number(groups["last"])
        is_valid = last == first + 1 if groups["joint"] == "or" else last >= first
        return Interval(first, last) if is_valid and not bounds else None
    if len(bounds) > 1 or (bounds == {"fewer"} and not first):
        return None
    intervals = {
        "most": Interval(0, first),
        "least": Interval(first, None),
        "fewer": Interval(0, first - 1),
        "more": Interval(first + 1, None),
    }
    return intervals[bounds.pop()] if bounds else Interval(first, first)
