import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.ui.markdown import escape_markdown, format_code_block, measure_length, truncate_utf16

MARKUP = ["*", "_", "~~", "`", "```", "\\", "[a](b)", "<@1>", "# ", "> ", "- ", "1. ", "\n", "a", " ", "😀"]
TEXTS = st.lists(st.sampled_from([*MARKUP, "https://a.example"]), max_size=12).map("".join)


@given(TEXTS)
def test_a_markdown_parser_finds_only_the_text(text):
    text = "\n".join(filter(None, (line.strip() for line in text.splitlines()))) + "a"
    blocks = MarkdownIt("commonmark").enable("strikethrough").parse(escape_markdown(text))
    assert [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"]
    assert {part.type for part in blocks[1].children} <= {"text", "softbreak"}
    assert "".join(part.content or "\n" for part in blocks[1].children) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@everyone", "@\u200beveryone"),
        ("<@&12>", "\\<@&12>"),
        ("||spoiler||", "\\|\\|spoiler\\|\\|"),
        ("-# small", "\\-# small"),
        ("https://a.example", "https\\://a.example"),
        ("discord.gg/a", "discord\u200b.gg/a"),
        (":fire:", "\\:fire:"),
        (
            "Yu-Gi-Oh!, 40 cards: Jinzo #7, Backup @Ignister",
            "Yu-Gi-Oh!, 40 cards: Jinzo #7, Backup @Ignister",
        ),
    ],
)
def test_discords_own_markup_is_escaped(text, expected):
    assert escape_markdown(text) == expected


@given(TEXTS, st.integers(10, 30))
def test_truncated_text_fits_and_leaves_no_dangling_backslash(text, limit):
    assert measure_length(truncate_utf16(text, limit)) <= limit
    assert measure_length(format_code_block(text, limit)) <= limit
    escaped = escape_markdown(text, limit)
    assert measure_length(escaped) <= limit
    assert not escaped.replace("\\\\", "").endswith("\\…")


@given(TEXTS)
def test_text_cannot_leave_a_code_block(text):
    assert format_code_block(text).count("```") == 2
