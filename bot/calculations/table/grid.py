"""The cells of a table: the same question over a range of decks and moments."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from bot.calculations.scenario.model import Scenario, build_scenario
from bot.calculations.scenario.options import check_options, choose_game
from bot.calculations.scenario.pool import select_deck
from bot.calculations.table.axes import MOMENTS, Axis, parse_axes
from bot.calculations.table.defaults import add_default_axes, is_basics_axis, with_default_query
from bot.calculations.table.unused_axes import (
    build_synonym_error,
    build_unused_axis_error,
    check_unknown_axis,
    find_intended_option,
    has_distinguishable_decks,
    has_distinguishable_moments,
)
from bot.cards.metadata import is_same_family
from bot.decks.deck import Deck
from bot.engine.bits import merge_masks
from bot.engine.cpu_limit import check_cpu_limit, limit_cpu_time
from bot.errors import Example, InvalidDealError, UserError, WorkLimitError
from bot.games.setup import GameSetup
from bot.models.request import Context, Request
from bot.query.groups import BASIC, OTHER, format_groups, parse_groups
from bot.query.question import Question
from bot.query.symbols import SymbolTable
from bot.query.words import build_key

Cell = tuple[int | str, ...]
"""A value of each axis."""
MAX_PLAYED_CELLS = 12
_BUDGET_SHARE = 1.5
_PLAY_TIMEOUT_SECONDS = 4.3
_PARAMETERS = ("rows", "columns")


@dataclass(frozen=True, slots=True)
class Grid:
    axes: list[Axis]
    cells: list[list[Fraction | None]]
    scenario: Scenario
    question: Question
    deal: GameSetup
    """A representative deal, for the text that applies to every cell."""
    draws_only_cells: list[list[Fraction | None]] | None
    """None unless `cells` are with cards played."""
    is_too_large_to_play: bool

    @property
    def fixed_land_total(self) -> bool:
        return _has_fixed_land_total(self.scenario, self.axes)


def fill_grid(request: Request, context: Context) -> Grid:
    scenario, axes = _parse_table(request, context)
    question = scenario.get_query()
    scenario.require_played_cards()
    for parameter, axis in zip(_PARAMETERS, axes, strict=False):
        check_unknown_axis(parameter, axis, scenario)
    axes = [_bind_axis(axis, scenario, question) for axis in axes]
    _check_axes(axes, question)
    if not request.rows and len(axes) > 1 and _is_redundant_default(scenario, axes, axes[1]):
        if axes[1].option in MOMENTS:
            scenario = scenario.with_moment(**{axes[1].option: None})
        scenario = replace(scenario, request=replace(scenario.request, columns=None))
        axes, question = axes[:1], scenario.get_query()
    for parameter, axis in zip(_PARAMETERS, axes if request.rows else (), strict=False):
        if not _can_affect_query(scenario, axes, axis):
            raise build_unused_axis_error(parameter, axis, scenario)
    # Cells that differ only in their deck share one evaluator.
    batches: dict[Cell, list[Cell]] = defaultdict(list)
    for cell in product(*(axis.values for axis in axes)):
        batches[
            tuple(value for axis, value in zip(axes, cell, strict=True) if not _is_deck_axis(axis))
        ].append(cell)
    if is_too_large := _is_too_large_to_play(scenario, axes):
        draws_only = scenario.with_effects(False)
        # An axis over a card that is only played would be constant by draws alone.
        is_too_large = all(_can_affect_query(draws_only, axes, axis) for axis in axes if axis.cards)
        scenario = draws_only if is_too_large else scenario
    batch_share = _BUDGET_SHARE / len(batches)
    # Counting comes first, since a simulation can stop early and counting cannot.
    draws_only = scenario.with_effects(False).with_budget_share(batch_share / 2)
    results = draws_only_results = _compute_cells(draws_only, axes, batches.values())
    if scenario.effects:
        try:
            with limit_cpu_time(_PLAY_TIMEOUT_SECONDS):
                results = _compute_cells(scenario.with_budget_share(batch_share), axes, batches.values())
        except WorkLimitError:
            if scenario.effects_option:
                raise
            scenario, is_too_large = draws_only, True
    valid_cell = next((cell for cell, probability in results.items() if probability is not None), None)
    if valid_cell is None:
        scenario.compute_probability(question)  # This usually raises the precise reason.
        raise InvalidDealError(
            "No deck in that table can be dealt. Check its ranges against the deck's size."
        )
    columns = [(value,) for value in axes[1].values] if len(axes) > 1 else [()]
    cells = [[results.get((row, *column)) for column in columns] for row in axes[0].values]
    draws_only_cells = None
    if scenario.effects:
        draws_only_cells = [
            [draws_only_results.get((row, *column)) for column in columns] for row in axes[0].values
        ]
    return Grid(
        axes,
        cells,
        scenario,
        question,
        scenario.listed_deal.with_copies(_adjust_cell_copies(scenario, axes, valid_cell) or ()),
        draws_only_cells,
        is_too_large,
    )


def _is_too_large_to_play(scenario: Scenario, axes: list[Axis]) -> bool:
    """Return whether cards would be played by default only, in more than MAX_PLAYED_CELLS cells."""
    is_large = prod(len(axis.values) for axis in axes) > MAX_PLAYED_CELLS
    return is_large and scenario.effects_option is None and scenario.effects


def _compute_cells(
    scenario: Scenario, axes: list[Axis], batches: Iterable[list[Cell]]
) -> dict[Cell, Fraction | None]:
    results: dict[Cell, Fraction | None] = {}
    for batch in batches:
        with suppress(InvalidDealError):
            results |= _compute_batch(scenario, axes, batch)
    return results


def _parse_table(request: Request, context: Context) -> tuple[Scenario, list[Axis]]:
    """Return the axes, and the scenario of which every cell is a variant along those axes."""
    check_options(request)
    deck = select_deck(request, context)
    if context.last_deck and deck and deck.game and not is_same_family(deck.game, request.game or deck.game):
        # The axes can describe the cards by themselves, so a last deck of another game is no obstacle.
        context, deck = replace(context, deck=None, last_deck=False), None
    scenario = None
    if not request.rows:
        if request.columns:
            raise UserError("columns needs rows too.", Example(rows="copies 1-12", columns="turn 1-6"))
        request, scenario = add_default_axes(request, context)
    axes = parse_axes(request)
    _check_synonyms(request, deck, axes)
    options = {axis.option: axis for axis in axes}
    # Whether size and drawn need the default game is decided once, by the smallest size and largest drawn.
    extremes: dict[str, Any] = {
        name: pick(options[name].values) for name, pick in (("size", min), ("drawn", max)) if name in options
    }
    initial_options: dict[str, Any] = {
        name: options[name].values[0] for name in (*MOMENTS, "size") if name in options
    }
    if "mulligans" in options:
        initial_options["mulligans"] = 1
    game = choose_game(replace(request, **initial_options | extremes), context, deck)
    groups = [axis for axis in axes if axis.is_group]
    if deck is None:
        initial_options |= _build_typed_options(request, options, groups)
    counted = [axis for axis in groups if "want" in options or not is_basics_axis(axis, game)]
    if counted and request.want is None and request.copies is None and "copies" not in initial_options:
        initial_options["want"] = counted[0].name
    request = replace(request, game=game.key or None, **initial_options)
    if scenario is None:
        return with_default_query(build_scenario(request, replace(context, usual_game=None)), axes), axes
    return replace(_apply_moment_values(scenario, initial_options), request=request), axes


def _check_synonyms(request: Request, deck: Deck | None, axes: list[Axis]) -> None:
    """Raise a UserError for an axis such as "hand size", which would be parsed as a new group of cards."""
    for parameter, axis in zip(_PARAMETERS, axes, strict=False):
        if axis.is_group and (option := find_intended_option(axis.name)):
            cards = deck.main if deck else parse_groups(request.cards) if request.cards else ()
            is_in_want = not cards and f" {build_key(axis.name)} " in f" {build_key(request.want or '')} "
            if not is_in_want and not SymbolTable(cards, deck).find_exact(build_key(axis.name)):
                raise build_synonym_error(parameter, axis, option)


def _build_typed_options(request: Request, options: dict[str, Axis], groups: list[Axis]) -> dict[str, Any]:
    """Return the options that add the varied cards to a typed deck."""
    initial_options: dict[str, Any] = {}
    if request.cards is None and "copies" in options:
        initial_options["copies"] = options["copies"].values[0]
    elif request.cards is None and request.copies is None and groups:
        initial_options["cards"] = ", ".join(f"{axis.values[0]} {axis.name.lstrip('#')}" for axis in groups)
    elif request.cards and "size" in options:
        # A size axis changes the copies of `other`.
        initial_options["cards"] = format_groups(
            group for group in parse_groups(request.cards) if group.name != OTHER
        )
    cards = initial_options.get("cards", request.cards)
    if "basics" in options and not (cards and any(group.name == BASIC for group in parse_groups(cards))):
        initial_options["basics"] = options["basics"].values[-1]
    return initial_options


def _bind_axis(axis: Axis, scenario: Scenario, question: Question) -> Axis:
    if axis.is_group:
        group = scenario.symbols.find_cards(axis.name)
        if not group.cards:
            raise UserError(f"No card in the deck is tagged {group.label}, so there is nothing to vary.")
        if group.cards >> scenario.pool.other & 1:
            raise UserError(
                "“other” is whatever the deck has room for. Vary size instead.", Example(rows="size 40-45")
            )
        return replace(axis, name=group.label, cards=group.cards)
    if axis.name == "basics":
        if not scenario.game.has_basic_rule:
            raise UserError(
                f"basics counts Basic Pokémon, and this is {scenario.game.title}.", Example(game="pokemon")
            )
        return replace(axis, cards=scenario.symbols.find_cards(f"#{BASIC}").cards)
    if axis.name == "copies":
        is_one_spell = len(question.counts) == 1 and question.counts[0].cards
        if not (scenario.pool.is_anonymous or question.single or is_one_spell):
            raise UserError(
                "Copies of what? Name the group, card or tag to vary.", Example(rows="starter 9-15")
            )
        return replace(axis, cards=scenario.symbols.implied or question.counts[0].cards)
    return axis


def _check_axes(axes: list[Axis], question: Question) -> None:
    if len({axis.cards or axis.name for axis in axes}) < len(axes):
        raise UserError(
            "rows and columns vary the same thing.", Example(rows="copies 1-12", columns="turn 1-6")
        )
    options, count = {axis.option for axis in axes}, question.single
    if "want" in options and (
        count is None or (count.minimum and count.maximum not in (None, count.minimum))
    ):
        raise UserError(
            "A want axis changes the number in a question with one count, and no range.",
            Example(want="lands", rows="want 1-5"),
        )


def _is_redundant_default(scenario: Scenario, axes: list[Axis], axis: Axis) -> bool:
    # Hand traps use the same cards in both seats, which only an explicit `going` axis should show.
    only_hand_traps = all(count.is_undated_hand_trap for count in scenario.get_query().counts)
    if axis.option == "going" and scenario.game.draw_spells and only_hand_traps:
        return True
    return not _can_affect_query(scenario, axes, axis)


def _can_affect_query(scenario: Scenario, axes: list[Axis], axis: Axis) -> bool:
    if axis.option in ("turn", "drawn"):
        return _apply_moment_values(scenario, {axis.option: axis.values[0]}).get_query().uses_moment
    if axis.option in ("going", "extra"):
        return has_distinguishable_moments(scenario, axis)
    if not axis.cards:
        return True
    # A single value is compared with the adjacent values.
    values = axis.values if len(axis.values) > 1 else range(max(axis.numbers[0] - 1, 0), axis.numbers[0] + 2)
    index = axes.index(axis)
    other_values = [
        other.values if _is_deck_axis(other) else other.values[:1] for other in axes if other is not axis
    ]
    has_constant_line = False
    for others in product(*other_values):
        decks = [
            _build_cell_deck(scenario, axes, (*others[:index], value, *others[index:])) for value in values
        ]
        if sum(deck is not None for deck in decks) > 1:
            if has_distinguishable_decks(scenario, decks):
                return True
            has_constant_line = True
    return not has_constant_line


def _has_fixed_land_total(scenario: Scenario, axes: list[Axis]) -> bool:
    """Return False if two axes together give the count of every land, which determines the total."""
    groups = [axis.cards for axis in axes if axis.cards]
    return bool(
        scenario.adjuster.lands & ~merge_masks(groups)
    ) or not scenario.adjuster.needs_land_compensation(groups)


def _is_deck_axis(axis: Axis) -> bool:
    return axis.option not in (*MOMENTS, "want")


def _build_cell_deck(scenario: Scenario, axes: list[Axis], cell: Cell) -> tuple[int, ...] | None:
    check_cpu_limit()
    return _adjust_cell_copies(scenario, axes, cell)


def _adjust_cell_copies(scenario: Scenario, axes: list[Axis], cell: Cell) -> tuple[int, ...] | None:
    """Like `_build_cell_deck`, but usable after a simulation has run to the CPU limit."""
    pairs = list(zip(axes, cell, strict=True))
    size = next((int(value) for axis, value in pairs if axis.option == "size"), None)
    return scenario.adjust_copies(
        {axis.cards: int(value) for axis, value in pairs if axis.cards},
        size,
        fixed_land_total=_has_fixed_land_total(scenario, axes),
    )


def _compute_batch(scenario: Scenario, axes: list[Axis], batch: list[Cell]) -> dict[Cell, Fraction | None]:
    """Return the probability of each cell in `batch`. The cells differ only in their copy counts."""
    values: dict[str, Any] = {axis.option: value for axis, value in zip(axes, batch[0], strict=True)}
    variant = _apply_moment_values(scenario, values)
    question = variant.get_query().with_number(values["want"]) if "want" in values else variant.get_query()
    decks = {cell: deck for cell in batch if (deck := _build_cell_deck(variant, axes, cell))}
    probabilities = variant.compute_probabilities(question, decks.values())
    return dict(zip(decks, probabilities, strict=True))


def _apply_moment_values(scenario: Scenario, values: dict[str, Any]) -> Scenario:
    """Return the variant with those of `values` whose option is in MOMENTS."""
    changes = {option: value for option, value in values.items() if option in MOMENTS}
    if "mulligans" in changes:
        scenario = scenario.with_mulligans(changes.pop("mulligans"))
    return scenario.with_moment(**changes) if changes else scenario
