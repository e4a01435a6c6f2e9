import json
import logging
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy.exc import StatementError

from bot.config import Settings
from bot.runtime.logs import configure_logs

CARD = "Secret Tech"
TOKEN = "bot-token-value"
PASSWORD = "p%40ssword"


@pytest.fixture
def capture_logs(capsys, tmp_path, monkeypatch):
    """Return a function that calls `write` with logging configured, and returns the log entries."""
    monkeypatch.setattr(logging, "raiseExceptions", True)  # Restored at teardown.
    root = logging.getLogger()
    handlers = root.handlers[:]
    levels = {name: logging.getLogger(name).level for name in ("", "bot", "cogs", "discord.gateway")}

    def capture_logs(write, level="debug"):
        root.handlers.clear()
        url = f"postgresql://odds:{PASSWORD}@127.0.0.1:9/odds"
        configure_logs(Settings(tmp_path, url, TOKEN, log_level=level))
        write()
        return [json.loads(line) for line in capsys.readouterr().err.splitlines()]

    yield capture_logs
    root.handlers[:] = handlers
    for name, level in levels.items():
        logging.getLogger(name).setLevel(level)


def test_an_entry_is_one_json_object_with_its_fields(capture_logs):
    [entry] = capture_logs(
        lambda: logging.getLogger("bot.ui.client").info("shard connected", extra={"shard": 2})
    )
    assert entry.pop("timestamp")
    assert entry == {"event": "shard connected", "shard": 2, "level": "info", "logger": "bot.ui.client"}


def test_the_configured_level_applies(capture_logs):
    assert capture_logs(lambda: logging.getLogger("cogs.help").info("chatter"), level="warning") == []


def test_a_traceback_has_locations_and_codes_but_no_message_or_parameter(capture_logs):
    def raise_and_log_error():
        try:
            try:
                with closing(sqlite3.connect(":memory:")) as database:
                    database.execute(CARD)
            except sqlite3.Error as error:
                raise StatementError(CARD, "INSERT", {"list": CARD}, error) from error
        except StatementError:
            logging.getLogger("bot.ui").exception("failed")

    [entry] = capture_logs(raise_and_log_error)
    for expected_text in (
        "in raise_and_log_error",
        "StatementError",
        "sqlite3.OperationalError",
        "SQLITE_ERROR",
    ):
        assert expected_text in entry["exception"]
    assert "Secret" not in str(entry)


def test_library_records_keep_only_their_format_string_and_numbers(capture_logs):
    def write():
        logging.getLogger("discord.http").warning("%s was limited; retry in %.1f", "/webhooks/1/token", 2.5)
        logging.getLogger("discord.ui.view").error("Ignoring exception in %r", [CARD])
        logging.getLogger("asyncio").error(f"Task exception was never retrieved\nfuture: {CARD}")
        logging.getLogger("discord.gateway").debug(CARD)
        logging.getLogger("sqlalchemy.engine").info(CARD)

    assert [entry["event"] for entry in capture_logs(write)] == [
        "<str> was limited; retry in 2.5",
        "Ignoring exception in '<list>'",
        "Task exception was never retrieved",
    ]


def test_a_logged_secret_is_redacted(capture_logs):
    [entry] = capture_logs(
        lambda: logging.getLogger("bot").error("%s %s", TOKEN, PASSWORD, extra={"as": "p@ssword"})
    )
    assert (entry["event"], entry["as"]) == ("<secret> <secret>", "<secret>")
