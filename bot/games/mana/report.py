"""The figures of a deck's mana report."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from bot.decks.deck import Card, Deck
from bot.errors import UserError
from bot.games.mana.automaton import Automaton
from bot.games.mana.base import ManaBase
from bot.games.mana.cost import COLOR_BITS
from bot.games.mana.deck import Spell, count_sources, list_spells
from bot.games.mana.land import Land
from bot.games.mana.solver import MAX_PLANS, ManaOdds
from bot.games.mana.sources import count_sources_needed, get_default_target
from bot.games.mana.swaps import LandSwap, find_best_swaps
from bot.games.rules import Game

_REPORT_CELLS, _SINGLETON_REPORT_CELLS = 400_000_000, 4_000_000
"""The limit of `solve_bottoming`, shared equally by a report's costs. Singleton decks would exceed any."""
_MAX_COST_CELLS = 30_000_000
_SINGLETON_MAX_PLANS = 3_000
_MAX_EXACT_SIZE = 60


@dataclass(frozen=True, slots=True)
class SpellOdds:
    name: str
    """The name of the face."""
    card: Card
    cost: str
    turn: int
    odds: ManaOdds
    sources_needed: dict[str, int | None]
    """By key of COLOR_BITS. None if no number of sources reaches the target."""


@dataclass(frozen=True, slots=True)
class ColorSources:
    color: str
    sources: int
    """The lands that make this mana for `hardest_spell`, or fetch a land that does."""
    needed: int | None
    hardest_spell: str


@dataclass(frozen=True, slots=True)
class ManaReport:
    land_count: int
    spells: tuple[SpellOdds, ...]
    """Commanders too, the lowest probability first."""
    colors: tuple[ColorSources, ...]
    swaps: tuple[LandSwap, ...]
    are_swaps_complete: bool
    """False if the search ran out of time, so that an empty `swaps` does not mean that no swap gains."""
    unknown_costs: tuple[str, ...]
    """The cards that have no figure because their cost is unknown, or the deck is too small to reach it."""
    unread_lands: tuple[Land, ...]
    """Those with `unread` text."""
    limited_lands: tuple[Land, ...]
    """Those with `unused` text."""


def build_mana_report(
    deck: Deck,
    game: Game,
    *,
    second: bool = False,
    mulligans: int | None = None,
    target: Fraction | None = None,
    swap_count: int = 3,
    automata: dict[object, Automaton] | None = None,
) -> ManaReport:
    """Return the report. `mulligans` None is the whole usual policy, and `target` None is Karsten's rule."""
    is_large_singleton = game.copy_limit == 1 and deck.size > _MAX_EXACT_SIZE
    max_plans = _SINGLETON_MAX_PLANS if is_large_singleton else MAX_PLANS
    base = ManaBase(
        game,
        deck.main,
        deck.commanders,
        second=second,
        mulligans=mulligans,
        max_plans=max_plans,
        automata=automata,
    )
    if deck.size < game.hand:
        raise UserError(f"A deck of {deck.size} is too small to draw {game.hand} cards.")
    spells: list[tuple[Card, Spell]] = []
    unknown = []
    # A card that is sided out stays in the deck with no copies.
    for card in (*deck.commanders, *(card for card in deck.main if card.copies)):
        faces = list_spells(card, is_commander=card in deck.commanders)
        reachable = [
            s for s in faces or () if game.count_seen_cards(s.cost.curve_turn, second=second) <= deck.size
        ]
        spells += [(card, spell) for spell in reachable]
        if reachable != faces:
            unknown.append(card.name)
    weights: Counter[Spell] = Counter()
    for card, spell in spells:
        weights[base.normalize_spell(spell)] += card.copies
    report_cells = _SINGLETON_REPORT_CELLS if is_large_singleton else _REPORT_CELLS
    max_cells = min(_MAX_COST_CELLS, report_cells // max(1, len(weights)))
    odds = {
        spell: base.compute_odds(spell.cost, traits=spell.traits, max_cells=max_cells) for spell in weights
    }
    rows = [
        SpellOdds(
            spell.name,
            card,
            spell.cost.text,
            spell.cost.curve_turn,
            odds[base.normalize_spell(spell)],
            _list_sources_needed(base, spell, target),
        )
        for card, spell in spells
    ]
    present = [land for land, count in zip(base.lands, base.copies, strict=True) if count]
    swaps, are_swaps_complete = find_best_swaps(base, weights, swap_count)
    return ManaReport(
        land_count=sum(base.copies),
        spells=tuple(sorted(rows, key=lambda row: (row.odds.probability, row.name))),
        colors=_summarize_colors(base, rows, [spell for _, spell in spells]),
        swaps=swaps,
        are_swaps_complete=are_swaps_complete,
        unknown_costs=tuple(unknown),
        unread_lands=tuple(land for land in present if land.unread),
        limited_lands=tuple(land for land in present if land.unused),
    )


def _list_sources_needed(base: ManaBase, spell: Spell, target: Fraction | None) -> dict[str, int | None]:
    cost = spell.cost
    schedule = base.build_schedule(cost.curve_turn)
    target = get_default_target(cost.mana_value) if target is None else target
    return {
        color: count_sources_needed(schedule, sum(base.copies), pip_count, cost.land_count, target)
        for color in COLOR_BITS
        if (pip_count := cost.count_pips(color))
    }


def _summarize_colors(
    base: ManaBase, rows: Sequence[SpellOdds], spells: Sequence[Spell]
) -> tuple[ColorSources, ...]:
    colors = []
    for color in COLOR_BITS:
        pairs = [
            (row.sources_needed[color], spell)
            for row, spell in zip(rows, spells, strict=True)
            if color in row.sources_needed
        ]
        if pairs:
            needed, spell = max(pairs, key=lambda pair: (pair[0] is None, pair[0]))
            context = base.context._replace(spell_traits=spell.traits)
            colors.append(
                ColorSources(
                    color, count_sources(base.lands, base.copies, context)[color], needed, spell.name
                )
            )
    return tuple(colors)
