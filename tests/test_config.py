import pytest

from bot.config import load_settings
from bot.errors import UserError
from bot.storage.store import Store


def test_by_default_no_port_is_opened_and_discord_chooses_the_shards():
    settings = load_settings()
    assert (settings.health_host, settings.health_port) == ("127.0.0.1", None)
    assert (settings.shard_count, settings.shards) == (None, None)


def test_the_environment_overrides_the_file(monkeypatch, tmp_path):
    lines = "DISCORD_TOKEN=from-file\r\nDRAWODDS_WORKERS=3\r\nDRAWODDS_HEALTH_PORT=\r\n"
    (tmp_path / ".env").write_bytes(lines.encode("utf-8-sig"))
    monkeypatch.setenv("DRAWODDS_WORKERS", "4")
    settings = load_settings()
    assert (settings.token, settings.workers, settings.health_port) == ("from-file", 4, None)
    assert "from-file" not in repr(settings)


@pytest.mark.parametrize(("value", "expected_shards"), [("0-3", [0, 1, 2, 3]), ("6 - 7", [6, 7]), ("0", [0])])
def test_shard_ranges(monkeypatch, value, expected_shards):
    monkeypatch.setenv("DRAWODDS_SHARD_COUNT", "8")
    monkeypatch.setenv("DRAWODDS_SHARDS", value)
    assert list(load_settings().shards) == expected_shards


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DRAWODDS_SHARDS", "3-1"),
        ("DRAWODDS_SHARDS", "0-8"),
        ("DRAWODDS_SHARDS", "0,2"),
        ("DRAWODDS_SHARD_COUNT", ""),
        ("DRAWODDS_WORKERS", "0"),
        ("DRAWODDS_WORKERS", "two"),
        ("DRAWODDS_HEALTH_PORT", "70000"),
        ("DRAWODDS_LOG_LEVEL", "loud"),
        ("DRAWODDS_CARDS_AUTO_UPDATE", "maybe"),
        ("DRAWODDS_API_URL", "127.0.0.1:9"),
        ("DRAWODDS_GATEWAY_URL", "127.0.0.1:9"),
    ],
)
def test_the_error_names_the_invalid_setting(monkeypatch, name, value):
    monkeypatch.setenv("DRAWODDS_SHARD_COUNT", "8")
    monkeypatch.setenv("DRAWODDS_SHARDS", "0-3")
    monkeypatch.setenv(name, value)
    with pytest.raises(UserError, match=name):
        load_settings()


async def test_special_characters_in_the_data_directory_are_escaped(monkeypatch, tmp_path):
    directory = tmp_path / "odds? 100%41 Pokémon"
    monkeypatch.setenv("DRAWODDS_DATA_DIR", str(directory))
    store = await Store.open(load_settings().database_url)
    await store.close()
    assert (directory / "drawodds.db").is_file()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_an_env_file_in_another_encoding_is_reported(tmp_path, encoding):
    comment = "" if encoding == "utf-16-le" else "# Pokémon\n"
    (tmp_path / ".env").write_text(f"{comment}DISCORD_TOKEN=secret\n", encoding=encoding)
    with pytest.raises(UserError, match=r"\.env is not UTF-8") as caught:
        load_settings()
    assert "secret" not in str(caught.value)


def test_a_virtualenv_named_env_is_ignored(tmp_path):
    (tmp_path / ".env").mkdir()
    assert load_settings().token == ""
