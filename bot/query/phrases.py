"""The phrase tables of the question grammar. Each maps a token sequence to its role."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import product
from typing import Generic, TypeVar

from bot.query.words import WORD

Value = TypeVar("Value")


class PhraseTable(Generic[Value]):
    """Longest-match lookup of phrases.

    A key of `patterns` is a comma-separated list of phrases. In a phrase, `a|b` is either word, `a?` is an
    optional word, and an apostrophe is optional.
    """

    def __init__(self, patterns: Mapping[str, Value]) -> None:
        self._patterns = patterns

    @cached_property
    def _entries(self) -> dict[tuple[str, ...], Value]:
        entries = {}
        for phrases, value in self._patterns.items():
            for phrase in phrases.split(", "):
                choices = [word.rstrip("?").split("|") + [""] * word.endswith("?") for word in phrase.split()]
                for text in map(" ".join, product(*choices)):
                    entries[tuple(WORD.findall(text))] = value
                    if "'" in text:
                        entries[tuple(WORD.findall(text.replace("'", "")))] = value
        return entries

    @cached_property
    def max_lengths(self) -> dict[str, int]:
        """Maps each first token to the token count of its longest phrase."""
        return {tokens[0]: len(tokens) for tokens in sorted(self._entries, key=len)}

    def match_phrase(self, tokens: Sequence[str], start: int) -> tuple[Value, int] | None:
        """Return the value and the end index of the longest phrase at `tokens[start]`."""
        if not (max_length := self.max_lengths.get(tokens[start])):
            return None
        for end in range(min(start + max_length, len(tokens)), start, -1):
            if (key := tuple(tokens[start:end])) in self._entries:
                return self._entries[key], end
        return None


class Prefix(Enum):
    """The role of a phrase before a count."""

    FILLER = auto()
    DRAW = auto()
    OPEN = auto()
    KEEP = auto()
    PRIZE = auto()
    NEGATION = auto()
    BRICK = auto()
    EITHER = auto()
    ONLY = auto()
    LONE = auto()
    STUCK = auto()
    BOTH = auto()
    ALL = auto()
    EACH = auto()
    LAST = auto()
    MULLIGAN = auto()
    CAST = auto()
    PLAY = auto()
    IN_PLAY = auto()
    ON_CURVE = auto()


class Suffix(Enum):
    """The role of a phrase after a name."""

    FILLER = auto()
    NEGATION = auto()
    OPEN = auto()
    LONE = auto()
    AS_BASIC = auto()
    ALL = auto()
    TWICE = auto()
    UNPRIZED = auto()
    IN_HAND = auto()
    CAST = auto()
    IN_PLAY = auto()
    ON_CURVE = auto()


class Connective(Enum):
    AND = auto()
    WITH = auto()
    WITHOUT = auto()
    PLUS = auto()
    OR = auto()
    GIVEN = auto()


class Bound(Enum):
    LEAST = auto()
    MOST = auto()
    EXACTLY = auto()
    MORE = auto()
    FEWER = auto()
    BETWEEN = auto()


_INTERROGATIVES = (
    "what|what's|wat is|are|r? the|my? odds|chance|chances|probability|likelihood|percent|percentage|%, "
    "the? odds|chance|chances|probability|prob|likelihood, "
    "how often|likely|frequently|consistently|reliably, "
    "what? percent|percentage|% of the? time|games|hands, how many of? my? games|hands"
)
INTERROGATIVES = PhraseTable({_INTERROGATIVES: True})

PREFIXES = PhraseTable(
    {
        _INTERROGATIVES: Prefix.FILLER,
        "i|i'll|i'd|i'm|i've|we|you|u|my|our|your|the|of|to|that|for|do|does|will|would|can|could|am|is|are"
        "|it|be|being|there|there's|what|what's|please|pls|hey|hi|so|ok|also|still|actually|naturally|any|some"
        "|gonna|wanna|want|need|then|with|w/|where|has|contains|containing|:|%, going|able to, tell|show me, "
        "calculate, at all, already|even|ever|really|like|love|whether|know|wondering|curious|about, "
        "hope|hoping|try|trying|manage|managing to, look|looking|hoping for, "
        "a? hand|hands with|has|have|contains|containing, a? 5|7 -? card hand with": Prefix.FILLER,
        "hard? draw|draws|drawing|drew|drawn into?, get|gets|getting|got|see|sees|seeing|saw|seen|hit|hits"
        "|hitting|find|finds|finding|found|have|having|had|hold|holding|pull|pulling|rip|ripping|make|making"
        "|reach|reaching, end|ending up with, be|being|get|getting? dealt": Prefix.DRAW,
        "hard? open|opens|opening|opened up? with|on|w/?, start|starts|starting|started|begin|lead|leading "
        "the? game? with|w/, start|starts|starting|started|lead|leading, "
        "an|a? opener|openers with|has|of|contains?, "
        "an|a? opening|starting|first|initial hand|hands with|has|have|having|of|contains|is?": Prefix.OPEN,
        "keep|keeping|kept a? hand? with|on|of, keep|keeping|kept": Prefix.KEEP,
        "prize|prizes|prizing|prized": Prefix.PRIZE,
        "don't|doesn't|didn't|won't|can't|cannot|haven't|never|avoid|avoiding|without|w/o, "
        "a? hand|hands without|w/o, do|does|did|will not, fail|fails|failing|failed to, "
        "whiff|whiffs|whiffing|whiffed|miss|misses|missing|missed out? on?": Prefix.NEGATION,
        "brick|bricking|bricked on": Prefix.BRICK,
        "either of?, any of": Prefix.EITHER,
        "only|just, nothing but, a? hand|handful full? of only|just, a? hand full of": Prefix.ONLY,
        "a? lone|solo|lonely, forced to? start|open|starting with?, have|having to start with?": Prefix.LONE,
        "stuck|stall|stalling|stalled on|at|with": Prefix.STUCK,
        "hard? cast|casts|casting, hardcast, ramp|ramping into|out": Prefix.CAST,
        "play|plays|playing": Prefix.PLAY,
        "bench|benching, evolve|evolving into|to?, set|setting up": Prefix.IN_PLAY,
        "both": Prefix.BOTH,
        "all, every single?": Prefix.ALL,
        "each of, one|1 of? each of?, at least one|1 of? each of?": Prefix.EACH,
        "last|final copy? of?": Prefix.LAST,
        "take|taking? a? mulligan|mulligans|mull|mulliganing|mulling|redraw|redrawing, forced to mulligan, "
        "a mulligan ( no basic in the first 7 )": Prefix.MULLIGAN,
    }
)

SUFFIXES = PhraseTable(
    {
        "card|cards|copy|copies|piece|pieces|is|are|was|be|being|get|gets|getting|total|please|pls"
        "|thanks|together|naturally|combined|odds|chance|chances|probability|%, in total, "
        "in the same hand, at the same time, at once|all, or both, on time, end|ends up, show|shows up, "
        "to be, rate|rates|percentage, as|for? backup|protection, to back it up, to go with it, "
        "as well, too|already|count, at least once, lol|lmao|tho|though|thx|ty, type|types|kinds, "
        "clogging up? my|the?, sitting|stuck in my|the? hand": Suffix.FILLER,
        "drawn|seen, in my|the? hand": Suffix.IN_HAND,
        "not|never|isn't|aren't|wasn't|won't|doesn't|don't": Suffix.NEGATION,
        "start|starts|opener|openers|hand|hands, to start, as my|the? active|starter|lead, active, "
        "opening|starting|first|initial hand|hands, to start|open|begin with": Suffix.OPEN,
        "alone, only start, as|is|being? my|the? only|lone basic|starter|pokemon": Suffix.LONE,
        "as|for my|the|a basic|basics": Suffix.AS_BASIC,
        "both|all": Suffix.ALL,
        "twice": Suffix.TWICE,
        "castable": Suffix.CAST,
        "in|into play, on|onto the|my? board|field|battlefield|bench": Suffix.IN_PLAY,
        "benched|evolved, set up": Suffix.IN_PLAY,
        "on curve, on - curve": Suffix.ON_CURVE,
        "unprized, out|outside of? the|my? prizes": Suffix.UNPRIZED,
    }
)

CONNECTIVES = PhraseTable(
    {
        "and|&|but|&&|;|then|into|while|alongside, as well as, followed by, and then|also": Connective.AND,
        "along|together? with|w/, w": Connective.WITH,
        "without|w/o": Connective.WITHOUT,
        "plus": Connective.PLUS,
        "or, and/or, or else": Connective.OR,
        "given|assuming|provided|supposing|suppose that?, if|when, after|from|off|on of? a|an, after": (
            Connective.GIVEN
        ),
    }
)

BOUNDS = PhraseTable(
    {
        "at least, atleast, a? min|minimum of?, no|not less|fewer than, >=, =>, ≥": Bound.LEAST,
        "at most, atmost, up to, upto, a? max|maximum of?, no|not more than, <=, =<, ≤": Bound.MOST,
        "exactly|exact|precisely|=|==": Bound.EXACTLY,
        "more|greater than|then, over|above|>": Bound.MORE,
        "fewer|less than|then, under|below|<": Bound.FEWER,
        "between|from": Bound.BETWEEN,
    }
)
"""Phrases before a number."""

TRAILING_BOUNDS = PhraseTable(
    {
        "or more|greater|better, at least|minimum, min|minimum": Bound.LEAST,
        "or fewer|less, at most|max, max|maximum|tops": Bound.MOST,
        "exactly|only": Bound.EXACTLY,
    }
)
"""Phrases after a number, or after its name."""

QUANTITIES = PhraseTable[tuple[int, int | None]](
    {
        "no|none|neither|nothing, not a single, not even? one": (0, 0),
        "a? double|pair|couple, multiple|multiples, doubles": (2, None),
        "a? triple, triples": (3, None),
        "quad|quadruple": (4, None),
    }
)
ADDITIONS = PhraseTable({"plus, and|&|+|with|plus another, and|&|+|with|plus 1|one more|other": True})
"""Synonyms of `+`."""
PAYMENT_VERBS = PhraseTable({"mana for|of?, pay|paying for?, afford": True})
SEPARATORS = PhraseTable({"and|&|+|with|w/|plus": True})
OTHERS = PhraseTable({"other|more|additional|extra": True})
"""After one of SEPARATORS and an amount, these make the part a separate card: `a and 2 other b`."""
SAME = PhraseTable({"copy|copies? of? the? same, identical|matching": True})
FLOATING_QUANTIFIERS = PhraseTable({"are|is|being|get|getting? both|all": True})
"""After `a and b`, these apply the rest of the part to each name."""
EXCLUSIONS = PhraseTable(
    {
        "other than, except for?, besides|excluding, apart|aside from, not counting, "
        "that|which isn't|aren't, that|which is|are not, that's not": True
    }
)
PRONOUNS = PhraseTable({"it|it's|they|they're": True})
INTENSIFIERS = PhraseTable({"actual|real": True})
SINGLES = PhraseTable({"a|one? single": True})
PLAYSETS = PhraseTable({"a|the? full|whole? playset": True})
DISTINCT = PhraseTable({"different|unique|distinct|diff": True})
PARTITIVES = PhraseTable(
    {"copy|copies of? my|the?, x": "copies", "of my|the|our|your": "my", "of these?": "of"}
)
"""Phrases between an amount and its name."""

LAND_NOUNS = PhraseTable(
    {
        "-? lander|landers hand?, -? land hand|hands|opener|keep": "hand",
        "land -? drop, landdrop": "drop",
        "land -? drops, landdrops": "drops",
    }
)

_CARDINALS = re.findall(r"\w+", "zero one two three four five six seven eight nine ten eleven twelve")
CARDINALS = {word: number for number, word in enumerate(_CARDINALS)}
_ORDINALS = re.findall(r"\w+", "first second third fourth fifth sixth seventh eighth ninth tenth")
ORDINALS = {word: number for number, word in enumerate(_ORDINALS, 1)}
