import pytest

from tests.catalog import build_small_catalog


@pytest.fixture(autouse=True)
def save_deck(drawodds, tmp_path):
    build_small_catalog(tmp_path / "data" / "cards")
    drawodds("deck save Deck --list '18 Island, 4 Duress, 38 Naturalize'")


def test_a_plural_edits_the_built_in_tag(drawodds):
    assert drawodds.run_json("deck tag Deck lands duress")["tags"]["land"] == 22
    assert "81.01%" in drawodds("odds --want '2 lands'")
    assert drawodds.run_json("deck tag Deck Lands island --remove")["tags"]["land"] == 4


def test_an_answer_without_effect_is_not_reported_as_a_change(drawodds):
    assert "Nothing changed" in drawodds("deck answer Deck --game magic")
    assert "already give the type" in drawodds.run_failing("deck answer Deck --cards duress --type land")
    assert "already a tag" in drawodds.run_failing("deck question Deck lands '2 island'")


def test_an_overwrite_names_the_broken_question(drawodds):
    drawodds("deck question Deck good dur")
    [note] = drawodds.run_json("deck save Deck --list '60 Island'")["notes"]
    assert note.startswith("The saved question “good” does not work")
