"""The probabilities of two sides, on the same shuffles where cards are played."""

from collections.abc import Sequence
from fractions import Fraction

from bot.calculations.scenario.model import Scenario
from bot.engine.bits import list_set_bits
from bot.query.question import Question
from bot.query.tree import Count, Join, Node, unwrap_saved

_BUDGET_SHARE = 1.6


def compute_side_probabilities(
    first: Scenario, second: Scenario, question_count: int
) -> tuple[Fraction, Fraction]:
    """Return the probability of each side's query. `question_count` such calls share the work limit."""
    share = _BUDGET_SHARE / question_count
    if first.effects and (deck := _translate_deck(first, second)):
        from bot.calculations.scenario import playing  # Deferred, since the play engine is slow to load.

        if pair := playing.compute_pair(first.with_budget_share(share), first.get_query(), deck):
            return pair
    before, after = (side.with_budget_share(share / 2) for side in (first, second))
    return before.compute_probability(before.get_query()), after.compute_probability(after.get_query())


def compute_variant_probabilities(
    baseline: Scenario, variants: Sequence[Scenario], call_count: int
) -> list[tuple[Fraction, Fraction]]:
    """Return `compute_side_probabilities` for each of `variants`, in one simulation where possible."""
    decks = [_translate_deck(baseline, variant) for variant in variants] if baseline.effects else []
    if len(decks) > 1 and all(decks):
        shared = baseline.with_budget_share(_BUDGET_SHARE / call_count / 3)
        before = shared.compute_probability(baseline.get_query())
        shared = baseline.with_budget_share(2 * shared.budget_share)
        results = shared.compute_probabilities(baseline.get_query(), filter(None, decks), before)
        if None not in results:
            return [(before, after) for after in results if after is not None]
    return [compute_side_probabilities(baseline, variant, call_count * len(variants)) for variant in variants]


def _translate_deck(first: Scenario, second: Scenario) -> list[int] | None:
    """Return the deck of `second` as copies of the cards of `first`, or None if the questions differ."""
    indexes = {(card.name, card.details, card.starts): index for index, card in enumerate(first.pool.cards)}
    copies, targets = [0] * len(first.pool.cards), {}
    for source, card in enumerate(second.deal.cards):
        if card.copies:
            if (target := indexes.get((card.name, card.details, card.starts))) is None:
                return None
            copies[target] += card.copies
            targets[source] = target
    used = {target: target for target in targets.values()}
    dealt_names = {card.name for card in second.deal.cards if card.copies}
    rules = [
        (
            [card.name for card in side.commanders],
            _translate_cards(side.deal.starters, mapping),
            {
                name: (effect.source.text, [_translate_cards(cards, mapping) for cards in effect.card_sets])
                for name, effect in side.user_effects.items()
                if name in dealt_names
            },
            [_build_signature(each.tree, each, mapping) for each in (side.want, side.keep) if each],
        )
        for side, mapping in ((first, used), (second, targets))
    ]
    return copies if rules[0] == rules[1] else None


def _translate_cards(cards: int, targets: dict[int, int]) -> set[int]:
    return {targets[index] for index in list_set_bits(cards) if index in targets}


def _build_signature(node: Node, question: Question, targets: dict[int, int]) -> object:
    """Return a value that is equal for nodes that mean the same over the cards in `targets`."""
    node = unwrap_saved(node)
    if isinstance(node, Count):
        amount = (
            node.minimum,
            node.maximum,
            node.different is None,
            node.action,
            node.cost,
            node.is_commander and node.names[0].label,
        )
        return amount, question.clock.get_scope(node), _translate_cards(node.cards, targets)
    if isinstance(node, Join):
        return node.word, [_build_signature(part, question, targets) for part in node.parts]
    return [_build_signature(node.part, question, targets)]
