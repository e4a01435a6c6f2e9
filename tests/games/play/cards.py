"""Cards of this project's own wording, for tests of the play engine."""

import os
from dataclasses import replace

from bot.cards.details import Ability, MagicDetails, MagicFace, PokemonDetails, Stage, YugiohDetails
from bot.decks.deck import Card
from bot.games.play.question import PlayQuestion
from bot.games.rules import GAMES
from bot.games.setup import GameSetup

ROUNDS = int(os.environ.get("DRAWODDS_TEST_ROUNDS", "1"))


def make_pokemon(name, copies=1, evolves_from=None, basic_name=None, hp=60, ability=None):
    stage = Stage.STAGE_2 if basic_name else Stage.STAGE_1 if evolves_from else Stage.BASIC
    details = PokemonDetails(
        stage,
        frozenset(),
        rule_box=False,
        hp=hp,
        evolves_from=evolves_from,
        basic_name=basic_name,
        abilities=(Ability("Trick", ability),) if ability else (),
    )
    return Card(
        name, copies, frozenset({"pokemon"} if evolves_from else {"pokemon", "basic"}), details=details
    )


def make_trainer(name, copies, kind, text):
    return Card(name, copies, frozenset({"trainer", kind}), details=PokemonDetails(text=text))


def make_magic_card(name, copies, type_line, cost="", text=""):
    face = MagicFace(name, cost, type_line, text)
    return Card(name, copies, face.types - {"basic"}, details=MagicDetails("normal", (face,)))


def make_spell(name, copies, text, flag="normal"):
    return Card(
        name, copies, frozenset({"spell"}), details=YugiohDetails("spell", frozenset({flag}), text=text)
    )


def make_monster(name, copies, level=4, race="warrior"):
    return Card(
        name, copies, frozenset({"monster"}), details=YugiohDetails("monster", level=level, race=race)
    )


def make_question(game_key, cards, build_goal, *, second=False, mulligans=0, **game_changes):
    """`build_goal` gets a function from names to a card set, and one from a turn to a deadline."""
    game = replace(GAMES[game_key], **game_changes)

    def select_cards(*names):
        return sum(1 << index for index, card in enumerate(cards) if card.name in names)

    goal = build_goal(select_cards, lambda turn: game.count_seen_cards(turn, second=second))
    return PlayQuestion(GameSetup(game, tuple(cards), game.hand, second, mulligans), goal)


TRAINERS = {
    "bench search": ("item", "Search your deck for a Basic Pokémon and put it onto your Bench."),
    "costly search": (
        "item",
        "Discard a card from your hand. If you do, search your deck for a Pokémon and put it into your hand.",
    ),
    "coin search": (
        "item",
        "Flip a coin. If heads, search your deck for a Pokémon and put it into your hand.",
    ),
    "Rare Candy": ("item", ""),
    "discard draw": ("supporter", "Discard your hand and draw 2 cards."),
    "shuffle draw": ("supporter", "Shuffle your hand into your deck and draw 2 cards."),
    "draw": ("supporter", "Draw a card."),
}
MAGIC_CARDS = {
    "Forest": ("Basic Land — Forest", "", ""),
    "slow land": ("Land", "", "This land enters tapped.\n{T}: Add {G}."),
    "elf": ("Creature — Elf", "{G}", "{T}: Add {G}."),
    "rock": ("Artifact", "{1}", "{T}: Add {G}{G}."),
    "growth": (
        "Sorcery",
        "{G}",
        "Search your library for a basic land card, put it onto the battlefield tapped, then shuffle.",
    ),
    "cantrip": ("Instant", "{G}", "Draw a card."),
    "ritual": ("Instant", "{G}", "Add {G}{G}{G}."),
    "beast": ("Creature — Beast", "{2}{G}", "Trample"),
}


def make_pokemon_deck(counts):
    pokemon = {
        "egg": {},
        "other": {},
        "chick": {"evolves_from": "egg"},
        "hen": {"evolves_from": "chick", "basic_name": "egg"},
    }
    return [
        make_pokemon(name, copies, **pokemon[name])
        if name in pokemon
        else make_trainer(name, copies, *TRAINERS[name])
        if name in TRAINERS
        else Card(name, copies)
        for name, copies in counts.items()
    ]


def make_magic_deck(counts):
    return [
        make_magic_card(name, copies, *MAGIC_CARDS[name]) if name in MAGIC_CARDS else Card(name, copies)
        for name, copies in counts.items()
    ]
