from bot.query.complete import complete_question
from tests.query.decks import BRANDED, ODD, ODD_NAMES, get_reading


def test_empty_text_suggests_questions_then_tags_then_cards():
    suggestions = complete_question("", BRANDED)
    assert suggestions.index("good hand") < suggestions.index("starter") < suggestions.index("Branded Fusion")


def test_only_the_last_name_is_completed():
    assert complete_question("starter and 2 imp", BRANDED) == [
        "starter and 2 imp",
        "starter and 2 Infinite Impermanence",
    ]
    assert "(ash+handtrap" in complete_question("(ash+HAND", BRANDED)
    assert "2 different starter" in complete_question("2 different ", BRANDED)


def test_name_with_a_keyword_is_completed():
    assert "Light and Darkness Dragon" in complete_question("light and dar", ODD)


def test_every_suggestion_resolves_to_its_card():
    for name in ODD_NAMES:
        assert f"n or {name}" in complete_question(f"n or {name[:4]}", ODD)
        assert get_reading(f"n or {name}", ODD).endswith(f"{name} (2)")


def test_suggestions_are_within_discord_limits():
    suggestions = complete_question("ash or " * 12, BRANDED)
    assert 1 < len(suggestions) <= 25
    assert max(map(len, suggestions)) <= 100
    assert complete_question("ash or " * 20, BRANDED) == complete_question("ash", None) == []
