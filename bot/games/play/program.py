"""Effects compiled for one deck: filters become masks, flags become bits, and steps become instructions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from typing import TypeAlias

from bot.games.effects import definition
from bot.games.effects.definition import (
    EVERY_CARD,
    EVOLUTION_AREAS,
    PLAY_AREAS,
    SUPPORTER_FLAG,
    Area,
    Effect,
    Step,
)
from bot.games.effects.filters import CardFilter, build_filter
from bot.games.play.piles import ALL_CLASSES


class Opcode(IntEnum):
    MOVE = auto()
    MOVE_ALL = auto()
    MOVE_RANDOM = auto()
    DRAW = auto()
    DRAW_UNTIL = auto()
    REDRAW = auto()
    REVEAL = auto()
    """Learn which cards of `mask` are hidden."""
    HIDE = auto()
    SHUFFLE = auto()
    CHOOSE = auto()
    FLIP = auto()
    ADD_MANA = auto()
    END_TURN = auto()
    DEAL = auto()
    MULLIGAN = auto()
    REQUIRE = auto()


Program: TypeAlias = tuple["Instruction", ...]


@dataclass(slots=True, eq=False)
class Instruction:
    """Compared by identity, so that a state's pending instructions hash quickly."""

    opcode: Opcode
    count: int = 0
    mask: int = ALL_CLASSES
    source: Area = Area.LIBRARY
    destination: Area = Area.HAND
    optional: bool = False
    distinct: bool = False
    then: Program = ()
    otherwise: Program = ()
    options: tuple[Program, ...] = ()
    units: tuple[str, ...] = ()
    variants: dict[tuple[int, int], "Instruction"] = field(default_factory=dict, repr=False)

    def get_variant(self, count: int, mask: int | None = None) -> "Instruction":
        """Return the one instance that differs from this only in `count` and `mask`."""
        key = (count, self.mask if mask is None else mask)
        if key not in self.variants:
            self.variants[key] = replace(self, count=count, mask=key[1])
        return self.variants[key]


SHUFFLE = Instruction(Opcode.SHUFFLE)
_SEARCH_AREAS = (Area.LIBRARY, Area.DISCARD)


def iter_instructions(program: Program) -> Iterator[Instruction]:
    for instruction in program:
        yield instruction
        for nested in (instruction.then, instruction.otherwise, *instruction.options):
            yield from iter_instructions(nested)


def is_free(effect: Effect) -> bool:
    """Return whether `effect` costs nothing but its card, so that it may be worth using to thin the deck."""
    return not (
        effect.costs or effect.mana_cost or SUPPORTER_FLAG in effect.sets_flags or effect.needs_in_play
    )


class Play:
    """One compiled Effect of one class of cards."""

    def __init__(self, effect: Effect, offset: int, compiler: "EffectCompiler") -> None:
        self.effect, self.offset, self.unit = effect, offset, 1 << offset
        self.source, self.destination, self.mana_cost = effect.source, effect.destination, effect.mana_cost
        self.can_thin = is_free(effect) and compiler.allows_thinning
        self.costs = compiler.compile_steps(effect.costs, can_thin=False)
        self.program = self.costs + compiler.compile_steps(effect.steps, can_thin=self.can_thin)
        self.sets_flags = compiler.compile_flags(effect.sets_flags)
        self.blocked_by = compiler.compile_flags(effect.blocked_by)
        self.required_mask = (
            compiler.select_cards(effect.needs_in_play, False) if effect.needs_in_play else None
        )
        self.has_conditions = bool(
            self.costs
            or effect.needs_in_play
            or effect.minimum_library_size
            or effect.maximum_hand_size < EVERY_CARD
        )
        self.instructions = list(iter_instructions(self.program))
        moves = [each for each in self.instructions if each.opcode <= Opcode.MOVE_RANDOM]
        opcodes = {each.opcode for each in self.instructions}
        self.moves = moves
        self.requirements = [each for each in self.instructions if each.opcode is Opcode.REQUIRE]
        self.searches = [m for m in moves if m.source in _SEARCH_AREAS and m.opcode is not Opcode.MOVE_ALL]
        self.draws_until = Opcode.DRAW_UNTIL in opcodes
        self.adds_mana = Opcode.ADD_MANA in opcodes
        self.ends_turn = Opcode.END_TURN in opcodes
        self.empties_hand = Opcode.REDRAW in opcodes or any(
            move.source is Area.HAND and move.opcode is Opcode.MOVE_ALL for move in self.program
        )
        self.prefers_small_hand = self.draws_until or any(
            move.source is Area.HAND and move.destination is Area.LIBRARY for move in self.instructions
        )
        """Whether it helps to play useless cards first: more are drawn, or fewer are shuffled in."""
        self.counts_hand = (
            self.draws_until
            or self.empties_hand
            or effect.maximum_hand_size < EVERY_CARD
            or any(move.source is Area.HAND for move in moves)
        )
        """Whether blanks in the hand affect it."""
        self.discards = any(
            m.destination is Area.DISCARD for m in self.instructions if m.source is not Area.LIBRARY
        )
        draws = [each for each in self.instructions if Opcode.DRAW <= each.opcode <= Opcode.REDRAW]
        self.draw_count = sum(draw.count for draw in draws) + 4 * (Opcode.REDRAW in opcodes)
        """Roughly how many cards it shows; a new hand of the same size counts as 4."""
        self.draw_mask = ALL_CLASSES if draws else 0
        """The cards that its draws and looks can bring closer."""
        takes = [m for m in moves if m.source is Area.REVEALED and m.destination in (Area.HAND, *PLAY_AREAS)]
        if (
            takes
            and all(draw.destination is Area.REVEALED for draw in draws)
            and not self._can_reorder(moves)
        ):
            self.draw_mask = 0
            for take in takes:
                self.draw_mask |= take.mask
        self.evolves = self.destination in EVOLUTION_AREAS

    @staticmethod
    def _can_reorder(moves: list[Instruction]) -> bool:
        return any(move.destination is Area.TOP for move in moves)


