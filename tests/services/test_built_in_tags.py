import json

import pytest

from bot.calculations.compare.swap import apply_swap
from bot.calculations.dispatch import build_report
from bot.cards.catalog import CardCatalog
from bot.decks.decklist import Decklist
from bot.decks.edit import to_decklist
from bot.decks.read import read_decklist
from bot.errors import IncompleteDeckError, UserError
from bot.models.request import Context, Request
from bot.services import DeckService, Requester

OWNER = Requester(1)
ISLANDS = "18 Island\n4 Duress\n38 Naturalize"


def get_percentage(deck, want):
    report = build_report(Request("odds", want=want, deck=deck.name), Context(deck=deck))
    return f"{float(report.headline):.2%}"


def load_version_1(game, *entries, empty_tags=()):
    stored = [
        {"copies": copies, "card": card, "part": "main", **extra_fields}
        for copies, card, extra_fields in entries
    ]
    fields = {"game": game, "questions": {}, "empty_tags": empty_tags, "problems": []}
    return Decklist.from_json(json.dumps({"version": 1, "entries": stored, **fields}))


@pytest.mark.parametrize("spelling", ["land", "Lands", "#LÁNDS", "land cards"])
async def test_tagging_adds_to_a_built_in_tag(deck_service, save, spelling):
    await save(OWNER, "Typed", ISLANDS)
    typed = (await deck_service.tag_cards(OWNER, "Typed", spelling, "duress")).deck
    pasted = (await save(OWNER, "Pasted", ISLANDS.replace("Duress", f"Duress #{spelling.strip('#')}"))).deck
    for deck in (typed, pasted):
        assert get_percentage(deck, "2 lands") == get_percentage(deck, "2 land") == "81.01%"
        assert not deck.own_tags


@pytest.mark.parametrize("spelling", ["basic", "Basics", "Basic Pokémon", "basic-pokemon"])
async def test_tagging_adds_to_the_basic_tag(deck_service, save, spelling):
    await save(OWNER, "Deck", "4 Ralts SVI 84\n2 Kirlia SVI 85\n54 Iono PAL 185")
    assert (await deck_service.tag_cards(OWNER, "Deck", spelling, "kirlia")).deck.count_tagged_copies(
        "basic"
    ) == 6


async def test_tagging_adds_to_a_heading_in_a_game_without_metadata(deck_service, save):
    await save(OWNER, "Deck", "Creatures\n4 Alpha\n\nSpells\n56 Beta", "lorcana")
    assert (await deck_service.tag_cards(OWNER, "Deck", "creature", "beta")).deck.count_tagged_copies(
        "creature"
    ) == 60
    assert (await deck_service.tag_cards(OWNER, "Deck", "creature", remove="alpha")).deck.count_tagged_copies(
        "creature"
    ) == 56


async def test_untagging_affects_one_card_and_survives_export_and_overwrite(deck_service, save):
    text = "18 Island\n2 Forest\n4 Bala Ged Recovery\n36 Naturalize"
    await save(OWNER, "Deck", text)
    await deck_service.tag_cards(OWNER, "Deck", "lands", remove="forest")
    copy = (await save(OWNER, "Copy", await deck_service.export_deck(OWNER, "Deck"))).deck
    assert copy.count_tagged_copies("land") == 22
    assert [card.name for card in copy.main if card.land_on_back] == [
        "Bala Ged Recovery // Bala Ged Sanctuary"
    ]
    assert (await save(OWNER, "Deck", f"{text}\n1 Swamp")).deck.count_tagged_copies("land") == 23
    assert (await deck_service.tag_cards(OWNER, "Deck", "land", "forest")).deck.count_tagged_copies(
        "land"
    ) == 25
    assert (await deck_service.remove_tag(OWNER, "Copy", "lands")).deck.count_tagged_copies("land") == 24


async def test_tagging_one_unknown_card_leaves_the_others_unknown(deck_service, save):
    await save(OWNER, "Deck", "18 Island\n4 New Alpha\n38 New Beta", "magic")
    with pytest.raises(IncompleteDeckError, match="type of New Beta"):
        get_percentage((await deck_service.tag_cards(OWNER, "Deck", "land", "alpha")).deck, "2 lands")
    complete = await deck_service.tag_cards(OWNER, "Deck", "land", "island, alpha", only=True)
    assert get_percentage(complete.deck, "2 lands") == "81.01%"


