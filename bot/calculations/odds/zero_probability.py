"""The explanation of a probability of 0."""

from bot.engine.bits import list_set_bits
from bot.engine.goal import Zone
from bot.games.setup import GameSetup
from bot.query.question import Question
from bot.query.symbols import count_copies
from bot.query.tree import Count, Join, Node, unwrap_saved
from bot.text_format import format_count, format_list


def describe_zero_probability(deal: GameSetup, question: Question) -> str:
    """Return the most specific reason why `question` has probability 0."""
    if question.has_actions:
        return "This cannot happen: no deal of this deck allows those plays in time."
    reason = _find_reason(deal, question, question.target)
    if reason is None and question.given:
        reason = "no deal meets both the question and its condition"
    if reason is None and question.single:
        reason = "no deal of this deck gives that count"
    return f"This cannot happen: {reason or 'no deal of this deck meets the whole question at once'}."


def _find_reason(deal: GameSetup, question: Question, node: Node) -> str | None:
    node = unwrap_saved(node)
    if isinstance(node, Count):
        return _describe_missing_copies(deal, node) or _describe_exceeded_zone(deal, question, [node])
    if not isinstance(node, Join):
        return None
    reasons = [_find_reason(deal, question, part) for part in node.parts]
    if node.word == "or":
        return f"every alternative fails; for the first, {reasons[0]}" if all(reasons) else None
    counts = [part for part in map(unwrap_saved, node.parts) if isinstance(part, Count)]
    zone_reason = _describe_exceeded_zone(deal, question, counts) if node.word == "+" else None
    return next(filter(None, reasons), zone_reason)


def _describe_missing_copies(deal: GameSetup, count: Count) -> str | None:
    label = format_list((name.label for name in count.names), "or")
    if count.different is None:
        available_count = count_copies(deal.cards, count.cards)
        words = (
            f"{format_count(available_count, 'copy', 'copies')}{'' if label == 'copy' else f' of {label}'}"
        )
    else:
        available_count = sum(
            any(deal.cards[card].copies for card in list_set_bits(name)) for name in count.different
        )
        words = f"{format_count(available_count, 'different name')} of {label}"
    return (
        f"it needs {count.minimum}, and the deck holds {words}" if available_count < count.minimum else None
    )


def _describe_exceeded_zone(deal: GameSetup, question: Question, counts: list[Count]) -> str | None:
    prized = sum(count.minimum for count in counts if count.zone is Zone.PRIZES)
    if prized > (deal.game.prizes or 0):
        return f"it needs {prized} among the {deal.game.prizes} {deal.game.prize_name}"
    seen_counts = [count for count in counts if count.zone is Zone.SEEN]
    required_count = sum(count.minimum for count in seen_counts)
    seen = max((question.clock.get_scope(count).seen or deal.hand for count in seen_counts), default=0)
    return (
        f"it needs {required_count} cards, and you see only {seen}"
        if required_count > seen and not deal.effects
        else None
    )
