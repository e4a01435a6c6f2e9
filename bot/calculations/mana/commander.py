"""The section of /mana on casting the commander by turn, with the deck's ramp played."""

from dataclasses import replace
from fractions import Fraction

from bot import limits
from bot.calculations.odds.parts import limit_optional_work
from bot.calculations.scenario.model import build_scenario
from bot.calculations.scenario.play_report import build_play_data
from bot.decks.deck import Deck
from bot.games.rules import KEEPABLE_LANDS, Game
from bot.models.number_format import format_margin
from bot.models.report import LongNote, NextQuestion, Ranking, Report, Row, Section
from bot.models.request import Context, Request

_TURN_OFFSETS = (-1, 0, 1)
_MAX_CHART_ROWS = 3
_BUDGET_SHARE = 0.45
_TIMEOUT_SECONDS = 2.5
_REPORT_TIMEOUT_SECONDS = 0.8 * limits.WORK_SECONDS


def add_commander_turns(report: Report, request: Request, deck: Deck, game: Game, elapsed: float) -> Report:
    """Return `report` with the turns around the commander's mana value, if its cost is known.

    `elapsed` is the CPU time that `report` took. On a slow machine the section is left out.
    """
    if not deck.commanders:
        return report
    mulligans = game.default_mulligans if request.mulligans is None else request.mulligans
    keep = f"{KEEPABLE_LANDS[0]}-{KEEPABLE_LANDS[-1]} lands" if mulligans else None
    table = Request(
        "table",
        "cast commander",
        deck=deck.name,
        game=game.key,
        going=request.going,
        mulligans=mulligans,
        keep=keep,
    )
    with limit_optional_work(min(_TIMEOUT_SECONDS, _REPORT_TIMEOUT_SECONDS - elapsed)):
        scenario = build_scenario(table, Context(deck)).with_budget_share(_BUDGET_SHARE / len(_TURN_OFFSETS))
        curve_turn = min(count.curve_turn or 1 for count in scenario.get_query().counts)
        turns = [curve_turn + offset for offset in _TURN_OFFSETS if curve_turn + offset > 0]
        table = replace(table, deck=request.deck or deck.name, rows=f"turn {turns[0]}-{turns[-1]}")
        report = replace(
            report, next_questions=(*report.next_questions, NextQuestion("Commander by turn", table))
        )
        results: dict[str, Fraction] = {}
        for turn in turns:
            variant = scenario.with_moment(turn=turn)
            results[str(turn)] = variant.compute_probability(variant.get_query())
        rows = tuple(Row(f"by turn {turn}", (probability,)) for turn, probability in results.items())
        margin = max(map(format_margin, results.values()))
        clauses = (f"keeping {keep}" if keep else "", f"within{margin} points" if margin else "")
        note = ", ".join(filter(None, ("rocks, mana creatures and land searches played", *clauses)))
        title = "Either commander, with ramp" if len(deck.commanders) > 1 else "Commander, with ramp"
        data = {"by_turn": results, **build_play_data(scenario, results.values())}
        return replace(
            report,
            notes=(*report.notes, LongNote(f"{title}: {note}.")),
            sections=(*report.sections, Section(title, rows)),
            chart=_truncate_chart(report.chart) if isinstance(report.chart, Ranking) else report.chart,
            data={**report.data, "commander": data},
        )
    return report


def _truncate_chart(chart: Ranking) -> Ranking:
    """Return the first rows of `chart`, so that the reply with the commander's section fits a phone."""
    series = (replace(each, probabilities=each.probabilities[:_MAX_CHART_ROWS]) for each in chart.series)
    return replace(chart, labels=chart.labels[:_MAX_CHART_ROWS], series=tuple(series))
