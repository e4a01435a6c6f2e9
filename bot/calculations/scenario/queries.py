"""The syntax trees of a scenario: the keep rule, the implied query, and rebinding to changed cards."""

from dataclasses import replace

from bot.calculations.scenario.pool import CardPool
from bot.engine.bits import merge_masks
from bot.engine.goal import Zone
from bot.errors import Example, UserError
from bot.query.corrections import parse_with_corrections
from bot.query.groups import BASIC
from bot.query.parser import parse_question
from bot.query.relative_counts import update_relative_count
from bot.query.source import SourceText
from bot.query.symbols import Symbol, SymbolKind, SymbolTable, count_copies
from bot.query.tree import IN_OPENING, Count, Join, Node, iter_counts, rewrite_tree, unwrap_saved
from bot.query.words import build_key
from bot.text_format import format_list


def parse_keep_rule(text: str, symbols: SymbolTable) -> Node:
    """Return the tree of the option `keep`, with every count dated to the opening hand."""
    tree = parse_with_corrections(
        SourceText.from_option("keep", text), symbols, lambda each: parse_question(each, symbols)
    )
    if any(count.deadline or count.action or count.zone is not Zone.SEEN for count in iter_counts(tree)):
        raise UserError("keep can only look at the opening hand.", Example(keep="2-5 lands"))
    if any(count.is_all for count in iter_counts(tree)):
        raise UserError("keep needs a number in place of “all” or “both”.", Example(keep="2 ramp"))
    root = unwrap_saved(tree)
    if isinstance(root, Join) and root.word == "given":
        raise UserError("keep cannot use “given”.", Example(keep="2-5 lands and ramp"))
    return rewrite_tree(
        tree, lambda node: replace(node, deadline=IN_OPENING) if isinstance(node, Count) else node
    )


def mark_mulligan(tree: Node) -> Node:
    """Return `tree`, marked as Pokémon's mulligan if all of it is `no basics` in the opening hand."""
    if not isinstance(tree, Count) or [name.label.lower() for name in tree.names] != [BASIC]:
        return tree
    is_mulligan = tree.maximum == 0 and tree.zone is Zone.SEEN and tree.deadline in (None, IN_OPENING, -7)
    return replace(tree, is_mulligan=True, deadline=IN_OPENING) if is_mulligan else tree


def infer_query_text(pool: CardPool) -> str:
    """Return the name of the only typed group in `pool`, or raise a UserError that asks for `want`."""
    cards = pool.cards[:-1]
    groups = [card for card in cards if card.name != BASIC] or cards
    if pool.deck is None and len(groups) == 1:
        return groups[0].name
    if not cards:
        raise UserError(
            "Say what to count, with copies, cards or a saved deck.", Example(copies=3, game="yugioh")
        )
    saved_names = list(pool.deck.questions) if pool.deck else []
    hint = f" Its saved questions are {format_list(saved_names)}." if saved_names else ""
    raise UserError(f"Say what you want to draw.{hint}", Example(want=next(iter(saved_names), cards[0].name)))


def rebind_tree(tree: Node, symbols: SymbolTable) -> Node:
    """Return `tree` with its card sets taken from `symbols`, which must define every name in it."""

    def rebind_symbol(symbol: Symbol) -> Symbol:
        if symbol.kind is SymbolKind.ATTRIBUTE:
            return symbols.find_bound(f"#{symbol.label}")
        index = symbols.by_name if symbol.kind is SymbolKind.CARD else symbols.by_tag
        return symbols.require_countable(index[build_key(symbol.label)])

    def rebind_node(node: Node) -> Node:
        if not isinstance(node, Count) or node.cost or node.is_commander:
            return node
        names = tuple(map(rebind_symbol, node.names))
        cards = merge_masks(name.cards for name in names)
        if node.different is None:
            count = replace(node, names=names, cards=cards)
            if count.is_all or count.unprized:
                update_relative_count(count, count_copies(symbols.cards, cards))
            return count
        if cards & symbols.unnamed:
            raise UserError(
                "“different” counts card names, and that change adds cards that have none. "
                "List each name as its own group, with a tag in common."
            )
        return replace(node, names=names, cards=cards, different=symbols.split_names(cards))

    return rewrite_tree(tree, rebind_node)