async def test_a_type_answer_applies_to_an_exclusive_tag(deck_service, save):
    await save(OWNER, "Deck", "// Exclusive tag: land\n18 Island #land\n4 New Alpha\n38 Duress")
    assert (await deck_service.set_type(OWNER, "Deck", "alpha", "land")).deck.count_tagged_copies(
        "land"
    ) == 22


async def test_a_saved_swap_keeps_the_built_in_tag_typed_for_a_known_card(deck_service, save):
    deck = (await save(OWNER, "Deck", "18 Island\n42 Naturalize")).deck
    decklist = to_decklist(apply_swap(deck, "-4 naturalize, +4 Duress #lands"))
    assert get_percentage((await deck_service.save(OWNER, "Swapped", decklist)).deck, "2 lands") == "81.01%"


@pytest.mark.parametrize("has_metadata", [True, False])
@pytest.mark.parametrize(
    ("tag", "want", "expected"),
    [("land", "2 lands", "6.32%"), ("lands", "2 lands", "6.32%"), ("land", "land", "39.95%")],
)
async def test_version_1_overrides_keep_their_probabilities(
    store, catalog, tmp_path, has_metadata, tag, want, expected
):
    catalog = catalog if has_metadata else CardCatalog(tmp_path / "empty")
    deck_service = DeckService(store, catalog)
    entries = (18, "Island", {}), (4, "Duress", {"tags": [tag]}), (38, "Naturalize", {})
    decks = [
        await deck_service.save(OWNER, "Old", load_version_1("magic", *entries)),
        await deck_service.tag_cards(OWNER, "Old", "answer", "naturalize"),
        await deck_service.tag_cards(OWNER, "Old", tag, "duress"),
        await deck_service.save(
            OWNER, "Copy", read_decklist(await deck_service.export_deck(OWNER, "Old"), catalog)
        ),
        await deck_service.save(
            OWNER, "Old", read_decklist(await deck_service.export_deck(OWNER, "Old"), catalog)
        ),
        await deck_service.save(OWNER, "Old", read_decklist(ISLANDS, catalog)),
    ]
    assert [get_percentage(saved.deck, want) for saved in decks] == [expected] * len(decks)


async def test_an_empty_version_1_override_survives_export(deck_service, save):
    await deck_service.save(OWNER, "Old", load_version_1("magic", (60, "Island", {}), empty_tags=["land"]))
    assert (await save(OWNER, "Copy", await deck_service.export_deck(OWNER, "Old"))).deck.count_tagged_copies(
        "land"
    ) == 0


async def test_an_overwrite_replaces_tags_only_if_the_list_has_any(save):
    await save(OWNER, "Deck", "3 Sol Ring #ramp\n10 Llanowar Elves #ramp #elf\n47 Forest")
    deck = (await save(OWNER, "Deck", "3 Sol Ring\n10 Llanowar Elves\n47 Island")).deck
    assert (deck.count_tagged_copies("ramp"), deck.own_tags) == (13, {"ramp", "elf"})
    deck = (await save(OWNER, "Deck", "3 Sol Ring\n10 Llanowar Elves #ramp\n47 Forest")).deck
    assert (deck.count_tagged_copies("ramp"), deck.own_tags) == (10, {"ramp"})


@pytest.mark.parametrize(
    "line",
    [
        "-4 Duress",
        "four, of; these | 4 x",
        "4 https://example.com/a",
        "0 Duress #x [y]",
        "// Game: chess",
        "4.5 " + "x" * 300,
    ],
)
async def test_an_unread_line_survives_export(deck_service, save, line):
    original = (await save(OWNER, "Deck", f"18 Island\n{line}\n38 Naturalize\n" + "// Tag: spare\n" * 8)).deck
    text = await deck_service.export_deck(OWNER, "Deck")
    for name in ("Copy", "Deck"):
        deck = (await save(OWNER, name, text)).deck
        assert deck.unread == original.unread != ()
        with pytest.raises(UserError, match="only 56 of the usual 60"):
            get_percentage(deck, "land")
