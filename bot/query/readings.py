"""The other natural readings of a question whose scope is ambiguous, and unambiguous text for each."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from bot.engine.bits import list_set_bits, merge_masks
from bot.engine.goal import Zone
from bot.normalization import normalize_name
from bot.query.deadlines import format_deadline
from bot.query.formatter import format_label
from bot.query.relative_counts import update_relative_count
from bot.query.symbols import DeckLike, Symbol, SymbolKind, SymbolTable, count_copies
from bot.query.tree import (
    IN_OPENING,
    Action,
    Count,
    Join,
    Negation,
    Node,
    Saved,
    can_separate,
    iter_counts,
    rewrite_tree,
)
from bot.query.words import KEYWORDS, iter_singulars, split_words

MAX_READINGS = 4
_Rule = Callable[[Node], Node]


_UNAMBIGUOUS_TEXT = re.compile(
    r"(?:(?!(?:or|nor|priz|unpriz|deck|library|security|if|when|after|assum|provid|suppos|from|off|keep"
    r"|kept|only|with|w\b|stuck|stall|single|both|of\b|lander|hand\b|opener|odds|chance|how|prob|likel|per"
    r"|\w*cast|play|bench|evolv|board|(?:battle)?field|set|ramping|curve"
    r"|\w*drop|(?:an)?other|more|additional|extra"
    r"|grass|fire|water|lightning|electric|psychic|fighting|dark|metal|steel|fairy"
    r"|not|never|miss|whiff|avoid|fail|brick(?:ing|ed)? on|\w+nt\b))\w+\b|[ +()-])*",
    re.IGNORECASE,
)


def can_be_ambiguous(text: str, deck: DeckLike | None) -> bool:
    """Return False if `text` has no token that a second reading needs, so that it need not be parsed."""
    if _UNAMBIGUOUS_TEXT.fullmatch(text) is None:
        return True
    # An attribute or a word of several names has a second reading only if a card name contains it.
    full_names = [normalize_name(card.name) for card in deck.main] if deck and text else []
    names, text = " ".join(full_names), normalize_name(text)
    for name in full_names:
        text = text.replace(name, " ") if " " in name else text
    words = (word for word in split_words(text) if word.isalpha() and word not in KEYWORDS)
    return any(spelling in names for word in words for spelling in (word, *iter_singulars(word)))


def list_readings(tree: Node, symbols: SymbolTable) -> list[Node]:
    """Return `tree` followed by its other readings, at most MAX_READINGS in all."""
    readings = [tree]
    rules: tuple[_Rule, ...] = (
        _extend_amount,
        _bind_or_first,
        _split_comma_list,
        _extend_negation,
        lambda node: _extend_zone(node, symbols),
        lambda node: _extend_action(node, symbols),
        _extract_condition,
        _apply_variants,
        lambda node: rewrite_tree(node, lambda each: _apply_alternatives(each, symbols)),
    )
    for rule in rules:
        for reading in readings[:MAX_READINGS]:
            if isinstance(reading, Join) and reading.word == "given":
                is_applicable = rule is not _extract_condition
                other: Node = Join("given", tuple(map(rule, reading.parts))) if is_applicable else reading
            else:
                other = rule(reading)
            if other not in readings:
                readings.append(other)
    return readings[:MAX_READINGS]


def _list_operands(node: Node, *words: str) -> Sequence[Node]:
    """Return the parts of `node` if it is an unparenthesized Join of one of `words`, else `node` alone."""
    return node.parts if isinstance(node, Join) and node.word in words and not node.is_grouped else (node,)


def _flatten_operators(node: Node) -> tuple[list[Node], list[str]]:
    """Return the operands of `node` in typed order, and the operators between them."""
    if not isinstance(node, Join) or node.is_grouped or node.word == "given":
        return [node], []
    operands: list[Node] = []
    operators: list[str] = []
    for part in node.parts:
        part_operands, part_operators = _flatten_operators(part)
        operators += [node.word] * bool(operands) + part_operators
        operands += part_operands
    return operands, operators


def _build_tree(operands: list[Node], operators: list[str], precedence: Sequence[str]) -> Node:
    """Join `operands` by `operators`, where `precedence` lists the loosest first."""
    if len(operands) == 1:
        return operands[0]
    cuts = [0, *(index + 1 for index, word in enumerate(operators) if word == precedence[0]), len(operands)]
    parts = [
        _build_tree(operands[start:end], operators[start : end - 1], precedence[1:])
        for start, end in pairwise(cuts)
    ]
    if len(parts) == 1:
        return parts[0]
    if precedence[0] == "or":
        return Join("or", tuple(parts))
    return Join("+" if precedence[0] == "+" and all(map(can_separate, parts)) else "and", tuple(parts))


def _is_bare(node: Node) -> bool:
    return isinstance(node, Count) and node.is_bare and not node.is_grouped


def _extend_amount(node: Node) -> Node:
    """Read `2 a or b` as `2 (a or b)`."""
    if isinstance(node, Join) and node.word == "and" and not node.is_grouped:
        return replace(node, parts=tuple(map(_extend_amount, node.parts)))
    operands, operators = _flatten_operators(node)
    merged, kept_operators = operands[:1], []
    for operator, operand in zip(operators, operands[1:], strict=True):
        last = merged[-1]
        if (
            operator == "or"
            and isinstance(last, Count)
            and isinstance(operand, Count)
            and _is_bare(operand)
            and (last.minimum, last.maximum) != (1, None)
            and not (last.is_grouped or last.is_all or last.unprized or operand.unprized or last.is_mulligan)
            and last.different is None
            and last.deadline == operand.deadline
            and last.zone is Zone.SEEN
        ):
            merged[-1] = replace(
                last,
                names=(*last.names, *operand.names),
                cards=merge_masks((last.cards, operand.cards)),
                zone=operand.zone,
                is_hand_trap=last.is_hand_trap and operand.is_hand_trap,
            )
        else:
            merged.append(operand)
            kept_operators.append(operator)
    return node if len(merged) == len(operands) else _build_tree(merged, kept_operators, ("or", "and", "+"))


def _bind_or_first(node: Node) -> Node:
    """Read `a and b or c` as `a and (b or c)`. A list of combos has one reading."""
    if isinstance(node, Join) and node.word == "and" and not node.is_grouped:
        return replace(node, parts=tuple(map(_bind_or_first, node.parts)))
    alternatives = _list_operands(node, "or")
    combos = [part for part in alternatives if len(_list_operands(part, "and", "+")) > 1]
    if len(alternatives) < 2 or not combos:
        return node
    operands, operators = _flatten_operators(node)
    masks = [count.cards for count in iter_counts(node)]
    if len(combos) > 1 and (len(alternatives) > 2 or "+" in operators or len(set(masks)) < len(masks)):
        return node
    return _build_tree(operands, operators, ("and", "+", "or"))


def _split_comma_list(node: Node) -> Node:
    """Read `starter, ash or droll` as `starter and (ash or droll)` if only the first name is a group."""
    if not isinstance(node, Join) or not node.is_comma_list:
        return node
    first, *rest = (count.names[0].kind is SymbolKind.CARD for count in iter_counts(node))
    return node if first or not all(rest) else Join("and", (node.parts[0], Join("or", node.parts[1:], True)))


def _extend_negation(node: Node) -> Node:
    """Read `not a or b` as `not (a or b)`, and `miss a and b` as `not (a and b)`."""
    if not isinstance(node, Join) or node.is_grouped or node.word not in ("and", "or"):
        return node
    for index, part in enumerate(node.parts[:-1]):
        rest = node.parts[index + 1 :]
        if isinstance(part, Negation) and (part.is_verb or node.word == "or") and all(map(_is_bare, rest)):
            negation = Negation(Join(node.word, (part.part, *rest)))
            return Join(node.word, (*node.parts[:index], negation)) if index else negation
    return node


def _extend_zone(node: Node, symbols: SymbolTable) -> Node:
    """Read `a or b prized` as `(a or b) prized`."""
    changes: dict[int, Count] = {}
    source = None
    for operand in reversed(_flatten_operators(node)[0]):
        if not isinstance(operand, Count) or operand.is_grouped:
            source = None
        elif operand.zone is not Zone.SEEN:
            source = operand
        elif (
            source
            and operand.deadline == source.deadline
            and not (source.unprized and (operand.maximum is not None or operand.is_all))
        ):
            count = replace(operand, zone=source.zone, unprized=operand.minimum if source.unprized else 0)
            update_relative_count(count, count_copies(symbols.cards, count.cards))
            changes[id(operand)] = count
        else:
            source = None
    return rewrite_tree(node, lambda each: changes.get(id(each), each)) if changes else node


def _extend_action(node: Node, symbols: SymbolTable) -> Node:
    """Read `cast a and b` as `cast (a and b)`, and `a and b in play` as `(a and b) in play`."""
    operands, changes = _flatten_operators(node)[0], {}
    for action, ordered in ((Action.CAST, operands), (Action.IN_PLAY, operands[::-1])):
        source = None
        for operand in ordered:
            if not isinstance(operand, Count) or operand.is_grouped:
                source = None
            elif operand.action:
                source = operand if operand.action is action else None
            elif source and _can_share_action(operand, source, symbols):
                changes[id(operand)] = replace(operand, action=action)
            else:
                source = None
    if not changes:
        return node
    node = rewrite_tree(node, lambda each: changes.get(id(each), each))
    return rewrite_tree(node, _replace_inseparable_join)


def _replace_inseparable_join(node: Node) -> Node:
    is_invalid = isinstance(node, Join) and node.word == "+" and not all(map(can_separate, node.parts))
    return Join("and", node.parts) if is_invalid and isinstance(node, Join) else node


def _can_share_action(count: Count, source: Count, symbols: SymbolTable) -> bool:
    tags = [symbols.cards[index].tags for index in list_set_bits(count.cards)]
    if source.action is Action.CAST:
        return count.is_bare and count.zone is Zone.SEEN and not any("land" in each for each in tags)
    is_plain = count.zone is Zone.SEEN and count.maximum is None and count.deadline == source.deadline
    return is_plain and all(each & {"pokemon", "basic", "creature"} for each in tags)


def _extract_condition(node: Node) -> Node:
    """Read `3 lands by turn 3 with a 2 lander` as a conditional probability."""
    parts = _list_operands(node, "and")
    conditions = [
        part for part in parts if isinstance(part, Count) and part.is_condition and not part.is_grouped
    ]
    targets = [part for part in parts if not any(part is condition for condition in conditions)]
    deadlines = {count.deadline for part in targets for count in iter_counts(part)}
    if not conditions or deadlines <= {None, IN_OPENING}:
        return node
    conditions = [
        replace(count, variant={"maximum": count.minimum})
        if count.maximum is None and count.minimum > 1
        else count
        for count in conditions
    ]
    return Join(
        "given",
        tuple(each[0] if len(each) == 1 else Join("and", tuple(each)) for each in (targets, conditions)),
    )


def _apply_variants(node: Node) -> Node:
    """Apply the `variant` of each count, unless that gives a maximum to a part of `+` or to `cast`."""
    if isinstance(node, Count):
        has_variant = node.variant and node.action in (None, Action.IN_PLAY)
        return replace(node, **(node.variant or {})) if has_variant else node
    if not isinstance(node, Join):
        return replace(node, part=_apply_variants(node.part))
    parts = tuple(
        variant if can_separate(variant := _apply_variants(part)) or node.word != "+" else part
        for part in node.parts
    )
    return replace(node, parts=parts)


def _apply_alternatives(node: Node, symbols: SymbolTable) -> Node:
    """Read `1 drop` as `1 drop creature`, `grass` as Grass Energy, and `troll` as the card of that name."""
    if not isinstance(node, Count):
        return node
    names = tuple(dict.fromkeys(other for name in node.names for other in name.second_reading or (name,)))
    if names == node.names:
        return node
    cards = merge_masks(name.cards for name in names)
    count = replace(node, names=names, cards=cards, different=node.different and symbols.split_names(cards))
    count.is_hand_trap = count.action is None and all(map(symbols.is_hand_trap, names))
    update_relative_count(count, count_copies(symbols.cards, cards))
    return count


def format_source(
    tree: Node,
    symbols: SymbolTable,
    get_deadline: Callable[[Count], int | None] = lambda count: count.deadline,
) -> str:
    """Return text with one reading that parses to `tree`, with the deadlines that `get_deadline` gives."""
    deadlines = {get_deadline(count) for count in iter_counts(tree)}
    has_one_deadline = len(deadlines) == 1 and not (isinstance(tree, Join) and tree.word == "given")
    common_deadline = deadlines.pop() if has_one_deadline else None

    def format_node(node: Node, parent_word: str = "") -> str:
        if isinstance(node, Saved):
            is_unscoped = all(
                count.zone is Zone.SEEN and count.deadline is None for count in iter_counts(node)
            )
            return f'"{node.name}"' if is_unscoped else f"({format_node(node.part)})"
        if isinstance(node, Negation):
            return f"not ({format_node(node.part)})"
        if isinstance(node, Join):
            parts = [format_node(part, node.word) for part in node.parts]
            if node.word == "or":  # Parentheses keep `not` from extending over the next part.
                parts[1:] = [
                    f"({text})" if isinstance(previous, Negation) and not text.startswith("(") else text
                    for previous, text in zip(node.parts, parts[1:], strict=False)
                ]
            text = f" {node.word} ".join(parts)
            return text if parent_word in ("", "given") else f"({text})"
        deadline = None if has_one_deadline else get_deadline(node)
        text = " ".join(_iter_count_words(node, symbols, deadline))
        has_amount = (node.minimum, node.maximum) != (1, None)
        is_ambiguous = (
            deadline is not None
            or node.zone is not Zone.SEEN
            or node.action
            or (has_amount and parent_word == "or")
        )
        return f"({text})" if is_ambiguous and parent_word not in ("", "given") else text

    text = format_node(tree)
    is_dated = common_deadline is not None and not any(count.is_mulligan for count in iter_counts(tree))
    return f"{text} {format_deadline(common_deadline or IN_OPENING)}" if is_dated else text


def _iter_count_words(count: Count, symbols: SymbolTable, deadline: int | None) -> Iterator[str]:
    if count.is_mulligan:
        yield "mulligan"
        return
    if count.action in (Action.PAY, Action.CAST):
        yield count.action
    if count.is_all:
        yield "all copies of"
    elif count.unprized or count.maximum is None:
        minimum = count.unprized or count.minimum
        if minimum != 1 or count.different is not None or symbols.implied:
            yield f"{minimum}+" if minimum else "at least 0"
    elif count.is_exact:
        yield f"exactly {count.minimum}" if count.minimum else "no"
    else:
        yield f"{count.minimum}-{count.maximum}"
    if count.different is not None:
        yield "different"
    if count.cost or count.is_commander:
        yield count.cost or count.names[0].label
    elif not symbols.implied:
        labels = [_format_name(name, symbols) for name in count.names]
        yield f"({' or '.join(labels)})" if len(labels) > 1 else labels[0]
    if count.action is Action.IN_PLAY:
        yield count.action
    if count.is_on_curve:
        yield "on curve"
    if count.zone is not Zone.SEEN:
        yield "in deck" if count.zone is Zone.DECK else "not prized" if count.unprized else "prized"
    if deadline is not None:
        yield format_deadline(deadline)


def _format_name(name: Symbol, symbols: SymbolTable) -> str:
    is_plain = name.label[0].isalpha() and " other than " not in name.label and not name.second_reading
    return format_label(name, symbols) if is_plain else name.format_bound_name()
