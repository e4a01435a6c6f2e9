"""Expectimax search over draw spells: the order of play, the card to keep, and when to stop."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import comb

from bot.engine.choices import Choice
from bot.engine.draw_dp import ValueFunction, memoize_value_function
from bot.engine.hands import HandEnumeration
from bot.engine.multiset import Grouping, get_multiset_size, list_multiplicities, make_singleton
from bot.engine.residual import FAILED, MET
from bot.errors import InvalidDealError
from bot.games.effects.spells import SPELLS, DrawSpell
from bot.games.effects.turn import Hand, Turn

_MAX_ENUMERATED_CARDS = 6
_CACHED_ENUMERATION_COUNT = 16
_MAX_REVEALED_CARDS = max(spell.cards[0] for spell in SPELLS)


class EffectSolver:
    """Optimal play of `turn`, for any deck within its maximum copy counts.

    Value functions take two multisets. `unseen` holds the cards never revealed, of which an unknown subset of
    size `banished` is banished. `known` holds the cards revealed and shuffled back since, which are certainly
    in the deck.
    """

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._solver = self._turn.solver
        self._get_deal_function = cache(self._build_deal_function)
        self._get_play_function = cache(self._build_play_function)
        self._enumerate_hands = lru_cache(_CACHED_ENUMERATION_COUNT)(HandEnumeration)
        self._get_pick_grouping = cache(self._build_pick_grouping)
        self._functions_by_outs: dict[tuple[object, ...], tuple[int, ValueFunction]] = {}

    def compute_probability_with_spell(self, copies: Sequence[int]) -> Fraction:
        """Return the probability of holding a spell after the normal draws and satisfying the goal."""
        turn, multiset = self._turn, self._solver.pack_deck(copies)
        enumerated_count = min(turn.draws.count(turn.draws[0]), _MAX_ENUMERATED_CARDS) if turn.draws else 0
        later_draws = turn.draws[enumerated_count:]

        def add_dealt_card(state: tuple[Hand, int], class_index: int) -> tuple[Hand, int] | None:
            hand, dealt = state
            hand = turn.add_card(hand, class_index, turn.draws[0])
            if later_draws or turn.is_spell(class_index):
                return hand, dealt + 1
            # Spell classes sort first, so no spell follows in this hand.
            return (
                (turn.prune_hand(hand, enumerated_count - dealt - 1, may_draw_spells=False), dealt + 1)
                if hand.spells
                else None
            )

        def evaluate_state(state: tuple[Hand, int], hand: int) -> int:
            return self._get_deal_function(state[0], enumerated_count)(
                turn.get_grouping(state[0]).merge_classes(multiset) - hand, 0
            )

        hands = HandEnumeration(multiset, enumerated_count)
        values = hands.compute_best_values(
            Choice((turn.start, 0), add_dealt_card, lambda state: turn.get_grouping(state[0]), evaluate_state)
        )
        return Fraction(hands.compute_weighted_sum(values), hands.deal_count * self._solver.denominator)

    def _build_deal_function(self, hand: Hand, dealt: int) -> ValueFunction:
        """Return the value function after `dealt` of the normal draws."""
        turn, draws = self._turn, self._turn.draws
        if dealt and draws[dealt : dealt + 1] != draws[dealt - 1 : dealt]:
            hand = turn.close_segment(hand, draws[dealt - 1])
        if dealt == len(draws):
            return self._get_play_function(hand if hand.spells else hand._replace(residual=FAILED), 0, 0)
        hand = turn.prune_hand(hand, len(draws) - dealt)
        draw = self._solver.build_draw_expectation(
            lambda class_index: self._get_deal_function(
                turn.add_card(hand, class_index, draws[dealt]), dealt + 1
            )
        )
        return memoize_value_function(turn.get_grouping(hand), draw)

    def _build_play_function(self, hand: Hand, banished: int, draws: int) -> ValueFunction:
        """Return the value function under optimal play, with `draws` pending from a resolving spell."""
        turn = self._turn
        if (pruned := turn.prune_hand(hand, draws)) != hand:
            return self._get_play_function(pruned, banished, draws)
        if terminal := self._solver.get_terminal_value_function(hand.residual):
            return terminal
        grouping = turn.get_grouping(hand)
        outs = turn.list_outs(hand, draws)
        key = (hand.spells, hand.allowed, banished, draws)
        if outs and key in self._functions_by_outs:
            # The value depends only on the number of outs, so the first such state's function is reused.
            cached_representative, cached_function = self._functions_by_outs[key]
            merge_classes = turn.build_outs_grouping(hand, outs, cached_representative).merge_classes
            return lambda unseen, known: cached_function(
                merge_classes(unseen), known and merge_classes(known)
            )
        value_function = memoize_value_function(
            grouping,
            self._build_chance_node(hand, banished, draws)
            if draws
            else self._build_decision_node(hand, banished),
        )
        if outs:
            self._functions_by_outs[key] = (outs[0], value_function)
        return value_function

    def _build_decision_node(self, hand: Hand, banished: int) -> ValueFunction:
        stop = self._build_stop_node(hand, banished)
        plays = list(self._turn.iter_plays(hand))

        def compute_value(unseen: int, known: int) -> int:
            best = stop(unseen, known)
            for spell, successor in plays:
                if best == self._solver.denominator:
                    break
                if known and (spell.banishes or spell.keeps_one):
                    raise NotImplementedError(f"{spell.name} cannot banish or look while `known` is nonempty")
                total_banished = banished + spell.banishes
                for cards in self._list_card_counts(
                    spell, get_multiset_size(unseen + known) - total_banished
                ):
                    if spell.keeps_one:
                        best = max(best, self._evaluate_look(spell, cards, successor, total_banished, unseen))
                    else:
                        best = max(
                            best, self._get_play_function(successor, total_banished, cards)(unseen, known)
                        )
            return best

        return compute_value

    def _list_card_counts(self, spell: DrawSpell, deck_size: int) -> list[int]:
        """Return the undominated numbers of cards to take with `spell` from a deck of `deck_size`."""
        card_counts = [cards for cards in spell.cards if cards <= deck_size]
        # Fewer cards are better only if the goal is not monotone, or the next spell would lack cards.
        if spell.keeps_one or (self._turn.is_monotone and deck_size >= spell.cards[0] + _MAX_REVEALED_CARDS):
            return card_counts[:1]
        return card_counts

    def _build_stop_node(self, hand: Hand, banished: int) -> ValueFunction:
        solver, layout = self._solver, self._solver.layout
        if self._turn.is_gain_only:
            return lambda _unseen, _known: 0
        residual, face_down = self._turn.finalize_residual(hand), layout.get_spent_segment(layout.found)
        if not (banished and layout.counts_deck):
            return solver.get_value_function(solver.close_segments(residual, (face_down,)), ())

        def compute_value(unseen: int, known: int) -> int:
            reduced = solver.apply_draws(residual, known, layout.rest)
            return solver.get_value_function(reduced, ((face_down, banished),))(unseen, 0)

        return compute_value

    def _build_chance_node(self, hand: Hand, banished: int, draws: int) -> ValueFunction:
        solver = self._solver

        def get_successor(class_index: int) -> ValueFunction:
            return self._get_play_function(self._turn.add_found_card(hand, class_index), banished, draws - 1)

        draw_unseen = solver.build_draw_expectation(get_successor)

        def compute_value(unseen: int, known: int) -> int:
            if not known:
                return draw_unseen(unseen, 0)
            in_deck = get_multiset_size(unseen) - banished
            total = in_deck and in_deck * draw_unseen(unseen, known)
            total += sum(
                count * get_successor(class_index)(unseen, known - make_singleton(class_index))
                for class_index, count in list_multiplicities(known)
            )
            return solver.compute_mean(total, in_deck + get_multiset_size(known))

        return compute_value

    def _evaluate_look(self, spell: DrawSpell, cards: int, hand: Hand, banished: int, unseen: int) -> int:
        """Return the expected value of looking at `cards` cards and keeping the best."""
        turn, solver = self._turn, self._solver
        picks = {
            class_index: turn.get_pick(hand, class_index) for class_index, _ in list_multiplicities(unseen)
        }

        def needs_unpicked_cards(pick: Hand) -> bool:
            # Unpicked cards matter if they go to the bottom, or are thereby known not to be banished.
            is_relevant = (pick.spells and spell.bottoms_rest) or (
                banished and (pick.spells or solver.layout.counts_deck)
            )
            return bool(is_relevant) and pick.residual not in (MET, FAILED)

        values = {
            class_index: self._get_play_function(pick, banished, 0)(unseen - make_singleton(class_index), 0)
            for class_index, pick in picks.items()
            if not needs_unpicked_cards(pick)
        }
        total = 0
        remaining = unseen
        for class_index, count in sorted(
            list_multiplicities(unseen), key=lambda pair: -values.get(pair[0], -1)
        ):
            if len(values) < len(picks) and values.get(class_index) != solver.denominator:
                break
            size = get_multiset_size(remaining)
            total += values[class_index] * (comb(size, cards) - comb(size - count, cards))
            remaining -= count * make_singleton(class_index)
        if get_multiset_size(remaining) >= cards:
            trivial_grouping = solver.get_grouping(MET)
            groupings = {
                class_index: trivial_grouping if class_index in values else self._get_pick_grouping(pick)
                for class_index, pick in picks.items()
            }
            decks = {
                class_index: grouping.merge_classes(unseen) for class_index, grouping in groupings.items()
            }

            def evaluate_pick(class_index: int, revealed: int) -> int:
                if class_index in values:
                    return values[class_index]
                unpicked = revealed - make_singleton(groupings[class_index].representatives[class_index])
                return self._evaluate_after_look(
                    spell, picks[class_index], banished, decks[class_index] - revealed, unpicked
                )

            # Classes that are equal both as the pick and as an unpicked card are enumerated as one.
            distinct_groupings = set(groupings.values())
            representatives: dict[object, int] = {}
            merged = 0
            for index, count in list_multiplicities(remaining):
                signature = (
                    values.get(index, picks[index]),
                    *[grouping.representatives[index] for grouping in distinct_groupings],
                )
                merged += count * make_singleton(representatives.setdefault(signature, index))
            total += self._enumerate_hands(merged, cards).sum_best_picks(groupings, evaluate_pick)
        return solver.compute_mean(total, comb(get_multiset_size(unseen), cards))

    def _build_pick_grouping(self, hand: Hand) -> Grouping:
        """Return the coarsest known grouping of the deck that determines the value of `hand`."""
        outs = self._turn.list_outs(hand, 0)
        return self._turn.build_outs_grouping(hand, outs, outs[0]) if outs else self._turn.get_grouping(hand)

    def _evaluate_after_look(
        self, spell: DrawSpell, hand: Hand, banished: int, unseen: int, unpicked: int
    ) -> int:
        if not spell.bottoms_rest:
            return self._get_play_function(hand, banished, 0)(unseen, unpicked)
        if get_multiset_size(unseen) - banished < self._turn.count_required_cards(hand):
            raise InvalidDealError(f"The deck is too small to keep digging after {spell.name}.")
        if self._solver.layout.counts_deck:
            hand = hand._replace(
                residual=self._solver.apply_draws(hand.residual, unpicked, self._solver.layout.rest)
            )
        return self._get_play_function(hand, banished, 0)(unseen, 0)
