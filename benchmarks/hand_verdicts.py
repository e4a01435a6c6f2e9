"""Compare the mana verdict with the rule of 2 to 5 lands, over every first hand of a 24-land deck."""

from collections import Counter
from itertools import combinations_with_replacement
from math import comb, prod

from bot.cards.details import MagicDetails, MagicFace
from bot.decks.deck import Card
from bot.games.mulligan.card_kinds import ASSUMED_CURVE, read_deck_kinds
from bot.games.mulligan.mana_verdict import HandEvaluator
from bot.games.rules import GAMES, KEEPABLE_LANDS
from bot.games.setup import GameSetup

_GAME_COUNT = 200
_LISTED_HAND_COUNT = 8


def print_disagreements(*, second: bool) -> None:
    spells = (
        Card(str(mana), copies, details=MagicDetails("normal", (MagicFace("", f"{{{mana}}}", "Sorcery"),)))
        for mana, copies in ASSUMED_CURVE.items()
    )
    setup = GameSetup(GAMES["magic"], (Card("Plains", 24), *spells), 7, second)
    evaluator = HandEvaluator(setup, read_deck_kinds(setup, ()), game_count=_GAME_COUNT)
    disagreements = []
    for hand in combinations_with_replacement(range(len(setup.cards)), setup.hand):
        counts = Counter(hand)
        if ways := prod(comb(setup.copies[card], count) for card, count in counts.items()):
            gap = evaluator.evaluate_hand([1 << card for card in hand]).gap.mean
            if (gap >= 0) != (counts[0] in KEEPABLE_LANDS):
                disagreements.append((ways / comb(setup.size, setup.hand), counts[0], hand[counts[0] :], gap))
    print(f"{second=}: {sum(row[0] for row in disagreements):.2%} of hands disagree")
    for lands in sorted({row[1] for row in disagreements}):
        print(f"  {lands} lands: {sum(row[0] for row in disagreements if row[1] == lands):.2%}")
    for share, lands, mana_values, gap in sorted(disagreements, reverse=True)[:_LISTED_HAND_COUNT]:
        print(f"  {share:.2%}: {lands} lands and spells of {mana_values}, keeping gains {gap:+.2f}")


if __name__ == "__main__":
    print_disagreements(second=False)
    print_disagreements(second=True)
