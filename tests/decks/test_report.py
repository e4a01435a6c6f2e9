import pytest

from bot.calculations.deck_report import build_deck_report


def test_the_report_has_counts_tags_questions_and_cards(read_deck):
    report = build_deck_report(
        read_deck("4 Lightning Bolt #burn\n56 Mountain\n\n2 Duress\nnice deck\n// Question: fast = 2 burn")
    )
    assert (report.reading, report.notes) == ("Magic, 60 cards · 2 side", ())
    assert [section.title for section in report.sections] == [
        "To check",
        "Tags",
        "Saved questions",
        "Main deck (60)",
        "Sideboard (2)",
    ]
    data = report.data
    assert (data["game"], data["extra"], data["commanders"]) == ("magic", {}, [])
    assert (data["main"], data["side"]) == ({"Lightning Bolt": 4, "Mountain": 56}, {"Duress": 2})
    assert (data["tags"]["burn"], data["tags"]["land"], data["tags"]["creature"]) == (4, 56, 0)
    assert data["problems"] == ["Not read as a card: “nice deck”"]


def test_the_report_can_leave_out_the_cards(read_deck):
    report = build_deck_report(read_deck("4 Lightning Bolt #burn\n56 Mountain"), cards=False)
    assert [section.title for section in report.sections] == ["Tags"]
    assert report.data["main"] == {"Lightning Bolt": 4, "Mountain": 56}


def test_built_in_tags_are_not_counted_over_unknown_cards(read_deck):
    data = build_deck_report(read_deck("4 New Card #new\n4 Duress\n52 Mountain")).data
    assert (data["tags"], data["problems"]) == ({"new": 4}, ["Unknown type for 1 card: New Card."])


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("3 Raigeki", "Yu-Gi-Oh! decks have 40 to 60 cards, and this has 3."),
        ("59 Mountain", "Magic decks have at least 60 cards, and this has 59."),
        ("Commander\n1 Krenko, Mob Boss\nShuffled\n97 Mountain", "have 100 cards, and this has 98."),
        ("3 Duress\n57 Swamp\nSideboard\n2 Duress", "than the 4 that Magic allows: Duress (5)."),
        ("60 Swamp\nSideboard\n16 Forest", "may hold 15 cards, and this holds 16."),
        ("4 Bala Ged Recovery\n56 Forest", "includes 4 spells with a land on the back."),
        ("4 Llanowar Elves #land\n56 Forest\n// Exclusive tag: land", "in place of the built-in one: land."),
    ],
)
def test_what_is_illegal_or_surprising_is_noted_and_not_refused(read_deck, text, expected_message):
    (note,) = build_deck_report(read_deck(text)).notes
    assert note.endswith(expected_message)
