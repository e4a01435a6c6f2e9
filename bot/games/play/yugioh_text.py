"""Yu-Gi-Oh! Spells that search or draw, read from their rules text."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot.cards.details import YugiohDetails
from bot.decks.deck import Card
from bot.games.effects.definition import (
    EVERY_CARD,
    Area,
    Draw,
    Effect,
    Look,
    Move,
    Redraw,
    Require,
    build_search,
)
from bot.games.effects.filters import UNBOUNDED, Bound, CardFilter, Criteria, build_filter
from bot.games.effects.spells import add_turn_flags, find_draw_spell
from bot.games.play.grammar import Grammar, UnreadableTextError, parse_number

_TRAIT_WORDS = (
    "winged beast|sea serpent|beast-warrior|divine-beast|aqua|beast|cyberse|dinosaur|dragon|fairy|fiend|fish|"
    "illusion|insect|machine|plant|psychic|pyro|reptile|rock|spellcaster|thunder|warrior|wyrm|zombie|"
    "dark|light|earth|water|fire|wind|divine|normal|effect|ritual|tuner|pendulum|gemini|union|spirit|toon|flip|"
    "field|equip|continuous|quick-play|counter|monster|spell|trap"
)
_NAME = r"<(\d+)>"
_SEARCH_OR_DRAW = re.compile(
    r"(?i)\bdraw (?:\d|cards|until|the same)|from your Deck[^.]* to your hand|excavate"
)
# A sentence that starts so is a separate, optional effect or needs an event that does not occur.
_SEPARATE_EFFECT = re.compile(
    r"(?:(?:During your Main Phase|If|When|While)[^:]*: )?You can banish this card (?:and [^;]+ )?from your "
    r"(?:GY|Graveyard)"
    r"|(?:If|When) this (?:Set )?card[^:]* (?:is|was) (?:destroyed|banished)[^:]*:"
    r"|If the activation of this card[^:]*negated[^:]*:"
    r"|If [^:.]* would be destroyed[^:.]*, you can banish this card from your (?:GY|Graveyard) instead"
    r"|(?:If|When|During|While) [^:]*this card is in your (?:GY|Graveyard)[^:]*:(?: \([^)]*\):)? You can"
)
_ONCE_PER_TURN = re.compile(
    r"You can only (?:activate 1 <\d+>|use (?:each|this|each of the(?:se)?(?: following)?|1) "
    r"(?:<\d+> )?effects?"
    r"(?: of <\d+>)?)(?: once)? per turn(?:, and only once that turn)?\.?"
)


def read_yugioh_effects(card: Card) -> tuple[Effect, ...]:
    """Return the effects of a Spell that is understood in full, or of a famous one by its name alone."""
    if spell := find_draw_spell(card):
        return spell.effects
    details = card.details
    if not isinstance(details, YugiohDetails) or details.kind != "spell" or not details.text:
        return ()
    try:
        effect = _SpellReader(card.name, details).read_effect()
    except UnreadableTextError:
        return ()
    gains_cards = any(
        isinstance(step, Draw | Redraw | Look) or (isinstance(step, Move) and step.source is Area.LIBRARY)
        for step in effect.steps
    )
    return (effect,) if gains_cards else ()


def has_yugioh_search_text(card: Card) -> bool:
    details = card.details
    return isinstance(details, YugiohDetails) and bool(_SEARCH_OR_DRAW.search(details.text or ""))


class _SpellReader:
    """Reads one Spell. Quoted names become `<index>` first, since they may contain any punctuation."""

    def __init__(self, name: str, details: YugiohDetails) -> None:
        self._name = name
        self._stays_in_play = bool((details.flags or frozenset()) & {"field", "continuous"})
        # A name that itself has quotes is quoted twice.
        text = (details.text or "").replace('""', '"')
        self._names: list[str] = re.findall(r'"([^"]+)"', text)
        text = re.sub(r'"([^"]+)"', lambda match: f"<{self._names.index(match[1])}>", text)
        self._text = re.sub(r"\(This card is (?:always|not) treated as [^)]*\)\s*", "", text)

    def read_effect(self) -> Effect:
        sentences = re.split(r"(?<=\.)\s+", self._text.strip())
        # "This effect" is the one in the sentence before.
        is_limited = any(
            "You can only" in sentence and ("this effect" not in sentence or index == 1)
            for index, sentence in enumerate(sentences)
        )
        first, *others = [sentence for sentence in sentences if not _ONCE_PER_TURN.fullmatch(sentence)] or [
            ""
        ]
        if self._stays_in_play:
            # Only the effect on activation is played. The others matter if they restrict it.
            first, match_count = re.subn(r"^When this card is activated: (?:You can )?", "", first)
            if not match_count or re.search(
                r"(?i)\bdraw|cannot add|cannot activate|●|per Duel", " ".join(others)
            ):
                raise UnreadableTextError(first)
            others = []
        body = " ".join([first, *(other for other in others if not _SEPARATE_EFFECT.match(other))])
        effect = _add_requirements(Grammar(self._list_rules()).parse(body))
        return add_turn_flags(effect, self._name if is_limited else "")

    def _list_rules(self) -> list[tuple[str, Callable[..., Effect]]]:
        then = r"(?:(?:then|and if you do,|also,?|also after that,|and) )?"
        return [
            (rf"{then}discard (\d) ([^;.,]+?)(?: from your hand)?(?=[;.]|, (?:then|and))", self._build_cost),
            (r"(?:Send|Banish) (\d) ([^;.]+?) from your hand(?: or face-up field)?(?: to the (?:GY|"
             r"Graveyard))?;",
             self._build_cost),
            (r"Pay \d{3,4} (?:LP|Life Points);", Effect),
            (rf"{then}draw (\d) cards?",
             lambda count: Effect((Draw(int(count)),), minimum_library_size=int(count))),
            (rf"{then}add ([^;.]+?),? from your Deck(?: or (?:GY|Graveyard))? to your hand"
             r"(?:, except (<\d+>(?:,? (?:or|and) <\d+>)*))?", self._build_search),
            (r"Both players discard as many cards as possible from their hands, then each player "
             r"draws the same "
             r"number of cards they discarded", lambda: Effect((Redraw(Area.DISCARD),))),
            (r"then banish 1 DARK monster from your hand, or, if you do not have any in your hand, send your "
             r"entire hand to the GY",
             lambda: Effect((Move(Area.HAND, Area.EXILE, 1, build_filter("dark", "monster"),
                                  otherwise=(Move(Area.HAND, Area.DISCARD, EVERY_CARD),)),))),
            (r"then send the top card of your Deck to the (?:GY|Graveyard)",
             lambda: Effect((Look(1), Move(Area.REVEALED, Area.DISCARD, EVERY_CARD)))),
            (r"then you can add 1 [^;.,]+ from your (?:GY|Graveyard) to your hand(?=\.)", Effect),
            (rf"{then}(?:your opponent gains|gain|take) \d+ (?:LP|damage)", Effect),
            # The question is about cards held, so a restriction on Summons or attacks does not affect it.
            (rf"{then}(?:for the rest of this turn(?: after this card resolves)?, )?you cannot "
             rf"(?:Normal or )?"
             r"(?:Special Summon|conduct your Battle Phase)[^.]*", Effect),
        ]  # fmt: skip

    def _build_cost(self, count: str, selector: str) -> Effect:
        return Effect(costs=(Move(Area.HAND, Area.DISCARD, int(count), self._parse_selector(selector)),))

    def _build_search(self, selection: str, exceptions: str | None) -> Effect:
        excluded = tuple(self._names[int(index)] for index in re.findall(_NAME, exceptions or ""))
        steps = []
        for part in re.split(r",? and (?=1 )", selection):
            match = re.fullmatch(r"(up to )?(\d) (.+?)( with different names)?", part)
            if not match:
                raise UnreadableTextError(part)
            card_filter = tuple(replace(c, excluded_names=excluded) for c in self._parse_selector(match[3]))
            search = build_search(card_filter, parse_number(match[2]))
            steps.append(replace(search, distinct=bool(match[4]), optional=bool(match[1])))
        return Effect(tuple(steps))

    def _parse_selector(self, text: str) -> CardFilter:
        if re.fullmatch(r"<\d+>(?:,? or <\d+>|, <\d+>)+", text):
            return tuple(Criteria(name=self._names[int(index)]) for index in re.findall(_NAME, text))
        alternatives: list[Criteria] = []
        for part in re.split(r",? or 1 |, 1 ", text):
            if match := re.search(r"Spells?/Traps?|Spell or Trap|(<\d+>) or (<\d+>)", part):
                words = (match[1], match[2]) if match[1] else ("Spell", "Trap")
                alternatives += [self._parse_criteria(part.replace(match[0], word)) for word in words]
            else:
                alternatives.append(self._parse_criteria(part))
        return tuple(alternatives)

    def _parse_criteria(self, text: str) -> Criteria:
        if match := re.fullmatch(_NAME, text):
            return Criteria(name=self._names[int(match[1])])
        criteria, traits, rest = Criteria(), set(), text
        while rest:
            bound = None
            if match := re.match(rf"(?i)({_TRAIT_WORDS})(?:-Type|s)?(?: |$)", rest):
                traits.add(match[1].lower())
            elif match := re.match(r"Level (\d+)(?: or (lower|higher))? ", rest):
                bound = _build_bound("level", match[1], match[2])
            elif match := re.match(r"(?:with|and) (\d+)(?: or (less|more))? (ATK|DEF)(?: |$)", rest):
                bound = _build_bound(match[3].lower(), match[1], match[2])
            elif match := re.match(rf"that mentions {_NAME}$", rest):
                criteria = replace(criteria, mentions=self._names[int(match[1])])
            elif (match := re.match(rf"{_NAME} ", rest)) and not criteria.name_part:
                criteria = replace(criteria, name_part=self._names[int(match[1])])
            elif not (match := re.match(r"(?i)cards?(?: |$)", rest)):
                raise UnreadableTextError(text)
            if bound:
                criteria = replace(criteria, bounds=(*criteria.bounds, bound))
            rest = rest[match.end() :]
        return replace(criteria, traits=frozenset(traits))


def _add_requirements(effect: Effect) -> Effect:
    """Return `effect` with the rule that a Spell cannot be activated unless it can add every card."""
    searches = [step for step in effect.steps if isinstance(step, Move) and step.source is Area.LIBRARY]
    if len(searches) > 2:
        raise UnreadableTextError(f"{len(searches)} searches")
    requirements = [Require(s.card_filter, 1 if s.optional else s.count, s.distinct) for s in searches]
    has_draws = any(isinstance(step, Draw | Look) for step in effect.steps)
    if not has_draws and sum(requirement.count for requirement in requirements) == 1:
        # Without a target such a Spell gains nothing, so an optional search is equivalent and cheaper.
        steps = (
            replace(s, optional=True) if isinstance(s, Move) and s in searches else s for s in effect.steps
        )
        return replace(effect, steps=tuple(steps))
    if len(requirements) == 2:
        # Hall's condition: one card cannot be the target of both searches.
        first, second = requirements
        requirements.append(Require(first.card_filter + second.card_filter, first.count + second.count))
    return replace(effect, steps=(*requirements, *effect.steps))


def _build_bound(attribute: str, value: str, comparison: str | None) -> Bound:
    minimum = 0 if comparison in ("lower", "less") else int(value)
    return Bound(attribute, minimum, UNBOUNDED if comparison in ("higher", "more") else int(value))
