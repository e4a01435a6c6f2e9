"""A deal and a goal compiled over classes of interchangeable cards."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.cards.details import PokemonDetails
from bot.cards.metadata import MAGIC, POKEMON
from bot.decks.deck import Card
from bot.engine.bits import list_set_bits
from bot.engine.goal import AllOf, AnyOf, AtLeast, Not, Separate, Zone
from bot.games.effects.definition import GAME_FLAG_PREFIX, Area, Effect
from bot.games.effects.filters import ANY_CARD, CardFilter, build_filter, matches_filter
from bot.games.play.goals import CanPay, Cast, InPlay, PlayGoal, get_deadline, list_leaves
from bot.games.play.mana_pools import ManaRules
from bot.games.play.phases import Phase, list_phases
from bot.games.play.piles import ALL_CLASSES, BLANK, FIELD, FIELD_BITS, build_mask
from bot.games.play.program import SHUFFLE, EffectCompiler, Instruction, Opcode, Play
from bot.games.play.question import PlayQuestion
from bot.games.play.residual import Gate, Leaf, Node, Operator, Scope, get_residual, reduce_node
from bot.normalization import normalize_name

_OPERATORS = {AllOf: Operator.ALL, AnyOf: Operator.ANY, Separate: Operator.SEPARATE}
_POKEMON_IN_PLAY_LIMITS = {"pokemon": 6, "pocket": 4}
"""The Active Pokémon and the Bench."""


class CardClass(NamedTuple):
    card: Card
    """A representative."""
    card_index: int
    """Its index in `deal.cards`, which `commanders` follow."""
    effects: tuple[Effect, ...]
    is_useful: bool = True
    """A search may take it for its own sake."""


class Model:
    """Everything about a game that does not change while it is played.

    Class `i` of `classes` has the offset `(i + 1) * FIELD_BITS`. `card_offsets` gives the class of each of
    `deal.cards`, and then of each of `commanders`.
    """

    def __init__(
        self,
        question: PlayQuestion,
        commanders: Sequence[Card],
        classes: Sequence[CardClass],
        card_offsets: Sequence[int],
    ) -> None:
        deal, goal = question.deal, question.goal
        self.deal, self.commanders, self.card_offsets = deal, commanders, card_offsets
        self.classes = {(index + 1) * FIELD_BITS: each for index, each in enumerate(classes)}
        self._masks: dict[tuple[CardFilter, bool], int] = {}
        self.useful_mask = build_mask(offset for offset, each in self.classes.items() if each.is_useful)
        self.starter_mask = self._convert_cards(deal.starters)
        self.units = sum(1 << offset for offset in (BLANK, *self.classes))
        self._high_bits = self.units << FIELD_BITS - 1

        is_pokemon, is_magic = deal.game.key in POKEMON, deal.game.key in MAGIC
        self.field_limit = _POKEMON_IN_PLAY_LIMITS.get(deal.game.key, FIELD)
        self.stadium_mask, self.tool_mask, energy_mask = (
            self.select_cards(build_filter(trait)) if is_pokemon else 0
            for trait in ("stadium", "tool", "energy")
        )
        self.slot_mask = ~(self.stadium_mask | self.tool_mask | energy_mask)
        """The classes that take a Bench slot when in play."""
        self.previous_stages = self._map_ancestors("evolves_from")
        self.basic_stages = self._map_ancestors("basic_name")

        compiler = EffectCompiler(self.select_cards, allows_thinning=not is_magic)
        self.plays = [
            Play(e, offset, compiler) for offset, each in self.classes.items() for e in each.effects
        ]
        self.hand_plays: dict[int, list[Play]] = {}
        for play in self.plays:
            if play.source is Area.HAND:
                self.hand_plays.setdefault(play.offset, []).append(play)
        self.hand_play_mask = build_mask(self.hand_plays)
        self.other_plays = [play for play in self.plays if play.source is not Area.HAND]
        self.recoverable_mask = 0
        """The classes that are tracked in the discard pile."""
        for move in (move for play in self.plays for move in play.moves if move.source is Area.DISCARD):
            self.recoverable_mask |= move.mask

        leaves = list_leaves(goal)
        deadlines = [
            get_deadline(leaf)
            for leaf in leaves
            if not isinstance(leaf, AtLeast) or leaf.scope.zone in (Zone.SEEN, Zone.DECK)
        ]
        self.phases = list_phases(deal, deadlines, self.starter_mask)
        self.setup_phase = next(index for index, phase in enumerate(self.phases) if phase.is_setup)
        self.last_phase = len(self.phases) - 1
        self.goal = get_residual(reduce_node(self._compile_goal(goal), lambda leaf: leaf), {})
        self.keep_rule = None if deal.keep is None else self._compile_goal(deal.keep)
        self.cast_mask = self.goal.get_mask(Scope.CAST)
        self.hidden_mask = self.goal.get_mask(Scope.LIBRARY, Scope.HIDDEN)
        if self.hidden_mask:
            reveal = Instruction(Opcode.REVEAL, mask=self.hidden_mask)
            self.phases.append(Phase(self.phases[-1].seen, 0, (SHUFFLE, reveal)))
        self.phase_flags = [compiler.compile_flags(phase.flag_names) for phase in self.phases]
        self.flag_bits = compiler.flag_bits
        self.game_flags = sum(
            bit for name, bit in self.flag_bits.items() if name.startswith(GAME_FLAG_PREFIX)
        )
        cards = {offset: each.card for offset, each in self.classes.items()}
        self.mana = (
            ManaRules(cards, deal, commanders, question.commanders, self.flag_bits) if is_magic else None
        )

    def select_cards(self, card_filter: CardFilter, useful_only: bool = False) -> int:
        """Return the mask of the classes that match `card_filter`."""
        if card_filter == ANY_CARD:
            return self.useful_mask if useful_only else ALL_CLASSES
        if (card_filter, False) not in self._masks:
            self._masks[card_filter, False] = build_mask(
                offset
                for offset, each in self.classes.items()
                if matches_filter(each.card, card_filter, each.card_index)
            )
        return self._masks[card_filter, False] & (self.useful_mask if useful_only else ALL_CLASSES)

    def build_library(self, copies: Sequence[int]) -> int:
        return sum(count << offset for count, offset in zip(copies, self.card_offsets, strict=False))

    def get_presence(self, pile: int) -> int:
        """Return the mask of the classes of which `pile` has a card."""
        return (((pile + self._high_bits - self.units) & self._high_bits) >> FIELD_BITS - 1) * FIELD

    def _map_ancestors(self, attribute: str) -> dict[int, int]:
        """Return, for each class whose details name a Pokémon in `attribute`, the mask of that name."""
        masks: dict[str, int] = {}
        for offset, each in self.classes.items():
            masks[normalize_name(each.card.name)] = (
                masks.get(normalize_name(each.card.name), 0) | FIELD << offset
            )
        return {
            offset: masks.get(normalize_name(name), 0)
            for offset, each in self.classes.items()
            if isinstance(each.card.details, PokemonDetails)
            and "basic" not in each.card.tags
            and (name := getattr(each.card.details, attribute))
        }

    def _convert_cards(self, cards: int) -> int:
        return build_mask(self.card_offsets[index] for index in list_set_bits(cards))

    def _find_phase(self, seen: int) -> int:
        return max(index for index, phase in enumerate(self.phases) if phase.seen <= seen)

    def _compile_goal(self, goal: PlayGoal) -> Node:
        if isinstance(goal, Not):
            return Gate(Operator.NOT, (self._compile_goal(goal.part),))
        if isinstance(goal, AllOf | AnyOf | Separate):
            return Gate(_OPERATORS[type(goal)], tuple(map(self._compile_goal, goal.parts)))
        if isinstance(goal, CanPay):
            return Leaf(Scope.MANA, self._find_phase(goal.seen), 1, cost=goal.cost)
        mask = self._convert_cards(goal.cards)
        if isinstance(goal, Cast):
            if goal.commander:
                index = self.commanders.index(replace(goal.commander, copies=1))
                mask |= FIELD << self.card_offsets[len(self.deal.cards) + index]
            return Leaf(Scope.CAST, self._find_phase(goal.seen), 1, mask)
        names = tuple(map(self._convert_cards, goal.names))
        if goal.count <= 0:
            return True
        if isinstance(goal, InPlay):
            return Leaf(Scope.IN_PLAY, self._find_phase(goal.seen), goal.count, mask, names)
        if goal.scope.zone is Zone.OPENING:
            return Leaf(Scope.HELD, self.setup_phase, goal.count, mask, names)
        if goal.scope.zone is Zone.PRIZES:
            return Leaf(Scope.HIDDEN, self.last_phase + 1, goal.count, mask, names)
        scope = Scope.HELD if goal.scope.zone is Zone.SEEN else Scope.LIBRARY
        return Leaf(scope, self._find_phase(goal.scope.seen), goal.count, mask, names)
