"""The default axes and query of a table."""

from dataclasses import replace

from bot.calculations.scenario.model import Scenario, build_scenario
from bot.calculations.scenario.options import choose_game
from bot.calculations.scenario.pool import select_deck
from bot.calculations.table.axes import Axis
from bot.games.rules import BasicRule, Game
from bot.models.request import Context, Request
from bot.query.groups import BASIC
from bot.query.symbols import Symbol, SymbolKind, count_copies

_DEFAULT_TAGS = ("starter", BASIC, "land", "monster")


def add_default_axes(request: Request, context: Context) -> tuple[Request, Scenario | None]:
    """Return `request` with axes that suit its game and preserve an explicit moment.

    If the axes depend on the query, the scenario that was parsed to choose them is returned too.
    """
    deck = select_deck(request, context)
    game = choose_game(request, context, deck)
    can_vary_turn = request.turn is None and request.drawn is None
    seat_axis = "going" if can_vary_turn and request.going is None and game.has_asymmetric_draws else None
    if (deck, request.cards, request.copies) == (None, None, None):
        return _add_axes_without_cards(request, game, seat_axis, can_vary_turn=can_vary_turn), None
    if deck and request.want is None:
        tags = {tag for card in deck.main for tag in card.tags}
        if "land" in tags and can_vary_turn:
            return replace(request, want="#land", rows="turn 1-8", columns="want 2-6"), None
        if default_tag := next((tag for tag in _DEFAULT_TAGS if tag in tags), None):
            return replace(request, want=f"#{default_tag}", rows="want 1-4", columns=seat_axis), None
    scenario = build_scenario(request, context).with_implied_query()
    question = scenario.get_query()
    count = question.counts[0]
    if can_vary_turn and count.curve_turn and not question.has_deadlines:
        rows = f"turn {max(1, count.curve_turn - 1)}-{count.curve_turn + 2}"
    elif count.action and not count.cards:
        rows = build_copies_axis(scenario, scenario.symbols.find_symbol("land"), 2)
    elif can_vary_turn and question.uses_moment and not question.has_deadlines and not game.draw_spells:
        rows = "turn 1-4" if scenario.with_moment(turn=1).effects else "turn 1-8"
    else:
        rows = build_copies_axis(scenario, count.names[0], 4)
    return replace(request, rows=rows, columns=seat_axis), scenario


def is_basics_axis(axis: Axis, game: Game) -> bool:
    return game.has_basic_rule and axis.name.lstrip("#").lower() in (BASIC, "basics")


def with_default_query(scenario: Scenario, axes: list[Axis]) -> Scenario:
    """Return `scenario` with a query. With no other card to count, an axis of Basics gives the mulligan rate.

    Pocket has no mulligan, so there it gives the probability of a second Basic.
    """
    has_other_groups = scenario.deck is None and any(card.name != BASIC for card in scenario.pool.cards[:-1])
    if (
        scenario.query_tree is not None
        or has_other_groups
        or any(axis.option == "want" for axis in axes)
        or not any(is_basics_axis(axis, scenario.game) for axis in axes)
    ):
        return scenario.with_implied_query()
    if scenario.game.basic_rule is BasicRule.SWAP:
        return replace(scenario, query_tree=scenario.parse_query(f"2 #{BASIC}").tree)
    tree = scenario.parse_query(f"no #{BASIC} in opening hand").tree
    return replace(scenario.with_any_hand(), query_tree=tree)


def build_copies_axis(scenario: Scenario, name: Symbol, radius: int) -> str:
    """Return the text of an axis over the copies of `name`, plus or minus `radius`."""
    copies = count_copies(scenario.listed_deal.cards, name.cards)
    is_tag = name.kind is SymbolKind.ATTRIBUTE or name in scenario.symbols.by_tag.values()
    axis_name = f"#{name.label}" if is_tag else f'"{name.label}"'
    if scenario.pool.is_anonymous and name.cards == scenario.symbols.implied:
        axis_name = "copies"
    return f"{axis_name} {max(copies - radius, 0)}-{min(copies + radius, scenario.pool.size)}"


def _add_axes_without_cards(
    request: Request, game: Game, seat_axis: str | None, *, can_vary_turn: bool
) -> Request:
    has_basics = game.has_basic_rule
    if has_basics and BASIC in (request.want or "").lower():
        return replace(request, rows="basics 4-20" if game.size > 20 else "basics 1-10")
    if game.draw_spells and seat_axis:
        columns: str | None = seat_axis
    elif can_vary_turn and not has_basics and not game.draw_spells:
        columns = "turn 1-6"
    else:
        columns = "want 1-3" if request.want is None else None
    maximum = min(request.size or game.size, 20 if has_basics else 15)
    return replace(request, rows=f"copies 1-{maximum}", columns=columns)
