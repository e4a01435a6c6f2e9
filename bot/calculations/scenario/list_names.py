"""The names that `hand` and `gone` accept in addition to those of a question."""

from bot.calculations.scenario.pool import CardPool
from bot.errors import UserError
from bot.query.symbols import SymbolTable, UnknownNameError
from bot.query.words import build_key, is_same_word, split_words


def is_other_name(text: str) -> bool:
    return is_same_word(text.lower().removesuffix("s").removesuffix(" card"), "other")


def is_nonland_name(text: str) -> bool:
    return any(is_same_word(text, word) for word in ("spell", "nonland"))


def is_list_name(pool: CardPool, symbols: SymbolTable, text: str) -> bool:
    """Return whether `text` is one name in a list of amounts. It may still be ambiguous."""
    if symbols.find_exact(build_key(text)) or pool.facts.find_metadata(text):
        return True
    if is_other_name(text) or is_nonland_name(text):
        return True
    words = split_words(text)
    if attribute := symbols.find_attribute(text):
        # Adjacent attributes intersect, but `forest forest` and `forest elf` are two cards each.
        return len(words) == 1 or (bool(attribute.cards) and len(set(words)) == len(words))
    if text.isdecimal() or (len(words) > 1 and text[0] not in '"[#' and not words[-1].startswith("card")):
        return not text.isdecimal() and bool(symbols.find_matches(text))
    try:
        symbols.find_symbol(text)
    except UserError as error:
        return not isinstance(error, UnknownNameError)
    return True
