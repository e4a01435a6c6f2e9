import pytest

from bot.errors import UserError
from bot.models.request import Context, Request
from bot.services import Requester, format_reference
from bot.storage.decks import DeckNotFoundError

ADA, BEN, CYD = Requester(1, 10), Requester(2, 10), Requester(3, 10)
BEN_OUTSIDE_SERVER = [Requester(2, 11), Requester(2, None)]
BURN, ELVES = "20 Mountain\n4 Lightning Bolt", "18 Forest\n4 Llanowar Elves"


def iter_reads(deck_service, requester, deck):
    yield deck_service.get(requester, deck)
    yield deck_service.export_deck(requester, deck)
    yield deck_service.build_context(requester, Request("odds", deck=deck))
    yield deck_service.build_context(requester, Request("compare", cards="4 x", other=deck))


def iter_changes(deck_service, requester, deck):
    yield deck_service.get_own(requester, deck)
    yield deck_service.rename_deck(requester, deck, "Mine")
    yield deck_service.delete(requester, deck)
    yield deck_service.share_deck(requester, deck)
    yield deck_service.unshare_deck(requester, deck)
    yield deck_service.tag_cards(requester, deck, "x", "bolt")
    yield deck_service.remove_tag(requester, deck, "x")
    yield deck_service.suggest_tags(requester, deck)
    yield deck_service.set_question(requester, deck, "q", "bolt")
    yield deck_service.remove_question(requester, deck, "q")
    yield deck_service.set_game(requester, deck, "commander")
    yield deck_service.set_commanders(requester, deck, "bolt")
    yield deck_service.set_type(requester, deck, "bolt", "land")


async def assert_inaccessible(deck_service, requester, saved):
    assert (
        await deck_service.list_decks(requester) == await deck_service.complete_deck_name(requester, "") == []
    )
    for deck in ("Burn", format_reference(saved.id), format_reference(saved.id[:6], "Burn")):
        assert await deck_service.get_completion_deck(requester, deck) is None
        for operation in iter_reads(deck_service, requester, deck):
            with pytest.raises(DeckNotFoundError):
                await operation
        for operation in iter_changes(deck_service, requester, deck):
            with pytest.raises(UserError):
                await operation
    with pytest.raises(DeckNotFoundError) as caught:
        await deck_service.get(requester, "Burm")
    assert "“Burn”" not in caught.value.message
    assert (await deck_service.build_context(requester, Request("odds", want="bolt"))).deck is None
    assert await deck_service.get_completion_deck(requester, None) is None


async def test_a_deck_is_accessible_only_while_shared(deck_service, save):
    saved = await save(ADA, "Burn", BURN)
    await assert_inaccessible(deck_service, BEN, saved)
    await deck_service.share_deck(ADA, "burn")
    for operation in iter_reads(deck_service, BEN, "BURN"):
        assert await operation
    for requester in BEN_OUTSIDE_SERVER:
        await assert_inaccessible(deck_service, requester, saved)
    await deck_service.unshare_deck(ADA, "burn")
    await assert_inaccessible(deck_service, BEN, saved)
    assert await deck_service.get(ADA, "Burn") == saved


async def test_a_shared_deck_is_read_only(deck_service, save):
    await save(ADA, "Burn", BURN)
    shared = await deck_service.share_deck(ADA, "Burn")
    for deck in ("Burn", shared.reference):
        for operation in iter_changes(deck_service, BEN, deck):
            with pytest.raises(UserError, match="only its owner"):
                await operation
    assert await deck_service.complete_deck_name(BEN, "", own_only=True) == []
    await save(BEN, "Burn", ELVES)
    assert await deck_service.get(ADA, "Burn") == shared


async def test_sharing_needs_a_server_and_unsharing_outside_one_removes_all_shares(deck_service, save):
    await save(ADA, "Burn", BURN)
    with pytest.raises(UserError, match="Run this in the server"):
        await deck_service.share_deck(Requester(1), "Burn")
    for guild in (10, 11):
        await deck_service.share_deck(Requester(1, guild), "Burn")
    await deck_service.unshare_deck(Requester(1), "Burn")
    assert await deck_service.list_decks(BEN) == await deck_service.list_decks(Requester(2, 11)) == []
    with pytest.raises(UserError, match="not shared with this server"):
        await deck_service.unshare_deck(ADA, "Burn")


