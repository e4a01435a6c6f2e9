from pathlib import Path

import pytest

from tests.catalog import build_small_catalog
from tests.databases import postgres_url  # noqa: F401

BURN = "20 Mountain\n4 Lightning Bolt\n2 Brand New Land\n"


@pytest.fixture(autouse=True)
def save_deck(drawodds, tmp_path):
    build_small_catalog(tmp_path / "data" / "cards")
    Path("burn.txt").write_text(BURN)
    return drawodds.run_json("deck save Burn --file burn.txt --game magic")


def list_deck_names(drawodds):
    return [deck["name"] for deck in drawodds.run_json("deck list")["decks"]]


def test_show_gives_the_same_for_a_file_and_its_saved_deck(drawodds):
    saved, file = drawodds.run_json("deck show burn"), drawodds.run_json("deck show burn.txt --game magic")
    assert saved["main"] == {"Mountain": 20, "Lightning Bolt": 4, "Brand New Land": 2}
    for key in ("game", "main", "side", "extra", "commanders", "tags", "problems"):
        assert saved[key] == file[key]


def test_an_open_question_blocks_only_dependent_calculations(drawodds):
    assert "Brand New Land" in drawodds.run_json("deck show Burn")["problems"][0]
    drawodds("odds --deck Burn --want bolt")
    assert "drawodds deck answer Burn" in drawodds.run_failing("odds --deck Burn --want land")
    answered = drawodds.run_json("deck answer Burn --cards 'brand new' --type land")
    assert (answered["problems"], answered["tags"]["land"]) == ([], 22)
    drawodds("odds --deck Burn --want land")


def test_operands_are_positional_or_named(drawodds):
    assert drawodds.run_json("deck tag Burn red 'bolt, mountain'")["tags"]["red"] == 24
    assert drawodds.run_json("deck tag --cards mountain --deck Burn --tag red --remove")["tags"]["red"] == 4
    assert drawodds.run_json("deck question Burn --want '2 red' hot")["questions"] == {"hot": "2 red"}
    assert drawodds.run_json("deck question --deck Burn --name hot --remove")["questions"] == {}
    assert "red" not in drawodds.run_json("deck tag Burn red --remove")["tags"]
    assert drawodds.run_json("deck rename Burn --name '-1/-1 counters'") == {"name": "-1/-1 counters"}
    assert drawodds.run_json("deck rename '-1/-1 counters' 'Deck: two'") == {"name": "Deck: two"}
    assert drawodds("deck rename -- 'deck: two' --three") == "Renamed deck: two to --three\n"


def test_overwrite_delete_and_undo(drawodds):
    assert "drawodds deck undo" in drawodds("deck save burn --list '9 Mountain'")
    drawodds("deck delete BURN")
    assert list_deck_names(drawodds) == []
    assert drawodds.run_json("deck undo")["main"] == {"Mountain": 9}
    first = drawodds.run_json("deck undo burn")
    assert first["main"]["Mountain"] == 20
    assert drawodds.run_json(f"deck undo {first['undo']}")["main"] == {"Mountain": 9}


def test_undo_reverts_and_names_the_latest_change(drawodds):
    for name in ("バーン", "パーン", "パーン"):
        drawodds(f"deck save {name} --list '9 Mountain'")
    step_id = drawodds.run_json("deck tag バーン red mountain")["undo"]
    assert drawodds.run_json("deck undo --list")["steps"][0]["id"] == step_id
    output = " ".join(drawodds("deck undo").split())
    assert "Undid the change to the tag “red” of バーン" in output
    assert "Undo the overwrite of パーン" in output
    deleted = drawodds.run_json("deck undo バーン")
    assert set(list_deck_names(drawodds)) == {"Burn", "パーン"}
    assert drawodds.run_json(f"deck undo {deleted['undo']}")["name"] == "バーン"


def test_an_export_round_trips_with_its_tags(drawodds):
    drawodds("deck tag Burn red bolt")
    drawodds("deck export Burn --file out.txt")
    assert (
        Path("out.txt").read_text()
        == drawodds("deck export Burn")
        == drawodds.run_json("deck export Burn")["list"]
    )
    assert drawodds.run_json("deck show out.txt")["tags"]["red"] == 4


def test_tags_are_suggested(drawodds):
    drawodds("deck save Hand --list '3 Effect Veiler, 1 Raigeki'")
    assert drawodds.run_json("deck tag Hand") == {"suggestions": {"handtrap": ["Effect Veiler"]}}


@pytest.mark.parametrize(
    ("line", "expected_text"),
    [
        ("deck save Burn", "--file --list"),
        ("deck save --file burn.txt", "NAME is missing"),
        ("deck save My Deck --file burn.txt", "Put quotes"),
        ("deck save Burn --file burn.txt --list x", "not allowed with"),
        ("deck save Burn --file missing.txt", "Cannot read missing.txt"),
        ("deck save Burn --file .", "Cannot read ."),
        ("deck save Burn --file big.txt", "256 KB"),
        ("deck save name:Burn --file burn.txt", "--name Burn"),
        ("deck show Burm", "Did you mean “Burn”"),
        ("deck show Burn --game yugioh", "--game is for a file"),
        ("deck delete Burn --force", "no option --force"),
        ("deck tag Burn red", "drawodds deck tag --deck Branded --tag handtrap --cards 'ash, imperm'"),
        ("deck tag Burn red bolt --remove --only", "not allowed with"),
        ("cards import missing", "missing"),
        ("deck question Burn q", "either"),
        ("deck answer Burn --cards bolt", "go together"),
        ("deck undo Missing", "nothing to undo"),
        ("deck share Burn", "Discord server"),
        ("deck export Burn --file data/drawodds.db", "database itself"),
        ("privacy erase", "--yes"),
        ("db restore burn.txt", "not a Draw Odds backup"),
        ("db backup data/drawodds.db", "itself"),
        ("db backup nowhere/backup.db", "Cannot write"),
        ("db copy", "into itself"),
    ],
)
def test_a_user_error_changes_nothing(drawodds, line, expected_text):
    Path("big.txt").write_text("1 Mountain\n" * 30_000)
    before = drawodds("privacy export")
    assert expected_text in drawodds.run_failing(line)
    assert drawodds("privacy export") == before


def test_escape_sequences_in_names_are_removed(drawodds):
    output = drawodds("deck save 'a\x1b[2Jb' --file burn.txt") + drawodds.run_failing("deck show '\x1b[2Jx'")
    assert "\x1b" not in output + drawodds("deck list")


def test_privacy_erases_one_user(drawodds):
    assert drawodds.run_json("privacy erase --user 1234 --yes")["decks"] == 0
    assert drawodds.run_json("privacy erase --yes")["decks"] == 1
    assert not any(drawodds.run_json("privacy").values())


def test_a_dated_backup_restores_over_a_corrupt_database(drawodds):
    backup = drawodds.run_json("db backup")["backup"]
    Path("data/drawodds.db").write_text("damaged" * 100)
    assert "restore a backup" in drawodds.run_failing("odds --deck Burn --want bolt")
    drawodds(f"db restore {backup}")
    assert list_deck_names(drawodds) == ["Burn"]


def test_copying_to_postgresql(drawodds, postgres_url, monkeypatch):  # noqa: F811
    before = drawodds("odds --want bolt")
    monkeypatch.setenv("DRAWODDS_DATABASE_URL", postgres_url)
    assert list_deck_names(drawodds) == []
    assert drawodds.run_json("db copy") == {"decks": 1}
    assert drawodds("odds --want bolt") == before
