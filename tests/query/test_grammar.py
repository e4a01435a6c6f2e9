from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from bot.engine.goal import AtLeast, CountScope, Not, Zone
from bot.errors import UserError
from bot.query.parser import parse_question
from bot.query.question import READING_LENGTH, check_question
from bot.query.symbols import SymbolTable
from tests.query.decks import BRANDED, ODD, ODD_NAMES, build_question, get_reading, parse_goal


@pytest.mark.parametrize(
    ("text", "equivalent"),
    [
        ("2+ ash", "2 ash"),
        ("At Least 2 Ash.", "2 ash"),
        ("2 or more ash", "2 ash"),
        ("more than 1 ash", "2 ash"),
        ("two copies of ash", "2 ash"),
        ("2x ash", "2 ash"),
        ("a starter", "starter"),
        ("atleast 2 ash", "2 ash"),
        ("1 or 2 ash", "1-2 ash"),
        ("2 spell cards", "2 spell"),
        ("ash & droll && starter", "ash and droll and starter"),
        ("starter but no brick", "starter and no brick"),
        ("no droll & lock", "no droll"),
        ("exactly 1 droll and lock and ash", "exactly 1 droll and ash"),
        ("ash by the 2nd turn", "ash by turn 2"),
        ("ash at turn 2", "ash by turn 2"),
        ("1–2 ash", "1-2 ash"),
        ("1 to 2 ash", "1-2 ash"),
        ("exactly 2 ash", "2-2 ash"),
        ("1 or fewer ash", "at most 1 ash"),
        ("fewer than 2 ash", "at most 1 ash"),
        ("no brick", "exactly 0 brick"),
        ("no brick", "not brick"),
        ("not not brick", "brick"),
        ("ash and droll or brick", "(ash and droll) or brick"),
        ("ash + droll and brick", "(ash + droll) and brick"),
        ("not ash + droll and brick", "(not (ash + droll)) and brick"),
        ("ash or droll given brick or starter", "(ash or droll) given (brick or starter)"),
        ("ash, and droll!", "ash and droll"),
        ("good hand", "starter and no brick"),
        ("good hand and ash", "(starter and no brick) and ash"),
        ("2 line", "line + line"),
        ("exactly 1 stops", "exactly 1 (ash or droll)"),
        ("no line", "not line"),
        ("ash in my opening hand", "ash in opening"),
        ("ash by T2", "ash by turn 2"),
        ("ash and droll in deck", "ash and (droll in deck)"),
        ("(ash or droll) in deck", "ash in deck or droll in deck"),
    ],
)
def test_equivalent_texts_parse_to_one_goal(text, equivalent):
    assert parse_goal(text) == parse_goal(equivalent)


def test_counts_become_thresholds():
    hand = CountScope(Zone.SEEN, 5)
    assert parse_goal("2 (ash or droll)") == (AtLeast(2, 0b101, hand), None)
    assert parse_goal("at most 1 ash") == (Not(AtLeast(2, 0b1, hand)), None)
    assert parse_goal("2 different handtraps") == (AtLeast(2, 0b111, hand, (1, 2, 4)), None)


@pytest.mark.parametrize(
    ("text", "options", "seen_counts"),
    [
        ("ash and droll by turn 3", {}, [7, 7]),
        ("ash by turn 2 and droll or brick by turn 3", {}, [6, 7, 7]),
        ("ash by turn 3 and droll", {}, [7, 7]),
        ("ash by turn 3 and droll", {"turn": 2}, [7, 6]),
        ("ash by turn 3 and droll", {"going": "second"}, [8, 0]),
        ("ash by turn 3 and brick", {"going": "second"}, [8, 6]),
        ("ash by turn 3 and droll", {"drawn": 9}, [7, 9]),
        ("ash by turn 3 and (droll or brick)", {}, [7, 7, 7]),
        ("ash and (droll by turn 3) and brick", {}, [5, 7, 5]),
        ("(ash or droll by turn 2) and brick by turn 3", {}, [6, 6, 7]),
        ("(ash or droll) and brick by turn 3", {}, [7, 7, 7]),
        ("good hand by turn 2", {}, [6, 6]),
        ("ash by turn 3 given droll", {}, [7, 5]),
        ("ash given droll by turn 3", {}, [5, 7]),
        ("ash in opening and droll by turn 2 and brick", {"extra": 2, "turn": 3}, [0, 8, 9]),
        ("ash in deck and droll by turn 3", {}, [7, 7]),
    ],
)
def test_deadline_propagation(text, options, seen_counts):
    question = build_question(text, **options).want
    assert [question.clock.get_scope(count).seen for count in question.counts] == seen_counts


