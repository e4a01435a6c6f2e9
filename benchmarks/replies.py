"""The real bot on a loopback Discord, from the gateway event to the finished reply with its chart.

Medians in wall-clock time, over sessions of different users with different inputs.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO
from statistics import median
from time import perf_counter

from PIL import Image

from benchmarks import pyplot_peer
from benchmarks.commands import HEAT_MAP, ODDS, Step, format_step_label, iter_session_steps
from benchmarks.figures import Figure, IncorrectResultError, compare_with_peer, report_duration
from benchmarks.inputs import GAMES, BenchmarkInputs
from bot.calculations.dispatch import build_report
from bot.errors import UserError
from bot.models.report import Bars, HeatMap
from bot.models.request import Context, Request
from bot.ui.errors import build_error_embed
from tests.bot_process import run_bot_process
from tests.loopback import Loopback
from tests.loopback_exchange import Exchange

_TIMES_PYPLOT = {ODDS: 2, HEAT_MAP: 4}
_BUTTONS = ("Details", "CSV", "PDF")
_ERROR_COLOUR = build_error_embed(UserError(""), "").to_dict()["color"]


def run_section(inputs: BenchmarkInputs) -> Iterator[Figure]:
    sessions = _SessionRunner(inputs)
    asyncio.run(sessions.run_sessions(5 if inputs.quick else 21))
    for description, exchanges in sessions.exchanges.items():
        step, seconds = sessions.steps[description], median(map(get_answer_seconds, exchanges))
        if pyplot := sessions.pyplot.get(description):
            yield compare_with_peer(description, seconds, "pyplot", median(pyplot), _TIMES_PYPLOT[step.case])
        elif "focused" in step.options:
            yield report_duration(description, seconds, max_seconds=0.01)
        else:
            yield report_duration(
                description,
                seconds,
                max_seconds=0.1 if step.command == "opening" and step.case in GAMES else None,
            )


def get_answer_seconds(exchange: Exchange) -> float:
    """Return the seconds that an answer took, unless it was an error."""
    embeds = (embed for message in exchange.messages for embed in message.get("embeds") or ())
    if exchange.answered_after is None or any(embed.get("color") == _ERROR_COLOUR for embed in embeds):
        raise IncorrectResultError(exchange.text)
    return exchange.answered_after


class _SessionRunner:
    def __init__(self, inputs: BenchmarkInputs) -> None:
        self.inputs = inputs
        self.steps: dict[str, Step] = {}
        self.exchanges: dict[str, list[Exchange]] = defaultdict(list)
        self.pyplot: dict[str, list[float]] = defaultdict(list)

    async def run_sessions(self, count: int) -> None:
        async with Loopback() as discord, run_bot_process(discord, self.inputs.data_dir):
            for user in range(1, count + 1):
                for step in (*iter_session_steps(self.inputs, user), *_iter_extra_steps(user)):
                    await self._run_step(discord, user, step)

    async def _run_step(self, discord: Loopback, user: int, step: Step) -> None:
        exchange = self._record_exchange(
            step, await discord.run_command(step.command, user=user, **step.options)
        )
        if step.case in _TIMES_PYPLOT:
            self.pyplot[format_step_label(step, "/")].append(_time_pyplot(step, exchange))
        if step.case == ODDS:
            for button in _BUTTONS:
                pressed = await discord.press_button(exchange, button, user=user)
                self._record_exchange(step._replace(case=f"{button} button"), await pressed.wait_for_answer())

    def _record_exchange(self, step: Step, exchange: Exchange) -> Exchange:
        self.steps[format_step_label(step, "/")] = step
        self.exchanges[format_step_label(step, "/")].append(exchange)
        return exchange


def _iter_extra_steps(user: int) -> Iterator[Step]:
    deck = {"deck": f"commander {user}"}
    yield Step("deck share", deck)
    yield Step("deck unshare", deck)
    yield Step("odds", {"deck": "co", "focused": "deck"}, "autocomplete of a deck")
    typed = f"{user} lands and {'aeis'[user % 4]}"
    yield Step("odds", deck | {"want": typed, "focused": "want"}, "autocomplete in a question, 100 cards")


def _time_pyplot(step: Step, exchange: Exchange) -> float:
    """Time pyplot on the same chart, straight after the bot, so that both meet the same conditions."""
    chart = build_report(Request(step.command, **step.options), Context()).chart
    if not isinstance(chart, Bars | HeatMap) or len(exchange.files) != 1:
        raise IncorrectResultError(f"The reply has no such chart: {exchange.text}")
    size = Image.open(BytesIO(*exchange.files.values())).size
    start = perf_counter()
    pyplot_peer.render_chart(chart, *size)
    return perf_counter() - start
