"""Formats a parsed question as text, so that the user can check its interpretation."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.engine.bits import list_set_bits
from bot.engine.goal import Zone
from bot.query.deadlines import DeadlineResolver
from bot.query.symbols import CardLike, Symbol, SymbolKind, SymbolTable, count_copies
from bot.query.tree import Action, Count, Join, Negation, Node, Saved, iter_counts
from bot.query.words import build_key
from bot.text_format import format_count, truncate_text


@dataclass(frozen=True, slots=True)
class QueryFormatter:
    cards: Sequence[CardLike]
    clock: DeadlineResolver
    dated: bool
    """Show each count's deadline. Otherwise all have the default, which the rules line shows."""
    implied: int = 0
    varied: int = 0
    """The mask of cards whose copies vary between results, and are omitted."""
    brief: bool = False
    """Omit `at least`, the copies and the expansions of saved questions."""
    any_number: Count | None = None
    """A count whose number varies between results."""
    symbols: SymbolTable | None = None
    """If set, a label that would resolve to another symbol is disambiguated."""

    def format_node(self, node: Node, parent_operator: str = "") -> str:
        if isinstance(node, Count):
            return self._format_count(node)
        if isinstance(node, Saved):
            return self._format_saved(node)
        if isinstance(node, Negation):
            return f"not ({self.format_node(node.part)})"
        parts = [self.format_node(part, node.word) for part in node.parts]
        text = f" {node.word} ".join(parts)
        return f"({text})" if parent_operator not in ("", "given") else text

    def format_truncated(self, node: Node, length: int) -> str:
        """Return as many whole parts of `node` as fit in `length`, and the number omitted."""
        text = self.format_node(node)
        if len(text) <= length:
            return text
        if not isinstance(node, Join):
            return truncate_text(text, length)
        if node.word == "given":
            return " given ".join(self.format_truncated(part, length // 2) for part in node.parts)
        included: list[str] = []
        for part in node.parts:
            text = self.format_node(part, node.word)
            if included and sum(len(words) + 5 for words in included) + len(text) > length - 20:
                break
            included.append(truncate_text(text, length - 20))
        if omitted_count := len(node.parts) - len(included):
            included.append(f"… {omitted_count} more")
        return f" {node.word} ".join(included)

    def _format_saved(self, node: Saved) -> str:
        if not self.brief:
            return f"{node.name} [{self.format_node(node.part)}]"
        deadlines = dict.fromkeys(self.clock.format_deadline(count) for count in iter_counts(node))
        return f"{node.name} {', '.join(deadlines)}" if self.dated else node.name

    def _format_count(self, count: Count) -> str:
        if count.is_mulligan:
            return "a mulligan" if self.brief else "a mulligan (no Basic in the first 7)"
        if count.action is Action.PAY:
            return f"mana {count.cost} {self.clock.format_deadline(count)}"
        if count.action is Action.CAST:
            subject = count.names[0].label if count.is_commander else self.format_subject(count)
            return f"cast {subject} {self.clock.format_deadline(count)}"
        if count.unprized:
            amount = "" if self.brief and count.unprized == 1 else f"at least {count.unprized} "
            return f"{amount}{self.format_subject(count)} not prized"
        words = [
            self._format_amount(count),
            "different" if count.different is not None else "",
            self.format_subject(count),
            count.action or "",
        ]
        if self.dated or count.zone is not Zone.SEEN:
            words.append(self.clock.format_deadline(count))
        return " ".join(filter(None, words))

    def _format_amount(self, count: Count) -> str:
        if count is self.any_number:
            return "at least n" if count.maximum is None else "exactly n" if count.is_exact else "at most n"
        if count.is_all:
            return "all" if count.cards == self.implied else "every copy of"
        if count.maximum is None:
            if not self.brief or count.cards == self.implied:
                return f"at least {count.minimum}"
            return "" if count.minimum == 1 and count.different is None else f"{count.minimum}+"
        if not count.maximum:
            return "none" if count.cards == self.implied != 0 else "no"
        if count.minimum == count.maximum:
            return f"exactly {count.maximum}"
        return f"{count.minimum}-{count.maximum}" if count.minimum else f"at most {count.maximum}"

    def format_subject(self, count: Count) -> str:
        """Return the names in `count`, with their copies in parentheses."""
        copies = count_copies(self.cards, count.cards)
        if count.cards == self.implied != 0:
            is_varied = self.varied & count.cards
            return "of the copies" if is_varied else f"of {format_count(copies, 'copy', 'copies')}"
        label = " or ".join(format_label(name, self.symbols) for name in count.names)
        label = f"({label})" if len(count.names) > 1 else label
        if self.brief or self.varied & count.cards:
            return label
        if count.different is not None:
            names = sum(
                any(self.cards[index].copies for index in list_set_bits(name)) for name in count.different
            )
            return f"{label} ({copies} in {format_count(names, 'name')})"
        if any(name.kind is SymbolKind.BUILT_IN and name.label == "land" for name in count.names):
            cards = (self.cards[index] for index in list_set_bits(count.cards))
            if back_face_copies := sum(card.copies for card in cards if card.land_on_back):
                front_copies = copies - back_face_copies
                return f"{label} ({copies}, or {front_copies} without spells with a land on the back)"
        return f"{label} ({copies})"


def format_label(name: Symbol, symbols: SymbolTable | None) -> str:
    """Return the label of `name`, in quotes or after `#` if a card and a tag of `symbols` share it."""
    key = build_key(name.label)
    if symbols is None or key not in symbols.by_name or key not in symbols.by_tag:
        return name.label
    if symbols.names[key].cards == name.cards:
        return name.label
    return f'"{name.label}"' if name.kind is SymbolKind.CARD else f"#{name.label}"
