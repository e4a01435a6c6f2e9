"""The operator's settings, from the environment or a `.env` file in the current directory."""

import io
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from dotenv import dotenv_values
from platformdirs import user_data_path

from bot.errors import UserError

_DATABASE_FILE_NAME = "drawodds.db"
_BOOLEANS = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}
_LOG_LEVELS = ("debug", "info", "warning", "error")


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    # `database_url` and `token` contain secrets, so they are excluded from the repr.
    database_url: str = field(repr=False)
    token: str = field(default="", repr=False)
    cards_auto_update: bool = True
    cards_mirror: str = ""
    api_url: str = ""
    gateway_url: str = ""
    health_host: str = "127.0.0.1"
    health_port: int | None = None
    workers: int = 2
    shard_count: int | None = None
    """None uses Discord's recommended count."""
    shards: range | None = None
    """The shards that this process serves; None is all of them."""
    log_level: str = "info"

    @property
    def cards_dir(self) -> Path:
        return self.data_dir / "cards"

    @property
    def default_database_file(self) -> Path:
        return self.data_dir / _DATABASE_FILE_NAME

    @property
    def has_default_database(self) -> bool:
        """Whether `database_url` is the URL of `default_database_file`."""
        return self.database_url == _build_default_database_url(self.data_dir)


def load_settings() -> Settings:
    """Read the settings. The environment overrides `.env`, and an empty value selects the default."""
    raw_values = {**_read_env_file(), **os.environ}
    values = {name: value.strip() for name, value in raw_values.items() if value and value.strip()}
    data_dir = Path(
        values.get("DRAWODDS_DATA_DIR") or user_data_path("drawodds", appauthor=False)
    ).expanduser()
    shard_count = _parse_integer(values, "DRAWODDS_SHARD_COUNT", maximum=65_535)
    return Settings(
        data_dir=data_dir,
        database_url=values.get("DRAWODDS_DATABASE_URL", _build_default_database_url(data_dir)),
        token=values.get("DISCORD_TOKEN", ""),
        cards_auto_update=_parse_boolean(values, "DRAWODDS_CARDS_AUTO_UPDATE", default=True),
        cards_mirror=_parse_url(values, "DRAWODDS_CARDS_MIRROR", "http"),
        api_url=_parse_url(values, "DRAWODDS_API_URL", "http"),
        gateway_url=_parse_url(values, "DRAWODDS_GATEWAY_URL", "ws"),
        health_host=values.get("DRAWODDS_HEALTH_HOST", Settings.health_host),
        health_port=_parse_integer(values, "DRAWODDS_HEALTH_PORT", maximum=65_535),
        workers=_parse_integer(values, "DRAWODDS_WORKERS", maximum=64) or Settings.workers,
        shard_count=shard_count,
        shards=_parse_shards(values.get("DRAWODDS_SHARDS"), shard_count),
        log_level=_parse_log_level(values.get("DRAWODDS_LOG_LEVEL", Settings.log_level).lower()),
    )


def _build_default_database_url(data_dir: Path) -> str:
    return "sqlite+aiosqlite:///" + quote(str(data_dir / _DATABASE_FILE_NAME), safe="/\\: ")


def _read_env_file() -> dict[str, str | None]:
    path = Path(".env")
    if not os.path.exists(path) or path.is_dir():  # noqa: PTH110  Path.exists raises in an unreadable directory.
        return {}
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"Cannot read {path.absolute()}: {error.strerror}.") from None
    except UnicodeDecodeError:
        text = None
    # UTF-16 without a byte order mark decodes as UTF-8, with NUL characters.
    if text is None or "\0" in text:
        raise UserError(f"{path.absolute()} is not UTF-8 text. Save it with the UTF-8 encoding.")
    return dotenv_values(stream=io.StringIO(text))


def _parse_boolean(values: dict[str, str], name: str, *, default: bool) -> bool:
    value = values.get(name, str(default)).lower()
    if value not in _BOOLEANS:
        raise UserError(f"{name} must be true or false, not “{value}”.")
    return _BOOLEANS[value]


def _parse_integer(values: dict[str, str], name: str, *, maximum: int) -> int | None:
    value = values.get(name)
    if value is None:
        return None
    if not re.fullmatch(r"[0-9]{1,9}", value) or not 1 <= int(value) <= maximum:
        raise UserError(f"{name} must be a whole number from 1 to {maximum}, not “{value}”.")
    return int(value)


def _parse_url(values: dict[str, str], name: str, scheme: str) -> str:
    value = values.get(name, "").rstrip("/")
    if value and not value.startswith((f"{scheme}://", f"{scheme}s://")):
        raise UserError(f"{name} must start with {scheme}:// or {scheme}s://.")
    return value


def _parse_shards(value: str | None, shard_count: int | None) -> range | None:
    if value is None:
        return None
    if shard_count is None:
        raise UserError(
            "DRAWODDS_SHARDS needs DRAWODDS_SHARD_COUNT, the number of shards over all processes."
        )
    match = re.fullmatch(r"([0-9]{1,9})(?:\s*-\s*([0-9]{1,9}))?", value)
    shards = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
    if not shards or shards[-1] >= shard_count:
        raise UserError(
            f"DRAWODDS_SHARDS must be one shard or a range within 0-{shard_count - 1}, not “{value}”."
        )
    return shards


def _parse_log_level(value: str) -> str:
    if value not in _LOG_LEVELS:
        raise UserError(f"DRAWODDS_LOG_LEVEL must be one of {', '.join(_LOG_LEVELS)}, not “{value}”.")
    return value
