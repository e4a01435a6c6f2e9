import asyncio

import pytest

from bot.cards.catalog import CardCatalog
from bot.decks.read import read_decklist
from bot.errors import UserError
from bot.services import DeckService, Requester
from tests.catalog import build_small_catalog

ADA = Requester(1)
ASH, NIBIRU, IMPERM = "Ash Blossom & Joyous Spring", "Nibiru, the Primal Being", "Infinite Impermanence"
BRANDED = f"""3 {ASH}
1 {NIBIRU}
2 {IMPERM}
3 Branded Fusion
3 Pot of Desires
1 Pot of Greed
Side
3 Droll & Lock Bird
"""


def get_tagged_names(saved, tag):
    return {card.name for card in saved.deck.cards if tag in card.tags}


@pytest.fixture(autouse=True)
async def branded(save):
    return await save(ADA, "Branded", BRANDED)


async def test_tags_are_added_removed_and_replaced(deck_service):
    await deck_service.tag_cards(ADA, "branded", "#HandTrap", f"ash, {NIBIRU}, droll")
    assert (
        len(get_tagged_names(await deck_service.tag_cards(ADA, "branded", "handtrap", [IMPERM]), "handtrap"))
        == 4
    )
    after_removal = await deck_service.tag_cards(ADA, "branded", "handtrap", remove="droll, nibiru")
    assert get_tagged_names(after_removal, "handtrap") == {ASH, IMPERM}
    assert get_tagged_names(
        await deck_service.tag_cards(ADA, "branded", "handtrap", "ash", only=True), "handtrap"
    ) == {ASH}
    assert not (await deck_service.remove_tag(ADA, "branded", "handtrap")).deck.own_tags


async def test_built_in_tag_edits_affect_only_the_named_cards(deck_service):
    assert get_tagged_names(await deck_service.tag_cards(ADA, "branded", "trap", "ash"), "trap") == {
        ASH,
        IMPERM,
    }
    assert get_tagged_names(
        await deck_service.tag_cards(ADA, "branded", "monster", remove="droll"), "monster"
    ) == {
        ASH,
        NIBIRU,
    }
    assert get_tagged_names(await deck_service.remove_tag(ADA, "branded", "trap"), "trap") == {IMPERM}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda deck_service: deck_service.tag_cards(ADA, "branded", "x", "ash, pot"), "Which do you mean"),
        (lambda deck_service: deck_service.tag_cards(ADA, "branded", "x", "ash, nibriu"), "Did you mean"),
        (lambda deck_service: deck_service.tag_cards(ADA, "branded", "x", " , "), "Name the cards"),
        (lambda deck_service: deck_service.tag_cards(ADA, "branded", "x", ["Raigeki"]), "not in this deck"),
        (lambda deck_service: deck_service.tag_cards(ADA, "branded", "x", remove="ash"), "is not on Ash"),
        (lambda deck_service: deck_service.remove_tag(ADA, "branded", "x"), "no tag"),
        (lambda deck_service: deck_service.set_question(ADA, "branded", "q", "ash and"), "and"),
        (lambda deck_service: deck_service.set_question(ADA, "branded", "loop", "ash or loop"), "loop"),
        (lambda deck_service: deck_service.remove_question(ADA, "branded", "q"), "no saved question"),
        (lambda deck_service: deck_service.set_game(ADA, "branded", "chess"), "The games are"),
        (lambda deck_service: deck_service.set_commanders(ADA, "branded", "ash"), "has no commander"),
        (lambda deck_service: deck_service.set_type(ADA, "branded", "ash", "land"), "must be Monster"),
    ],
)
async def test_an_invalid_edit_reports_the_cause_and_changes_nothing(deck_service, branded, edit, cause):
    with pytest.raises(UserError, match=cause):
        await edit(deck_service)
    assert await deck_service.get(ADA, "branded") == branded


