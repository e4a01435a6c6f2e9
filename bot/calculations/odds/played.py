"""The Details of a question whose cards are played: what each card adds, and one game."""

from fractions import Fraction

from bot.calculations.odds.parts import limit_optional_work
from bot.calculations.scenario import playing
from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.play_report import iter_margin_notes
from bot.games.play.narration import describe_game
from bot.models.report import Points, Row, Section
from bot.query.question import Question

_LOSSES_BUDGET_SHARE = 0.8
_LOSSES_TIMEOUT_SECONDS = 2.0
_GAME_TIMEOUT_SECONDS = 0.8


def build_play_details(scenario: Scenario, question: Question) -> list[Section]:
    """Return the sections that fit the time left."""
    sections: list[Section] = []
    with limit_optional_work(_GAME_TIMEOUT_SECONDS):
        lines = describe_game(playing.build_play_question(scenario, question))
        sections.insert(0, Section("One game played out", notes=tuple(lines)))
    with limit_optional_work(_LOSSES_TIMEOUT_SECONDS):
        if losses := playing.compute_card_losses(scenario.with_budget_share(_LOSSES_BUDGET_SHARE), question):
            sections.insert(0, _build_losses_section(losses))
    return sections


def _build_losses_section(losses: dict[str, Fraction]) -> Section:
    rows = tuple(Row(name, (Points(losses[name]),)) for name in sorted(losses, key=losses.__getitem__))
    notes = ("Each is with blanks in place of all its copies.", *iter_margin_notes(losses.values()))
    return Section("Points lost without each card", rows, ("Card", "Points"), notes)