def test_reading_shows_every_deadline():
    assert get_reading("2 different handtraps in opening and starter", going="second") == (
        "at least 2 different handtrap (8 in 3 names) in opening and at least 1 starter (9) by turn 1"
    )
    assert get_reading("good hand") == "good hand [at least 1 starter (9) and no brick (2)]"


def test_a_long_question_is_condensed():
    reading = get_reading(" or ".join(["ash + 2 starter"] * 150))
    assert len(reading) <= READING_LENGTH
    assert reading.startswith("(Ash Blossom & Joyous Spring + 2+ starter) or ")
    assert reading.endswith(" more")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "missing at the start"),
        ("ash and", "missing after “ash and”"),
        ("2", "missing after"),
        ("(ash", "never closed"),
        ("ash)", "has no"),
        ("(ash) droll", "I expected"),
        ("at least ash", "needs a number"),
        ("3-1 ash", "backwards"),
        ("0+ brick", "exactly 0"),
        ("9" * 500 + " ash", "too large"),
        ("different handtraps", "needs a number"),
        ("ash + exactly 1 handtrap", "“at least” counts"),
        ("handtrap + (droll and brick)", "“at least” counts"),
        ("ash + not brick", "cannot be inside"),
        ("2 (ash and droll)", "joined by “or”"),
        ("ash by turn 0", "Turns start at 1"),
        ("ash by turn 1 by turn 2", "two deadlines"),
        ("ash prized in deck", "both prized"),
        ("ash given droll given brick", "once"),
        ("(ash given droll) and brick", "once"),
        ("ash or " * 600 + "ash", "limit is 4,000"),
        ("(" * 31 + "ash" + ")" * 31, "nested more than 30"),
        ("1000 (1000 line)", "over 4,000 parts"),
    ],
)
def test_invalid_question_error_names_the_cause(text, message):
    with pytest.raises(UserError, match=message):
        parse_goal(text)


def test_question_at_the_limits_is_accepted():
    assert (
        parse_goal("(" * 30 + "ash" + ")" * 30)
        == parse_goal("ash".ljust(4000))
        == parse_goal("not " * 998 + "ash")
    )


def test_cyclic_and_exponential_saved_questions_are_rejected():
    deck = replace(BRANDED, questions={"q1": "ash and q2", "q2": "q1"})
    with pytest.raises(UserError, match="q1 → q2 → q1"):
        parse_goal("q1", deck)
    doubling = {f"q{number}": f"q{number + 1} and q{number + 1}" for number in range(25)} | {"q25": "ash"}
    with pytest.raises(UserError, match="over 4,000 parts"):
        parse_goal("q0", replace(BRANDED, questions=doubling))


def test_a_question_is_checked_before_it_is_saved():
    assert check_question("new", "good hand by turn 2", BRANDED) is None
    with pytest.raises(UserError, match="cannot use itself"):
        check_question("line", "line or ash", BRANDED)
    with pytest.raises(UserError, match="Did you mean"):
        check_question("new", "startr", BRANDED)


def test_random_text_parses_or_raises_user_error():
    random = Random(1)
    tokens = [
        "and",
        "or",
        "+",
        "not",
        "(",
        ")",
        "given",
        "2",
        "0",
        "-",
        "no",
        "exactly",
        "at least",
        "different",
    ]
    tokens += ["by turn 2", "in opening", "in deck", "prized", '"', "#", ",", "a", "of", "by", "²", "\0", "ß"]
    tokens += ["n", "fish", "nidoran", *ODD_NAMES[:8]] * 2
    readings = []
    symbols = SymbolTable(ODD.main, ODD)
    for index in range(900):
        text = random.choice((" ", "")).join(random.choices(tokens, k=random.randint(1, 6)))
        with suppress(UserError):
            if index % 60:  # Only a sample of the invalid texts goes through the search for corrections.
                parse_question(text, symbols)
            readings.append(get_reading(text, ODD))
    assert len(readings) > 50
    assert all(readings)
