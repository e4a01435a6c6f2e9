"""The probability of paying a cost on curve from a known opening hand."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import comb

from bot.engine.cpu_limit import check_cpu_limit
from bot.games.mana.automaton import ACCEPT, REJECT
from bot.games.mana.base import ManaBase
from bot.games.mana.deck import Spell
from bot.games.mana.land import Land


def compute_on_curve_probability(
    base: ManaBase, spell: Spell, hand_lands: Sequence[Land], own_land: Land | None = None
) -> Fraction:
    """Return the probability that lands alone pay for `spell` on curve, given a hand with `hand_lands`.

    `own_land` is the item of `hand_lands` that is the spell's own card, and so cannot be played.
    """
    spell, turn = base.normalize_spell(spell), spell.cost.curve_turn
    schedule, solver = base.build_schedule(turn), base.get_solver(spell.cost, turn, spell.traits)
    held = Counter(solver.layers[base.lands.index(land)] for land in hand_lands)
    library = [copies - held[layer] for layer, copies in enumerate(solver.copies)]
    if own_land:
        held[solver.layers[base.lands.index(own_land)]] -= 1
    library_size, draws = schedule.size - schedule.hand, schedule.earlier_draws
    library.append(library_size - sum(library))
    last_weights = library if schedule.last_draws else [0] * len(solver.copies) + [1]
    accepted = 0
    for last, last_weight in enumerate(last_weights):
        *land_counts, spell_count = (n - schedule.last_draws * (i == last) for i, n in enumerate(library))
        weights = {(solver.automaton.start_states[last], 0): last_weight} if last_weight else {}
        for layer, count in enumerate(land_counts):
            check_cpu_limit()
            following: Counter[tuple[int, int]] = Counter()
            for (state, drawn), weight in weights.items():
                limit = min(count, draws - drawn) if state != REJECT else -1
                successors = solver.automaton.get_successors(layer, state, held[layer] + limit)
                for extra in range(limit + 1):
                    following[successors[held[layer] + extra], drawn + extra] += weight * comb(count, extra)
            weights = following
        accepted += sum(
            weight * comb(spell_count, draws - drawn)
            for (state, drawn), weight in weights.items()
            if state == ACCEPT
        )
    return Fraction(accepted, sum(last_weights) * comb(library_size - schedule.last_draws, draws))
