"""Seeded games over the same rules as the solver. Only the Dealer knows the hidden cards."""

from collections.abc import Callable, Sequence
from math import inf
from random import Random
from typing import TypeAlias

from bot.engine.cpu_limit import check_cpu_limit
from bot.games.play.greedy_policy import GreedyPolicy
from bot.games.play.magic_policy import MagicPolicy
from bot.games.play.members import DEAL_OP, DRAW_OP, FLIP_OP, HIDE_OP, REVEAL_OP
from bot.games.play.model import Model
from bot.games.play.piles import ALL_CLASSES, intersect_piles, list_cards
from bot.games.play.state import State
from bot.games.play.transitions import (
    DECISION,
    KEEP,
    TERMINAL,
    Action,
    Outcome,
    advance_state,
    apply_action,
    apply_outcome,
    count_newly_hidden,
    create_state,
    list_movable,
)
from bot.games.rules import BasicRule

_PILOT_GAME_COUNT = 300
"""For each number of mulligans, the most games from which the keep threshold is chosen."""

Observer: TypeAlias = Callable[[State, Action, Outcome | None], None]
"""Called before each transition, with its action or, at a chance node, its outcome."""


class Dealer:
    """The physical cards. Their order stays uniformly random and unknown, so a shuffle need not change it."""

    def __init__(self, model: Model, cards: list[int], library: int, random: Random) -> None:
        """`cards` is the shuffled `library`, with the top card last."""
        self._model, self._random, self._shuffled = model, random.random, cards
        self._hidden = 0
        self._pile = library
        """`unseen + certain` of the state that `_shuffled` and `_hidden` correspond to."""

    def sample_outcome(self, state: State) -> Outcome:
        if (pile := state.unseen + state.certain) != self._pile:
            self._sync_library(pile)
        instruction = state.program[0]
        opcode = instruction.opcode
        if opcode is DRAW_OP or opcode is DEAL_OP:
            drawn = self._draw_cards(instruction.count)
            if opcode is DEAL_OP and self._model.deal.basic_rule is not BasicRule.NONE:
                drawn = self._ensure_basic(drawn)
            self._pile -= drawn
            from_certain = intersect_piles(drawn, state.certain) if state.certain else 0
            return drawn - from_certain, from_certain
        if opcode is HIDE_OP:
            # Taking them from the bottom is equivalent, and keeps the stratified cards on top.
            count = count_newly_hidden(state, instruction)
            self._hidden += sum([1 << offset for offset in self._shuffled[:count]])
            del self._shuffled[:count]
            return 0, 0
        if opcode is REVEAL_OP:
            # A search shows the whole library.
            hidden, self._hidden = self._hidden, 0
            self._pile -= hidden
            return hidden, ALL_CLASSES
        if opcode is FLIP_OP:
            return int(self._random() * len(instruction.options)), 0
        movable = list_movable(self._model, state, instruction)
        cards = [offset for offset in self._shuffled if offset in movable]
        return cards[int(self._random() * len(cards))], 0

    def _draw_cards(self, count: int) -> int:
        cards, pile = self._shuffled, 0
        for _ in range(count):
            pile += 1 << cards.pop()
        return pile

    def _insert_cards(self, offsets: list[int]) -> None:
        cards = self._shuffled
        for offset in offsets:
            cards.insert(int(self._random() * (len(cards) + 1)), offset)

    def _remove_random_copy(self, offset: int) -> None:
        """Remove a card of class `offset`. Always taking the first copy would bias the order."""
        cards, index = self._shuffled, -1
        for _ in range(1 + int(self._random() * cards.count(offset))):
            index = cards.index(offset, index + 1)
        del cards[index]

    def _ensure_basic(self, hand: int) -> int:
        starter_mask = self._model.starter_mask
        while not hand & starter_mask:
            held = list_cards(hand)
            if self._model.deal.basic_rule is BasicRule.REDRAW:
                self._insert_cards(held)
                hand = self._draw_cards(len(held))
            else:
                indexes = [index for index, offset in enumerate(self._shuffled) if starter_mask >> offset & 1]
                index, returned = (
                    indexes[int(self._random() * len(indexes))],
                    held[int(self._random() * len(held))],
                )
                hand += (1 << self._shuffled[index]) - (1 << returned)
                self._shuffled[index] = returned
        return hand

    def _sync_library(self, pile: int) -> None:
        """Apply the searches and shuffles since the last chance node."""
        changed_mask = self._model.get_presence(pile ^ self._pile)
        common = intersect_piles(pile & changed_mask, self._pile)
        for offset in list_cards((self._pile & changed_mask) - common):
            self._remove_random_copy(offset)
        self._insert_cards(list_cards((pile & changed_mask) - common))
        self._pile = pile


