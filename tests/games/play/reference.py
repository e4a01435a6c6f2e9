"""The cases of ../shared/reference as questions for the play engine."""

import json
import re

from bot.decks.read import read_decklist
from bot.decks.resolve import resolve_deck
from bot.engine.goal import AllOf, AtLeast, CountScope, Zone
from bot.games.play.goals import CanPay, Cast, InPlay
from bot.games.play.question import PlayQuestion
from bot.games.rules import GAMES
from bot.games.setup import GameSetup


def read_deck(data, catalog, game=None):
    return resolve_deck(read_decklist(data, catalog, game), "deck", catalog)


def build_question(deck, want, going="first", mulligans=0):
    """Parse parts joined by `and`. A part with no deadline takes the last one."""
    game, second = GAMES[deck.game], going == "second"
    last_turn = re.findall(r"by turn (\d)", want)[-1]
    leaves = []
    for part in want.split(" and "):
        match = re.fullmatch(r"(?:(cast|mana|\d) )?(.+?)( in play)?(?: by turn (\d))?", part)
        prefix, name, in_play, turn = match.groups()
        seen = game.count_seen_cards(int(turn or last_turn), second=second)
        cards = sum(1 << index for index, card in enumerate(deck.main) if card.name.lower() == name)
        assert cards or prefix == "mana" or name == "commander", name
        if prefix == "mana":
            leaves.append(CanPay(name, seen))
        elif prefix == "cast":
            leaves.append(Cast(cards, seen, None if cards else deck.commanders[0]))
        elif in_play:
            leaves.append(InPlay(int(prefix or 1), cards, seen))
        else:
            leaves.append(AtLeast(int(prefix or 1), cards, CountScope(Zone.SEEN, seen)))
    deal = GameSetup(game, deck.main, game.count_seen_cards(int(last_turn), second=second), second, mulligans)
    return PlayQuestion(deal, AllOf(tuple(leaves)), deck.commanders)


def load_effect_case(shared, catalog, index):
    case = json.loads((shared / "reference" / "effects.json").read_text("utf-8"))[index]
    options = case["options"]
    deck = read_deck(case["list"], catalog, options["game"])
    return case, build_question(deck, options["want"], options.get("going"))


def load_floor_case(shared, catalog, index):
    case = json.loads((shared / "reference" / "floors.json").read_text("utf-8"))[index]
    deck = read_deck((shared / "decklists" / case["file"]).read_bytes(), catalog)
    return case, build_question(deck, case["want"], case.get("going"))


def iter_real_decks(shared, catalog, directory_name):
    for path in sorted((shared / "decklists" / directory_name).iterdir()):
        yield read_deck(path.read_bytes(), catalog)
