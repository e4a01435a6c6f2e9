from itertools import combinations
from random import Random

import pytest

from bot.errors import UserError
from bot.games.mana.cost import ANY_COLOR, COLOR_BITS, GENERIC, RESTRICTED, SNOW, parse_cost, to_mask
from bot.games.mana.deck import read_land
from bot.games.mana.land import ManaContext, build_source
from bot.games.mana.payment import Production, can_pay, list_payments
from tests.games.mana import brute_force
from tests.games.mana.lands import LANDS, make_land
from tests.games.mana.test_against_brute_force import CREATURE, generate_case

W, U, B, R, G, C = COLOR_BITS.values()


@pytest.mark.parametrize(
    ("text", "normalized", "mana_value", "land_count"),
    [
        ("{1}{W}{W}", "{1}{W}{W}", 3, 3),
        ("1ww", "{1}{W}{W}", 3, 3),
        ("10 G", "{10}{G}", 11, 11),
        ("{X}{X}{R}", "{X}{X}{R}", 3, 3),
        ("{1}{B/P}{G/W/P}", "{1}{B/P}{G/W/P}", 3, 1),
        ("{2/W}{2/W}", "{2/W}{2/W}", 4, 4),
        ("{C/W}{S}", "{C/W}{S}", 2, 2),
        ("{0}", "{0}", 0, 0),
    ],
)
def test_parse_cost(text, normalized, mana_value, land_count):
    cost = parse_cost(text)
    assert (cost.text, cost.mana_value, cost.land_count) == (normalized, mana_value, land_count)


@pytest.mark.parametrize(
    "text", ["", "{}", "{W", "Q", "{W/Q}", "1.5", "31", "9" * 5000, "W" * 5000, "{T}", "{²}"]
)
def test_invalid_cost_is_refused(text):
    with pytest.raises(UserError):
        parse_cost(text)


SIGNET = (Production((U, B), (GENERIC,)),)


@pytest.mark.parametrize(
    ("cost", "sources", "expected"),
    [
        ("WU", (W | U, W), True),
        ("WW", (W | U, U), False),
        ("C", (ANY_COLOR,), False),
        ("{S}", (G,), False),
        ("{S}", (G | SNOW,), True),
        ("1", (GENERIC,), True),
        ("W", (GENERIC,), False),
        ("{B/P}", (), True),
        ("{2/W}", (G, G), True),
        ("UB", (SIGNET, SIGNET), False),
        ("UBB", (SIGNET, SIGNET, G), True),
        ("UB", (SIGNET, G | RESTRICTED), False),
        ("2", ((Production((C, C)),),), True),
    ],
)
def test_can_pay(cost, sources, expected):
    assert can_pay(parse_cost(cost), sources) is expected


def test_list_payments_lists_each_multiset_once():
    assert list_payments(parse_cost("1W"), (W, W, G, G)) == ((0, 1), (0, 2))
    assert list_payments(parse_cost("U"), (W, G)) == ()


@pytest.mark.parametrize("seed", range(150))
def test_payment_agrees_with_tapping_in_every_order(seed):
    random = Random(seed)
    deck, cost, costs, turn = generate_case(random, random.choice(list(LANDS)), size=9)
    names = [name for name in deck if name in LANDS and "//" not in name][: turn + 1]
    faces = [read_land(make_land(name, 1)).faces[0] for name in names]
    context = ManaContext(CREATURE, to_mask("WB"))
    sources = tuple(build_source(face, faces, context) for face in faces)
    sides = [LANDS[name][0][2] for name in names]
    brute = brute_force.BruteForce(deck, costs, turn, 7, 0)
    subsets = [set(each) for size in range(len(names) + 1) for each in combinations(range(len(names)), size)]
    paying = [each for each in subsets if brute.is_paid([sides[index] for index in each], sides)]
    assert can_pay(cost, sources) == bool(paying)
    minimal = [each for each in paying if not any(other < each for other in paying)]
    assert {frozenset(sources[index] for index in each) for each in list_payments(cost, sources)} == {
        frozenset(sources[index] for index in each) for each in minimal
    }