class Simulator:
    """Plays `decks`, which list the class at each position, with one policy. `seed` fixes every game."""

    def __init__(self, model: Model, decks: Sequence[Sequence[int]], seed: int) -> None:
        self._model, self._decks, self._seed = model, decks, seed
        self._libraries = [sum(1 << offset for offset in cards) for cards in decks]
        # The policy's estimates use the first deck, with the classes that only later decks have.
        library = 0
        for other in self._libraries:
            library += other & ~model.get_presence(library)
        self._policy = (MagicPolicy if model.mana else GreedyPolicy)(model, library)
        self._random = Random(0)
        self._step_count = self._payment_work = 0

    @property
    def work_count(self) -> int:
        """The work so far, in units of roughly equal cost that do not depend on the machine."""
        return 2 * self._step_count + self._payment_work + self._policy.work_count

    def play_game(
        self,
        game_index: int,
        observer: Observer | None = None,
        order: Sequence[int] = (),
        deck_index: int = 0,
    ) -> bool:
        """Return whether the goal is met. `order` permutes the positions, by default by `game_index`."""
        dealer = self._create_dealer(game_index, order, deck_index)
        return self._play_from(create_state(self._model, self._libraries[deck_index]), dealer, observer)

    def list_card_groups(self) -> list[int]:
        """Return the masks of the cards whose counts are likely to predict a game's result."""
        return self._policy.list_card_groups()

    def _create_dealer(self, game_index: int, order: Sequence[int] = (), deck_index: int = 0) -> Dealer:
        self._random.seed(self._seed << 32 | game_index & 0xFFFFFFFF)
        cards = self._decks[deck_index]
        size = len(cards)
        shuffled = [cards[p] for p in order if p < size] if order else self._random.sample(cards, size)
        return Dealer(self._model, shuffled, self._libraries[deck_index], self._random)

    def _play_from(self, state: State, dealer: Dealer, observer: Observer | None = None) -> bool:
        model, choose_action = self._model, self._policy.choose_action
        payment_work = model.mana.work_count if model.mana else 0
        while (kind := advance_state(model, state)) is not TERMINAL:
            self._step_count += 1
            if kind is DECISION:
                action = choose_action(state)
                if observer:
                    observer(state, action, None)
                apply_action(model, state, action)
            else:
                outcome = dealer.sample_outcome(state)
                if observer:
                    observer(state, None, outcome)
                apply_outcome(model, state, outcome)
        self._payment_work += model.mana.work_count - payment_work if model.mana else 0
        if observer:
            observer(state, None, None)
        return state.goal.is_met

    def choose_keep_thresholds(self, work_budget: int) -> None:
        """Set the thresholds from the last mulligan back, on games that are not counted in any estimate."""
        model, mulligan_value = self._model, -inf
        if not model.deal.mulligans or model.deal.keep is not None or model.deal.game.replaces_cards:
            return
        for mulligan_count in range(model.deal.mulligans, -1, -1):
            results: list[tuple[float, bool]] = []
            work_limit = self.work_count + work_budget // (model.deal.mulligans + 1)
            for index in range(_PILOT_GAME_COUNT):
                check_cpu_limit()
                if results and self.work_count > work_limit:
                    break
                state, dealer = create_state(model, self._libraries[0]), self._create_dealer(-1 - index)
                apply_outcome(model, state, dealer.sample_outcome(state))
                state.mulligan_count = mulligan_count
                score = self._policy.evaluate_hand(state)
                apply_action(model, state, KEEP)
                results.append((score, self._play_from(state, dealer)))
            results.sort(key=lambda result: result[0])
            total = best_total = float(sum(is_met for _, is_met in results))
            for (score, is_met), (next_score, _) in zip(results, [*results[1:], (inf, False)], strict=True):
                total += mulligan_value - is_met
                if total > best_total and next_score > score:
                    best_total, self._policy.keep_thresholds[mulligan_count] = total, next_score
            mulligan_value = best_total / len(results)


def align_decks(decks: Sequence[Sequence[int]]) -> list[list[int]]:
    """Return each deck as a list of card indexes, with the first deck's cards at equal positions."""
    first = [index for index, count in enumerate(decks[0]) for _ in range(count)]
    arranged = []
    for deck in decks:
        remaining = list(deck)
        slots: list[int | None] = []
        for index in first:
            slots.append(index if remaining[index] else None)
            remaining[index] -= bool(remaining[index])
        added = [index for index, count in enumerate(remaining) for _ in range(count)]
        for position, slot in enumerate(slots):
            if slot is None and added:
                slots[position] = added.pop()
        while None in slots:
            if (last := slots.pop()) is not None:
                slots[slots.index(None)] = last
        arranged.append([slot for slot in slots if slot is not None] + added)
    return arranged