async def test_decks_with_the_same_name_get_unique_labels(deck_service, save):
    ids = {}
    for requester in (ADA, BEN):
        ids[requester] = (await save(requester, "Burn", BURN)).id
        await deck_service.share_deck(requester, "Burn")
    with pytest.raises(UserError, match="Which do you mean"):
        await deck_service.get(CYD, "burn")
    assert (await deck_service.get(BEN, "burn")).id == ids[BEN]
    for requester in (BEN, CYD):
        labels = await deck_service.complete_deck_name(requester, "bur")
        assert {(await deck_service.get(requester, label)).id for label in labels} == set(ids.values())
        assert await deck_service.complete_deck_name(requester, labels[-1]) == labels


async def test_a_label_is_unique_when_the_duplicate_is_beyond_the_limit(deck_service, save):
    await save(ADA, "Burn", BURN)
    await deck_service.share_deck(ADA, "Burn")
    for name in [*range(24), "Burn"]:
        newest = await deck_service.share_deck(BEN, (await save(BEN, str(name), BURN)).reference)
    labels = await deck_service.complete_deck_name(CYD, "")
    assert len(labels) == 25
    assert (await deck_service.get(CYD, labels[0])).id == newest.id


async def test_a_prepared_request_references_its_deck_by_id(deck_service, save):
    await save(ADA, "Burn", BURN)
    await save(BEN, "Burn", ELVES)
    stored_request, context, *_ = await deck_service.prepare_request(ADA, Request("odds", want="bolt"))
    assert context.last_deck
    with pytest.raises(DeckNotFoundError):
        await deck_service.build_context(BEN, stored_request)
    await deck_service.rename_deck(ADA, "Burn", "Sligh")
    await save(ADA, "Burn", ELVES)
    assert (await deck_service.build_context(ADA, stored_request)).deck.name == "Sligh"
    await deck_service.delete(ADA, "Sligh")
    with pytest.raises(DeckNotFoundError):
        await deck_service.build_context(ADA, stored_request)


async def test_the_context_has_the_last_deck_only_if_the_request_needs_it(deck_service, save, store):
    await save(ADA, "Burn", BURN)
    await save(ADA, "Elves", ELVES)
    await store.preferences.set_server_game(10, "magic")
    assert not (await deck_service.build_context(ADA, Request("odds", deck="burn"))).last_deck
    assert (await deck_service.build_context(ADA, Request("odds", want="land"))).deck.name == "Burn"
    assert await deck_service.build_context(ADA, Request("odds", copies=3)) == Context(usual_game="magic")


async def test_a_deck_without_a_game_has_unknown_types_in_the_requested_game(deck_service, save):
    await save(ADA, "Mystery", "4 Aaa\n9 Bbb")
    deck = (await deck_service.build_context(ADA, Request("odds", deck="Mystery", game="magic"))).deck
    assert (deck.game, [card.type_known for card in deck.main]) == ("magic", [False, False])


@pytest.mark.parametrize("name", ["", " \u200b ", "x" * 81, "Burn (#abcdef)"])
async def test_an_invalid_name_saves_nothing(deck_service, save, name):
    with pytest.raises(UserError, match="name"):
        await save(ADA, name, BURN)
    assert await deck_service.list_decks(ADA) == []


async def test_special_characters_in_names_are_literal(deck_service, save):
    for name in ("'; DROP TABLE decks; --", "a\x00b\nc", "Pokémon ☆ 100%", "\\"):
        saved = await save(ADA, name, BURN)
        assert (await deck_service.get(ADA, name.upper())).id == saved.id
        assert await deck_service.complete_deck_name(ADA, name) == [saved.deck.name]
    with pytest.raises(DeckNotFoundError, match="Did you mean “Pokémon ☆ 100%”"):
        await deck_service.get(ADA, "pokemn ☆ 100%")