async def test_a_dependency_of_a_saved_question_cannot_be_removed(deck_service):
    await deck_service.tag_cards(ADA, "branded", "starter", "fusion")
    await deck_service.set_question(ADA, "branded", "Plays", "starter")
    await deck_service.set_question(ADA, "branded", "safe", "plays and ash")
    with pytest.raises(UserError, match="used by the saved question plays"):
        await deck_service.remove_tag(ADA, "branded", "starter")
    with pytest.raises(UserError, match="used by the saved question safe"):
        await deck_service.remove_question(ADA, "branded", "plays")
    assert (
        "starter" in (await deck_service.tag_cards(ADA, "branded", "starter", remove="fusion")).deck.own_tags
    )
    assert (await deck_service.remove_question(ADA, "branded", "SAFE")).deck.questions == {"plays": "starter"}


async def test_overwriting_keeps_tags_and_questions_and_can_be_undone(deck_service, save):
    await deck_service.tag_cards(ADA, "branded", "handtrap", "ash, imperm")
    before = await deck_service.set_question(ADA, "branded", "safe", "2 handtraps")
    new = await save(ADA, "Branded", f"2 {ASH}\n3 Raigeki")
    assert (new.deck.size, get_tagged_names(new, "handtrap"), new.deck.questions) == (
        5,
        {ASH},
        {"safe": "2 handtraps"},
    )
    assert (await deck_service.undo_change(ADA, new.undo_id)).deck == before.deck


async def test_an_export_saves_as_the_same_deck(deck_service, save):
    await deck_service.tag_cards(ADA, "branded", "handtrap", "ash, droll")
    await deck_service.set_question(ADA, "branded", "safe", "2 handtraps")
    text = await deck_service.export_deck(ADA, "branded")
    assert get_tagged_names(await save(Requester(2), "Copy", text), "handtrap") == {ASH, "Droll & Lock Bird"}
    assert await deck_service.export_deck(Requester(2), "copy") == text


async def test_concurrent_tag_edits_are_not_lost(deck_service):
    await asyncio.gather(
        *(deck_service.tag_cards(ADA, "branded", "x", card) for card in ("ash", "imperm", "nibiru"))
    )
    assert get_tagged_names(await deck_service.get(ADA, "branded"), "x") == {ASH, IMPERM, NIBIRU}


async def test_tags_are_suggested_only_from_owned_decks(deck_service, save):
    await deck_service.tag_cards(ADA, "branded", "starter", "fusion")
    for requester in (ADA, Requester(2)):
        await save(requester, "Next", f"3 {ASH}\n3 Branded Fusion")
    assert await deck_service.suggest_tags(ADA, "next") == {
        "handtrap": (ASH,),
        "starter": ("Branded Fusion",),
    }
    assert await deck_service.suggest_tags(Requester(2), "next") == {"handtrap": (ASH,)}


async def test_open_questions_can_be_answered(deck_service, save):
    saved = await save(
        ADA, "Goblins", "1 Krenko, Mob Boss\n97 Mountain\n1 Brand New Land\n1 Sol Ring", "commander"
    )
    assert saved.deck.needs_commander
    await deck_service.set_commanders(ADA, "goblins", "Krenko, Mob Boss")
    answered = await deck_service.set_type(ADA, "goblins", "brand new", "LAND")
    assert (answered.deck.problems, get_tagged_names(answered, "land")) == (
        (),
        {"Mountain", "Brand New Land"},
    )
    assert (await deck_service.list_decks(ADA))[0].size == 99


async def test_a_catalog_update_invalidates_cached_decks(store, tmp_path):
    catalog = CardCatalog(tmp_path / "cards")
    deck_service = DeckService(store, catalog)
    assert (
        get_tagged_names(
            await deck_service.save(ADA, "Early", read_decklist(BRANDED, catalog, "yugioh")), "trap"
        )
        == set()
    )
    build_small_catalog(tmp_path / "cards")
    async with asyncio.timeout(10):
        while not (traps := get_tagged_names(await deck_service.get(ADA, "early"), "trap")):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    assert traps == {IMPERM}
