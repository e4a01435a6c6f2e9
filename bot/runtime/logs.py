"""Structured logging to standard error, without tokens, passwords or user input."""

import logging
import re
import sys
from urllib.parse import unquote

import structlog
from structlog.typing import EventDict, Processor

from bot.config import Settings
from bot.tracebacks import format_traceback

_APPLICATION_LOGGERS = ("bot", "cogs")


def configure_logs(settings: Settings) -> None:
    """Write one JSON object a line, or aligned text when standard error is a terminal."""
    renderer: Processor = (
        structlog.dev.ConsoleRenderer(colors=False)
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer(default=_redact_value)
    )
    handler = logging.StreamHandler()
    handler.addFilter(_redact_library_arguments)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[
                structlog.stdlib.add_log_level,
                structlog.stdlib.add_logger_name,
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.stdlib.ExtraAdder(),
            ],
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                _redact_exception_messages,
                _build_secret_redactor(_list_secrets(settings)),
                renderer,
            ],
        )
    )
    logging.raiseExceptions = False  # A logging error's report would include the record's arguments.
    # Libraries log whole payloads and queries at DEBUG, so their level is never set that low.
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.getLogger("discord.gateway").setLevel(max(level, logging.INFO))
    for name in _APPLICATION_LOGGERS:
        logging.getLogger(name).setLevel(level)


def _redact_value(value: object) -> object:
    return value if isinstance(value, int | float | None) else f"<{type(value).__name__}>"


def _redact_library_arguments(record: logging.LogRecord) -> bool:
    """Redact the non-numeric arguments of a library's `record`: they may contain signed URLs or cards."""
    if record.name.partition(".")[0] not in _APPLICATION_LOGGERS:
        record.msg = str(record.msg).partition("\n")[0]  # asyncio's next lines quote the exception.
        record.args = tuple(map(_redact_value, record.args or ()))
    return True


def _redact_exception_messages(_logger: object, _method: str, event: EventDict) -> EventDict:
    _, error, _ = event.pop("exc_info", (None, None, None))
    if error:
        event["exception"] = format_traceback(error)
    return event


def _list_secrets(settings: Settings) -> list[str]:
    match = re.search(r"://[^:/]*:(.+)@", settings.database_url)
    password = match[1] if match else ""
    return [secret for secret in (settings.token, password, unquote(password)) if secret]


def _build_secret_redactor(secrets: list[str]) -> Processor:
    """Return a processor that replaces any of `secrets` that was logged accidentally."""

    def redact_secrets(_logger: object, _method: str, event: EventDict) -> EventDict:
        for key, value in event.items():
            if isinstance(value, str):
                for secret in secrets:
                    value = value.replace(secret, "<secret>")
                event[key] = value
        return event

    return redact_secrets
