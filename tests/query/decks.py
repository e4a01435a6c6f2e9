"""Fixture decks whose card names contain keywords and symbols, and helpers that parse questions."""

from bot.calculations.scenario.model import build_scenario
from bot.decks.deck import Card, Deck
from bot.models.request import Context, Request

ODD_NAMES = (
    "Ash Blossom & Joyous Spring",
    "Light and Darkness Dragon",
    "Nibiru, the Primal Being",
    'Maxx "C"',
    "7 Colored Fish",
    "+2 Mace",
    "Pokégear 3.0",
    "Maliss <P> White Rabbit",
    "Backup @Ignister",
    "Jinzo #7",
    "Fire // Ice",
    "N",
    "Live☆Twin Ki-sikil",
    "Nidoran♀",
    "Nidoran♂",
    "Boss's Orders (Ghetsis)",
    "Called by the Grave",
    "No Mercy",
    "Not of This World",
    "One for One",
    '"A" Cell Breeding Device',
    "Hey, Trunade!",
    "Left in Deck",
)
ODD = Deck("Odd", "yugioh", tuple(Card(name, 2) for name in ODD_NAMES))


def make_card(name, copies, *tags, **attributes):
    return Card(name, copies, frozenset(tags), **attributes)


BRANDED = Deck(
    "Branded",
    "yugioh",
    (
        make_card("Ash Blossom & Joyous Spring", 3, "monster", "handtrap"),
        make_card("Infinite Impermanence", 3, "trap", "handtrap"),
        make_card("Droll & Lock Bird", 2, "monster", "handtrap"),
        make_card("Branded Fusion", 3, "spell", "starter"),
        make_card("Branded Opening", 3, "spell", "starter"),
        make_card("Aluber the Jester of Despia", 3, "monster", "starter"),
        make_card("Kashtira Fenrir", 3, "monster"),
        make_card("Fallen of Albaz", 2, "monster", "brick"),
        make_card("Filler Golem", 18, "monster"),
    ),
    side=(make_card("Evenly Matched", 3, "trap"),),
    own_tags=frozenset({"handtrap", "starter", "brick", "breaker"}),
    questions={
        "good hand": "starter and no brick",
        "line": "fusion or aluber + albaz",
        "stops": "ash or droll",
    },
)


def build_question(want, deck=BRANDED, **options):
    return build_scenario(Request("odds", want=want, deck=deck.name, **options), Context(deck))


def parse_goal(want, deck=BRANDED, **options):
    question = build_question(want, deck, **options).want
    return question.goal, question.given


def get_reading(want, deck=BRANDED, **options):
    scenario = build_question(want, deck, **options)
    return scenario.want.format_reading(scenario.deal.cards)
