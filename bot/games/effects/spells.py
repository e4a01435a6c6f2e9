"""The five Yu-Gi-Oh! draw spells as effect data, and the properties that the one-turn solver reads."""

from dataclasses import dataclass, replace
from functools import cached_property

from bot.decks.deck import Card
from bot.games.effects.definition import (
    Area,
    Banish,
    Draw,
    Effect,
    Look,
    Move,
    Redraw,
    build_look,
    iter_steps,
)
from bot.normalization import normalize_name

_ACTIVATED, _DREW, _NO_DRAWS = "activated a card", "drew by an effect", "cannot draw by an effect"


@dataclass(frozen=True, eq=False)
class DrawSpell:
    name: str
    short: str
    effects: tuple[Effect, ...]
    """Alternatives that differ only in the number of cards drawn or looked at, in descending order."""

    @cached_property
    def cards(self) -> tuple[int, ...]:
        """The numbers of cards that the player may choose to draw or look at."""
        return tuple(s.count for effect in self.effects for s in effect.steps if isinstance(s, Draw | Look))

    @cached_property
    def keeps_one(self) -> bool:
        """Whether it looks at the cards and adds one to the hand, which does not count as a draw."""
        return any(isinstance(step, Look) for step in self.effects[0].steps)

    @cached_property
    def bottoms_rest(self) -> bool:
        return any(isinstance(s, Move) and s.destination is Area.BOTTOM for s in self.effects[0].steps)

    @cached_property
    def banishes(self) -> int:
        """The number of cards first banished face down from the top of the deck."""
        return sum(step.count for step in self.effects[0].steps if isinstance(step, Banish))

    @cached_property
    def max_cards_gained(self) -> int:
        return 1 if self.keeps_one else max(self.cards)

    def allows_spell(self, later: "DrawSpell") -> bool:
        """Return whether `later` may be played after this spell in the same turn."""
        return not self.effects[0].sets_flags & later.effects[0].blocked_by


def add_turn_flags(effect: Effect, once_per_turn_name: str = "") -> Effect:
    """Return `effect` with the flags by which Spells lock each other, and a limit if a name is given."""
    draws = any(isinstance(step, Draw | Redraw) for step in iter_steps(effect.steps))
    limit = {once_per_turn_name} - {""}
    return replace(
        effect,
        sets_flags=effect.sets_flags | limit | {_ACTIVATED} | ({_DREW} if draws else set()),
        blocked_by=effect.blocked_by | limit | ({_NO_DRAWS} if draws else set()),
    )


def build_draw_spells(
    prosperity_counts: tuple[int, ...] = (6, 3), duality_count: int = 3, desires_count: int = 10
) -> tuple[DrawSpell, ...]:
    """Return the five draw spells. The parameters are the numbers of cards looked at or banished."""
    lock = Effect(sets_flags=frozenset({_NO_DRAWS}))
    prosperity = [
        replace(
            lock,
            steps=build_look(n, 1, rest=Area.BOTTOM),
            blocked_by=frozenset({_DREW}),
            minimum_library_size=n,
        )
        for n in prosperity_counts
    ]
    extravagance = [
        replace(lock, steps=(Draw(n),), blocked_by=frozenset({_ACTIVATED}), minimum_library_size=n)
        for n in (2, 1)
    ]
    desires = Effect((Banish(desires_count), Draw(2)), minimum_library_size=desires_count + 2)
    duality = Effect(build_look(duality_count, 1), minimum_library_size=duality_count)
    return (
        DrawSpell(
            "Pot of Prosperity", "prosperity", tuple(add_turn_flags(e, "prosperity") for e in prosperity)
        ),
        DrawSpell("Pot of Extravagance", "extravagance", tuple(map(add_turn_flags, extravagance))),
        DrawSpell("Pot of Desires", "desires", (add_turn_flags(desires, "desires"),)),
        DrawSpell("Pot of Duality", "duality", (add_turn_flags(duality, "duality"),)),
        DrawSpell("Upstart Goblin", "upstart", (add_turn_flags(Effect((Draw(1),), minimum_library_size=1)),)),
    )


SPELLS = build_draw_spells()

_BY_NAME = {normalize_name(name): spell for spell in SPELLS for name in (spell.name, spell.short)}


def find_draw_spell(card: Card) -> DrawSpell | None:
    """Return the spell that `card` names. A real card that has a spell's short name is not that spell."""
    name = normalize_name(card.name)
    spell = _BY_NAME.get(name)
    return None if spell and card.details and name == spell.short else spell
