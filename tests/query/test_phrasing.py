"""Questions in players' words."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from bot.calculations.scenario.readings import require_one_reading
from bot.decks.deck import Deck
from bot.errors import AmbiguousNameError, UserError
from bot.models.request import Context, Request
from bot.query import phrases
from bot.query.parser import parse_question
from bot.query.question import check_question
from bot.query.symbols import SymbolTable
from tests.calculations.helpers import get_probability, run_command, run_odds, run_table
from tests.query.attribute_decks import CINDER, DUEL, TEMPO, make_magic_card
from tests.query.decks import BRANDED, build_question, get_reading, make_card

MAGIC = Deck(
    "Elves",
    "magic",
    (
        make_card("Forest", 24, "land"),
        make_card("Elf Scout", 4, "creature", "ramp"),
        make_card("Bird, Winged Guide", 4, "creature", "ramp"),
        make_card("Opening Ceremony", 4, "sorcery", "draw"),
        make_card("Golem", 24, "creature"),
    ),
)
POKEMON = Deck(
    "Birds",
    "pokemon",
    (
        make_card("Pidgey", 2, "pokemon", "basic"),
        make_card("Duskull", 8, "pokemon", "basic"),
        make_card("Rare Candy", 4, "trainer", "item"),
        make_card("Boss", 3, "trainer", "supporter"),
        make_card("Fire", 43, "energy"),
    ),
)
BIRDS = Deck(
    "Penguins",
    "yugioh",
    tuple(
        make_card(name, 8) for name in ("Penguin Scout", "Nopenguin", "Silk Cloak", "Cloaked Imp", "Golem")
    ),
)
CURVE = Deck("Curve", "magic", (*TEMPO.main, make_magic_card("Quick Spark", 4, "Instant", 1, "U")))


def add_generic_cost(card):
    details = card.details
    face = replace(details.faces[0], mana_cost=f"{{{details.mana_value}}}")
    return card if "land" in card.tags else replace(card, details=replace(details, faces=(face,)))


COSTS = Deck("Costs", "magic", tuple(map(add_generic_cost, TEMPO.main)))
CASES = {
    "Branded": """
        what are the odds I open ash? = ash
        how often do i see a starter w/ no bricks = starter and no brick
        chance of opening 2 handtraps = 2 handtrap
        don't draw ash or imperm = no ash and no imperm
        neither ash nor imperm = no ash and no imperm
        no ash or imperm = no ash and no imperm
        no ash, droll or imperm = no (ash or droll or imperm)
        no ash or no imperm = (no ash) or (no imperm)
        whiff on starters = no starter
        not a single starter = no starter
        0 bricks = no brick
        ash, droll = ash and droll
        ash, droll or imperm = ash or droll or imperm
        starter and ash/imperm = starter and (ash or imperm)
        one of ash, droll, imperm = ash or droll or imperm
        both ash and imperm = ash and imperm
        starter and either ash or imperm = starter and (ash or imperm)
        ash x2 = 2 ash
        double ash = 2 ash
        a playset of ash = 3 ash
        all 3 ash = 3 ash
        between 1 and 2 handtraps = 1-2 handtrap
        2 starters or fewer = at most 2 starter
        >=2 handtraps = 2 handtrap
        <3 handtraps = at most 2 handtrap
        only 1 starter = exactly 1 starter
        starter no brick = starter and no brick
        starter without brick = starter and no brick
        1 starter 2 handtraps = starter and 2 handtrap
        starter + 2 hts + no bricks = starter + 2 handtrap and no brick
        starter plus a handtrap = starter + handtrap
        starter and another starter = 2 starter
        2 unique handtraps = 2 different handtrap
        ash in my first 6 cards = ash by turn 2
        droll & lock t2 = droll by turn 2
        starter by turn 2 if no starter in opening = starter by turn 2 given no starter in opening
        good hand t2 = good hand by turn 2
        all monsters = no spell and no trap
        inf imp or kash fenrir = imperm or fenrir
        fallen albaz = albaz
        albaz not in my hand = no albaz
        ash and droll both not in hand = no ash and no droll
        a starter with ash backup = starter and ash
        exactly 1 or 2 starters = 1-2 starter
        a handtrap other than ash = imperm or droll
        a handtrap that isn't ash or droll = imperm
        a handtrap other than ash or fusion = imperm or droll or fusion
        2 monsters except handtraps = 2 (aluber or fenrir or albaz or filler)
        ash if i already have a starter = ash given starter
        I'd like at least 2 starters please = 2 starter
        stuck with two or more bricks = 2 brick
        both branded = fusion and branded opening
        all three handtraps = ash and imperm and droll
        one of each handtrap = ash and imperm and droll
        both bricks = 2 albaz
        no ash or a branded = no (ash or fusion or branded opening)
        any trap or branded = imperm or fusion or branded opening
        triple ash lol = 3 ash
        ash by t3 if its not in my opener = ash by turn 3 given no ash in opening
        ash and no actual starters first hand = ash and no starter
        2 different handtrap types = 2 different handtrap
        ash and either branded = ash and (fusion or branded opening)
        one of the branded = fusion or branded opening
        ash and 2 other handtraps = ash + 2 handtrap
        ash with any other monster = ash + monster
        starter + at least 2 more monsters = starter + 2 monster
        2 of the same handtrap = (2 ash) or (2 imperm) or (2 droll)
        kashtira fenrir filler golem or ash = fenrir or filler or ash
        if no starter in opening, odds i draw one by t2 = starter by turn 2 given no starter in opening
        if no ash in opening, odds i draw it by t2 = ash by turn 2 given no ash in opening
    """,
    "Elves": """
        t1 elf t2 bird = elf by turn 1 and bird by turn 2
        elf t1, bird t2 = elf by turn 1 and bird by turn 2
        turn 2 elf and bird = elf and bird by turn 2
        3 lands by my third turn = 3 lands by turn 3
        miss my third land drop = at most 2 lands by turn 3
        hit my first 3 land drops = land by turn 1 and 2 lands by turn 2 and 3 lands by turn 3
        a 2 lander = exactly 2 lands
        2-4 land hand = 2-4 lands
        2, 3 or 4 lands in my starting hand = 2-4 lands
        stuck on 2 lands by turn 4 = at most 2 lands by turn 4
        all lands = 7 lands
        draw 3 lands = 3 lands
        ramp, draw and 3 lands = ramp and #draw and 3 lands
        draw t2 = #draw by turn 2
        opening ceremony t2 = #draw by turn 2
        2 lands, elf or bird = 2 lands and (elf or bird)
        if i keep 2 lands, what are the odds of a 3rd land by t3 = 3 lands by turn 3 given exactly 2 lands
        4th land drop from a 2 lander = 4 lands by turn 4 given exactly 2 lands
        elf in the top 10 = elf by turn 4
        if i keep 2 lands what are the odds i have 3 by turn 3 = 3 lands by turn 3 given exactly 2 lands
        2 lands by t2 and 4 by t4 = 2 lands by turn 2 and 4 lands by turn 4
        land count 3 to 5 = 3-5 lands
        lands at most 2 and elf = 0-2 lands and elf
        elf by turn 3 or less = elf by turn 3
        lands 2-4 = 2-4 lands
        lands 3+ by t3 and elf = 3 lands by turn 3 and elf
    """,
    "Duel": """
        level 3+ dragon = wyvern
        level 4+ monsters = knight or wyvern
        a monster thats level 5 or higher = wyvern
        level 4 + tuner = knight + sprite
        level 4 plus a tuner = knight + sprite
        something with level 4 or more = knight or wyvern
        2 dark tuners t2 = 2 sprite by turn 2
        no non engine = no (wyvern or moth or valley or page)
        quick-play spell = rush
    """,
    "Tempo": """
        something with cmc 3 or more = baron or study
        a card that costs 2 = siphon or stone
        anything mv 3+ by t2 = (baron or study) by turn 2
        nothing that costs more than 3 = no baron
        2 blue sources = 2 (island or grove or ferry)
        a legend or a dork = baron or tender
        1 drop t1 = tender by turn 1
    """,
    "Cinder": """
        puddlefin blazehound and a ball = puddlefin and blazehound and (red ball or blue ball)
        stage 2 = blazehound
        a water pokemon = puddlefin
        either ball = red ball or blue ball
        ace spec prized = badge prized
    """,
    "Birds": """
        both pidgey prized = 2 pidgey prized
        prizing both pidgeys = 2 pidgey prized
        all my boss are prized = 3 boss prized
        boss isn't prized = at most 2 boss prized
        2 boss not prized = at most 1 boss prized
        none of my candy prized = no candy prized
        prize 2 candy = 2 candy prized
        lone duskull = duskull and exactly 1 basic
        duskull as my only basic = duskull and exactly 1 basic
        start with pidgey = pidgey in opening
        pidgey and boss both not prized = (at most 1 pidgey prized) and (at most 2 boss prized)
        pidgey, candy and boss are all prized = (pidgey prized) and (candy prized) and (boss prized)
        boss in the deck after setup = boss in deck
        candy by t3 given it isn't prized = candy by turn 3 given at most 3 candy prized
        a pidgey to start with = pidgey in opening
        pidgey start = pidgey in opening
        pidgey duskull and rare candy by turn 2 = pidgey and duskull and candy by turn 2
        boss still in deck t2 = boss in deck by turn 2
    """,
}
DECKS = {deck.name: deck for deck in (BRANDED, MAGIC, POKEMON, DUEL, TEMPO, CINDER)}
PAIRS = [(name, *line.strip().split(" = ")) for name in CASES for line in CASES[name].strip().splitlines()]


def compute_figure(deck, want, **options):
    scenario = build_question(want, deck, **options)
    return scenario.compute_probability(scenario.want)


@pytest.mark.parametrize(("deck", "typed", "meaning"), PAIRS)
def test_phrase_has_its_meaning(deck, typed, meaning):
    assert compute_figure(DECKS[deck], typed) == compute_figure(DECKS[deck], meaning)


@pytest.mark.parametrize(
    "want",
    ["elf bird", "only elf", "elf not", "mulligan", "elf and 2", "2 other elves",
     "exactly 2 of the same ramp",
     "land in next 3 draws", "elf or bird but not both", "elf going first or second"],
)  # fmt: skip
def test_unsupported_phrase_is_refused_with_a_span(want):
    with pytest.raises(UserError) as error:
        run_odds(MAGIC, want=want)
    assert error.value.span.source == want


def test_seat_in_the_text_is_the_going_option():
    assert get_probability(MAGIC, want="elf t2 otd") == get_probability(MAGIC, want="elf t2", going="second")
    for want in ("elf t2 if I'm second", "as the second player, elf t2"):
        assert get_probability(MAGIC, want=want) == get_probability(MAGIC, want="elf t2", going="second")
    cells = run_table(MAGIC, want="on the draw, elf", rows="turn 1-2").data["cells"]
    assert cells == run_table(MAGIC, want="elf", going="second", rows="turn 1-2").data["cells"]
    with pytest.raises(UserError, match="going first is given too"):
        run_odds(MAGIC, want="elf otd", going="first")


@pytest.mark.parametrize(
    ("want", "template"),
    [("both pidgey prized", "{} pidgey prized"), ("pidgey not prized", "not {} pidgey prized")],
)
def test_relative_count_follows_the_copies(want, template):
    expected = [
        run_table(POKEMON, want=template.format(copies), rows="pidgey 1-3").data["cells"][copies - 1][0]
        for copies in (1, 2, 3)
    ]
    assert [row[0] for row in run_table(POKEMON, want=want, rows="pidgey 1-3").data["cells"]] == expected
    relative, fixed = (
        run_command("compare", POKEMON, want=text, swap="+1 pidgey, -1 duskull", effects=False).data["after"]
        for text in (want, template.format(3))
    )
    assert relative == fixed


@pytest.mark.parametrize(
    "want", ["mulligan", "no basics", "how often do i mulligan", "no basic pokemon and have to redraw"]
)
def test_mulligan_is_a_first_hand_without_a_basic(want):
    assert get_probability(POKEMON, want=want) == Fraction(99884400, 386206920)  # C(50,7) / C(60,7)


@pytest.mark.parametrize(
    ("deck", "want", "other"),
    [
        (BRANDED, "starter and ash or imperm", "starter and (ash or imperm)"),
        (BRANDED, "ash or imperm + aluber", "(ash or imperm) + aluber"),
        (BRANDED, "2 ash or imperm", "2 (ash or imperm)"),
        (BRANDED, "not ash or imperm", "no ash and no imperm"),
        (MAGIC, "2 lands and elf or bird by turn 2", "2 lands and (elf or bird) by turn 2"),
        (BRANDED, "ash and another handtrap", "ash and (imperm or droll)"),
        (CINDER, "2 fire by turn 2", "2 fire energy by turn 2"),
        (CURVE, "1 drop and 2 lands", "tender and 2 lands"),
        (CURVE, "2 one drops by turn 2", "2 tender by turn 2"),
        (POKEMON, "duskull as my only basic", "duskull and no pidgey"),
        (POKEMON, "only duskull as my basic to start", "duskull and no pidgey"),
        (DUEL, "dragon by turn 2", "dragon valley by turn 2"),
        (BIRDS, "a penguin", "penguin scout or nopenguin"),
        (BIRDS, "2 penguins", "2 (penguin scout or nopenguin)"),
        (POKEMON, "boss or candy prized", "(boss or candy) prized"),
    ],
)
def test_each_reading_has_a_button_with_one_reading(deck, want, other):
    report = run_odds(deck, want=want)
    figures = [reading["probability"] for reading in report.data["readings"]]
    assert figures[0] == report.data["probability"]
    assert compute_figure(deck, other) in figures[1:]
    for button, figure in zip(report.next_questions, figures, strict=True):
        assert run_odds(deck, want=button.request.want).headline == figure


@pytest.mark.parametrize(
    "want",
    ["(starter and ash) or imperm", "ash + droll or aluber + imperm or fenrir", "ash + a single droll"],
)
def test_parentheses_and_combo_lists_have_one_reading(want):
    assert "readings" not in run_odds(BRANDED, want=want).data


def test_other_commands_offer_the_other_reading():
    want = "2 ash or imperm"
    assert any("2+ (Ash" in note for note in run_table(BRANDED, want=want, rows="turn 1-2").notes)
    with pytest.raises(AmbiguousNameError) as error:
        require_one_reading(Request("table", want=want, deck="Branded"), Context(BRANDED))
    assert len(error.value.candidates) == 2


def test_other_commands_offer_the_card_named_after_an_attribute():
    assert any("Dragon Valley" in note for note in run_table(DUEL, want="dragon", rows="turn 1-2").notes)


def test_article_before_an_attribute_excludes_a_namesake_without_it():
    report = run_odds(DUEL, want="a dragon")
    assert "readings" not in report.data
    assert report.next_questions[0].label == "I meant Dragon Valley"


@pytest.mark.parametrize(("want", "name"), [("cloak", "silk cloak"), ("scout penguin", "penguin scout")])
def test_whole_words_select_one_card(want, name):
    assert get_reading(want, BIRDS) == get_reading(name, BIRDS)


def test_stored_question_keeps_its_binding():
    deck = Deck("Old", "yugioh", BRANDED.main, questions={"old": "no ash or imperm"})
    expected = compute_figure(deck, "(no ash) or imperm")
    assert compute_figure(deck, "old") == expected
    assert compute_figure(deck, build_question("old", deck).symbols.questions["old"]) == expected


def test_reading_line_typed_back_has_the_same_figure():
    random, checked_count = Random(13), 0
    for _ in range(250):
        name = random.choice(list(DECKS))
        deck, texts = DECKS[name], [typed for each, typed, _ in PAIRS if each == name]
        want = random.choice([" and ", " or ", ", ", " + "]).join(random.sample(texts, random.randint(1, 2)))
        options = random.choice([{}, {"going": "second"}, {"turn": 2}])
        try:
            scenario = build_question(want, deck, **options)
            expected = scenario.compute_probability(scenario.want)
        except UserError:
            continue
        reading = scenario.want.format_reading(scenario.deal.cards)
        assert compute_figure(deck, reading, **options) == expected, (want, reading)
        checked_count += 1
    assert checked_count > 150


@pytest.mark.parametrize(
    ("deck", "want"),
    [(TEMPO, "1UU"), (TEMPO, "mana {U}{G} t3 and tender"), (TEMPO, "3 mana by turn 4"),
     (COSTS, "cast tender"), (COSTS, "cast siphon on curve or baron"), (COSTS, "can't cast a dork by t2"),
     (COSTS, "cast tender or siphon t2"), (TEMPO, "2 lands in play t2"),
     (CINDER, "puddlefin in play"), (CINDER, "bench 2 basics t1")],
)  # fmt: skip
def test_reading_line_of_an_action_typed_back_is_unchanged(deck, want):
    reading = get_reading(want, deck)
    assert get_reading(reading, deck) == reading


def test_words_that_name_only_hand_traps_are_counted_in_the_opening_hand():
    moths = (make_card("Red Moth", 3, "handtrap"), make_card("Grey Moth", 2, "handtrap"))
    deck = Deck("Moths", "yugioh", (*moths, make_card("Golem", 35)))
    assert compute_figure(deck, "any moth", going="second") == compute_figure(deck, "handtrap in opening")


def test_plural_of_a_word_is_not_the_start_of_the_next_word():
    deck = Deck(
        "Imps", "yugioh", (make_card("Imp Seer", 3), make_card("Imp Lord", 2), make_card("Golem", 35))
    )
    with pytest.raises(AmbiguousNameError, match="fits 2 names"):
        compute_figure(deck, "2 imps")
    assert compute_figure(deck, "2 imp s") == compute_figure(deck, "2 seer")


def test_seat_in_a_saved_question_names_the_going_option():
    with pytest.raises(UserError, match="saved question or keep rule cannot say who starts"):
        check_question("late", "starter otd", BRANDED)


def test_random_tokens_raise_only_user_errors():
    random = Random(13)
    words = [word for _, typed, _ in PAIRS for word in typed.split()] + [*'()[]"/+-,#', *phrases.ORDINALS]
    parsed_count = 0
    for index in range(1400):
        with suppress(UserError):
            want = " ".join(random.choices(words, k=random.randint(1, 6)))
            deck = random.choice(list(DECKS.values()))
            # The search for corrections parses a text many times, so only a sample goes through it.
            tree = (
                parse_question(want, SymbolTable(deck.main, deck))
                if index % 100
                else build_question(want, deck)
            )
            parsed_count += tree is not None
    assert parsed_count > 30
