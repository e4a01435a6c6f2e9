"""Seeded random decks and goals."""

from bot.decks.deck import Card
from bot.engine.goal import AllOf, AnyOf, AtLeast, Not, Separate


def generate_cards(rng, size, distinct_count, names=()):
    picks = [*range(distinct_count), *(rng.randrange(distinct_count) for _ in range(size - distinct_count))]
    labels = [*names, *(f"card{index}" for index in range(len(names), distinct_count))]
    return tuple(Card(label, picks.count(index)) for index, label in enumerate(labels))


def generate_edge_case_cards(rng, size, distinct_count, names=()):
    """Return cards of which some may have zero copies, and two may be printings of one name."""
    cards = list(generate_cards(rng, size, distinct_count, names))
    if rng.random() < 0.5:
        index = rng.randrange(distinct_count)
        name, copies = cards[index].name, cards[index].copies
        split_copies = rng.randint(0, copies)
        cards[index] = Card(name, copies - split_copies)
        cards.append(Card(name, split_copies))
    return (*cards, *[Card("absent", 0)] * (rng.random() < 0.3))


def group_by_name(goal, cards):
    """Return `goal` with all printings of a name counted once under `different`."""
    if isinstance(goal, Not):
        return Not(group_by_name(goal.part, cards))
    if not isinstance(goal, AtLeast):
        return type(goal)(tuple(group_by_name(part, cards) for part in goal.parts))
    if not goal.names:
        return goal
    card_names = sorted({card.name for index, card in enumerate(cards) if goal.cards >> index & 1})
    names = tuple(sum(1 << i for i, card in enumerate(cards) if card.name == name) for name in card_names)
    return AtLeast(goal.count, sum(names), goal.scope, names)


def generate_goal(rng, cards, scopes, depth=2, *, in_separate=False, negation=True):
    """Return a goal over the card indexes in `cards`."""
    if not depth or rng.random() < 0.15:
        chosen = rng.sample(list(cards), rng.randint(1, min(3, len(cards))))
        names = tuple(1 << card for card in chosen)
        different = len(names) > 1 and rng.random() < 0.35
        count = 2 if different else rng.choice([1, 1, 1, 2, 2, 3])
        return AtLeast(count, sum(names), rng.choice(scopes), names if different else ())
    goal_type = rng.choice([AnyOf, Separate] if in_separate else [AnyOf, Separate, AllOf, *[Not] * negation])
    if goal_type is Not:
        return Not(generate_goal(rng, cards, scopes, depth - 1))
    in_separate = in_separate or goal_type is Separate
    return goal_type(
        tuple(
            generate_goal(rng, cards, scopes, depth - 1, in_separate=in_separate, negation=negation)
            for _ in range(rng.choice([2, 2, 3]))
        )
    )