class EffectCompiler:
    def __init__(self, select_cards: Callable[[CardFilter, bool], int], *, allows_thinning: bool) -> None:
        """`select_cards(card_filter, useful_only)` returns the mask of the matching classes."""
        self.select_cards = select_cards
        self.allows_thinning = allows_thinning
        self.flag_bits: dict[str, int] = {}

    def compile_flags(self, names: frozenset[str] | set[str]) -> int:
        return sum(self.flag_bits.setdefault(name, 1 << len(self.flag_bits)) for name in sorted(names))

    def compile_steps(self, steps: tuple[Step, ...], *, can_thin: bool) -> Program:
        return tuple(each for step in steps for each in self._compile_step(step, can_thin))

    def _compile_step(self, step: Step, can_thin: bool) -> Program:
        match step:
            case definition.Draw(count, until):
                return (Instruction(Opcode.DRAW_UNTIL if until else Opcode.DRAW, count),)
            case definition.Look(count):
                return (Instruction(Opcode.DRAW, count, destination=Area.REVEALED),)
            case definition.Redraw(destination, extra_count):
                draw = (Instruction(Opcode.DRAW),)
                return (Instruction(Opcode.REDRAW, extra_count, 0, Area.HAND, destination, then=draw),)
            case definition.Require(card_filter, count, distinct):
                mask = self.select_cards(card_filter, False)
                requirement = Instruction(Opcode.REQUIRE, count, mask, distinct=distinct)
                return SHUFFLE, Instruction(Opcode.REVEAL, mask=mask), requirement
            case definition.Banish(count):
                return (Instruction(Opcode.HIDE, count),)
            case definition.Shuffle():
                return (SHUFFLE,)
            case definition.Branch(options, random):
                programs = tuple(self.compile_steps(option, can_thin=can_thin) for option in options)
                return (Instruction(Opcode.FLIP if random else Opcode.CHOOSE, options=programs),)
            case definition.AddMana(units):
                return (Instruction(Opcode.ADD_MANA, units=units),)
            case definition.EndTurn():
                return (Instruction(Opcode.END_TURN),)
            case definition.Move():
                return self._compile_move(step, can_thin)

    def _compile_move(self, move: definition.Move, can_thin: bool) -> Program:
        is_search = move.source is Area.LIBRARY
        gains_card = move.source in (*_SEARCH_AREAS, Area.REVEALED) and move.destination not in (
            Area.BOTTOM, Area.DISCARD, Area.EXILE,
        )  # fmt: skip
        thins = can_thin and is_search and move.destination not in EVOLUTION_AREAS
        mask = self.select_cards(move.card_filter, move.optional and gains_card and not thins)
        is_bulk = move.count == EVERY_CARD and not move.optional and move.destination is not Area.TOP
        instruction = Instruction(
            Opcode.MOVE_RANDOM if move.random else Opcode.MOVE_ALL if is_bulk else Opcode.MOVE,
            move.count,
            mask,
            move.source,
            move.destination,
            move.optional,
            move.distinct,
            self.compile_steps(move.then, can_thin=can_thin),
            self.compile_steps(move.otherwise, can_thin=can_thin),
        )
        if move.destination is Area.EVOLUTION_CHAIN:
            stage_2 = self.select_cards(_STAGE_2, True)
            following = Instruction(Opcode.MOVE, 1, stage_2, Area.LIBRARY, Area.EVOLUTION_SAME_TURN, True)
            instruction.options, mask = ((following,),), mask | stage_2
        if is_search:
            # Shuffling first is equivalent to shuffling afterwards, and lets a card end on top.
            return SHUFFLE, Instruction(Opcode.REVEAL, mask=mask), instruction
        return (instruction, SHUFFLE) if move.destination is Area.LIBRARY else (instruction,)


_STAGE_2 = build_filter("stage 2")
