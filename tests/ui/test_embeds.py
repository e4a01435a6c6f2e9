from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.models.number_format import format_percent
from bot.models.report import LongNote, Report, Row, Section
from bot.render.text import measure_display_width
from bot.ui.embeds import build_report_embed, has_details
from bot.ui.tables import MAX_LINE_WIDTH, format_narrow_tables
from tests.discord.limits import check_embed

TEXTS = st.builds(
    str.__mul__, st.sampled_from(["a", "*", "`", "😀", "a b ", "\n", " "]), st.sampled_from([0, 1, 40, 3000])
)
ROWS = st.builds(Row, TEXTS, st.lists(TEXTS | st.just(Fraction(1, 3)), max_size=2).map(tuple), st.booleans())


def build_tuple_strategy(strategy, *counts):
    return st.builds(lambda item, count: (item,) * count, strategy, st.sampled_from(counts))


SECTIONS = st.builds(
    Section,
    TEXTS,
    build_tuple_strategy(ROWS, 0, 1, 9),
    build_tuple_strategy(TEXTS, 0, 3),
    build_tuple_strategy(TEXTS, 0, 2),
)


@settings(max_examples=60)
@given(
    st.builds(
        Report,
        TEXTS,
        TEXTS,
        TEXTS,
        build_tuple_strategy(TEXTS, 0, 5),
        build_tuple_strategy(SECTIONS, 0, 1, 30),
    )
)
def test_any_report_fits_an_embed(report):
    embed = build_report_embed(report, overflow_hint="The CSV has it all.").to_dict()
    check_embed(embed)
    assert all(field["value"].count("```") % 2 == 0 for field in embed.get("fields", []))


def test_the_figure_comes_first_and_large():
    embed = build_report_embed(Report(Fraction(667, 1976), "40 cards", notes=("A note",)))
    assert embed.description == "# 33.76%\n**about 1 in 3**\n40 cards\n- A note"
    assert embed.footer.text is None


def test_a_long_section_is_truncated_with_a_note_and_leaves_room_for_the_next():
    long_section = Section(
        "Long", tuple(Row(f"card {n}", (Fraction(n, 999),)) for n in range(999)), ("Card", "Chance")
    )
    report = Report("Verdict", "Reading", sections=(long_section, Section("Short", (Row("last", (3,)),))))
    embed = build_report_embed(report, overflow_hint="The CSV has it all.")
    assert embed.footer.text == "Shortened to fit Discord. The CSV has it all."
    assert (embed.fields[-1].name, embed.fields[-1].value) == ("Short", "**3** last")


def test_a_wide_table_is_split_for_a_phone_and_loses_nothing():
    probabilities = tuple(Fraction(n, 11) for n in range(1, 9))
    name = "Ash Blossom, Joyous Spring"
    section = Section(
        "", (Row(name, probabilities, marked=True),), ("Card", *(f"turn {n}" for n in range(1, 9)))
    )
    tables = [list(table) for table in format_narrow_tables(section)]
    assert all(len(line) <= MAX_LINE_WIDTH for table in tables for line in table)
    words = [word.rstrip("◂") for table in tables for line in table for word in line.split()]
    assert [word for word in words if "%" in word] == [
        format_percent(probability) for probability in probabilities
    ]
    assert all(words.count(word) == len(tables) for word in name.split())


def test_short_labels_stay_beside_their_figures_in_a_split_table():
    section = Section("", (Row("handtrap", (Fraction(1, 3),) * 5),), ("", *"01234"))
    rows = [row.split() for _, row in format_narrow_tables(section)]
    assert rows == [["handtrap", *["33.33%"] * count] for count in (2, 2, 1)]


@pytest.mark.parametrize(
    "name", ["Fable of the Mirror-Breaker // Reflection", "Ash Blossom & Joyous Spring", "灰流うらら" * 2]
)
def test_a_name_is_never_broken_and_no_table_line_is_too_wide(name):
    rows = (Row(f"−1 {name}, +1 Forest", (Fraction(1, 3), Fraction(1, 4))), Row(name, (Fraction(1, 2), None)))
    text = build_report_embed(Report("x", "y", sections=(Section("", rows, ("", "A", "B")),))).description
    assert text.count(name) == 2
    for block in text.split("```")[1::2]:
        assert max(map(measure_display_width, block.splitlines())) <= 28


def test_summary_rows_limit_the_reply_but_not_the_details():
    rows = tuple(Row(f"row{index}", (index,)) for index in range(3))
    sections = Section("", rows, summary_rows=[1]), Section("Hidden", rows, summary_rows=())
    report = Report("x", "y", sections=sections, details=sections[:1])
    summary, details = (str(build_report_embed(report, details=flag).to_dict()) for flag in (False, True))
    assert [word in summary for word in ("row0", "row1", "Hidden", "More under Details")] == [
        False,
        True,
        False,
        True,
    ]
    assert (details.count("row0"), details.count("Hidden")) == (2, 1)


def test_a_long_note_is_abridged_in_the_summary_and_complete_in_details():
    report = Report("Keep", "", notes=(LongNote("First, in full.", "First."), LongNote("Second."), "Third."))
    assert has_details(report)
    assert build_report_embed(report).description.splitlines()[1:] == ["- First.", "- Third."]
    [field] = build_report_embed(report, details=True).fields
    assert (field.name, field.value) == ("Notes", "• First, in full.\n• Second.")
