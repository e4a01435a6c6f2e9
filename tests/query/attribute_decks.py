"""Decks of invented cards that have details."""

from bot.cards.details import MagicDetails, MagicFace, PokemonDetails, Stage, YugiohDetails
from bot.decks.deck import Card, Deck
from bot.decks.decklist import Entry


def make_monster(name, copies, level, attribute, race, *flags, tags=(), text="No effect.", archetypes=()):
    details = YugiohDetails(
        "monster",
        frozenset(flags),
        level,
        attribute=attribute,
        race=race,
        attack=level * 400,
        archetypes=frozenset(archetypes),
        text=text,
    )
    return Card(name, copies, frozenset({"monster", *tags}), details=details)


def make_spell(name, copies, flag, tags=()):
    details = YugiohDetails("spell", frozenset({flag}), archetypes=frozenset(), text="Draw 1 card.")
    return Card(name, copies, frozenset({"spell", *tags}), details=details)


def make_magic_card(name, copies, type_line, mana_value=0, colors="", text=""):
    face = MagicFace(name, "", type_line, text)
    details = MagicDetails("normal", (face,), mana_value, frozenset(colors), frozenset(colors))
    return Card(name, copies, face.types - {"basic", "legendary"}, details=details)


def make_pokemon_details(stage, hp, type_name, *subtypes):
    return PokemonDetails(
        stage, frozenset(subtypes), False, bool(subtypes), hp, (hp, hp), frozenset({type_name}), abilities=()
    )


def make_pokemon_card(name, copies, tags, details):
    return Card(name, copies, frozenset(tags.split()), details=details)


INTERRUPTION = "When your opponent activates a card (Quick Effect): You can discard this card; negate it."
DUEL = Deck(
    "Duel",
    "yugioh",
    (
        make_monster(
            "Ember Knight", 3, 4, "fire", "warrior", "effect", tags=["engine"], archetypes=["Ember"]
        ),
        make_monster("Ember Sprite", 3, 1, "dark", "fairy", "effect", "tuner", tags=["engine"]),
        make_monster("Old Grey Sky Wyvern", 2, 8, "light", "dragon", "normal"),
        make_monster("Hush Moth", 3, 3, "wind", "insect", "effect", text=INTERRUPTION),
        make_spell("Ember Rush", 2, "quick-play", tags=["engine"]),
        make_spell("Dragon Valley", 1, "field"),
        make_spell("Blank Page", 26, "normal"),
    ),
    own_tags=frozenset({"engine"}),
)
FETCH = (
    "{T}, Sacrifice this land: Search your library for an Island card, "
    "put it onto the battlefield, then shuffle."
)
TEMPO = Deck(
    "Tempo",
    "magic",
    (
        make_magic_card("Island", 8, "Basic Land — Island"),
        make_magic_card("Forest", 6, "Basic Land — Forest"),
        make_magic_card("Misty Grove", 4, "Land — Forest Island", text="This land enters tapped."),
        make_magic_card("Ferry Crossing", 3, "Land", text=FETCH),
        make_magic_card("Moss Tender", 4, "Creature — Elf Ally", 1, "G", "{T}: Add {G}."),
        make_magic_card("Blue Baron", 2, "Legendary Creature — Faerie", 5, "U"),
        make_magic_card("Mana Siphon", 4, "Instant", 2, "U"),
        make_magic_card("Dull Stone", 1, "Artifact", 2, text="{T}: Add {C}."),
        make_magic_card("Long Study", 28, "Sorcery", 3, "U"),
    ),
)
TRAINER = PokemonDetails(subtypes=frozenset())
_PRINTS = tuple(make_pokemon_details(Stage.BASIC, hp, "fire") for hp in (60, 80))
CINDER = Deck(
    "Cinder",
    "pokemon",
    (
        Card(
            "Cinderpup",
            4,
            frozenset({"basic", "pokemon"}),
            entries=(Entry(card="Cinderpup A 1", copies=3), Entry(card="Cinderpup B 2", copies=1)),
            details=PokemonDetails(Stage.BASIC, hp_range=(60, 80)),
            entry_details=_PRINTS,
        ),
        make_pokemon_card("Puddlefin", 5, "basic pokemon", make_pokemon_details(Stage.BASIC, 70, "water")),
        make_pokemon_card(
            "Blazehound ex", 3, "pokemon", make_pokemon_details(Stage.STAGE_2, 300, "fire", "ex")
        ),
        make_pokemon_card("Red Ball", 4, "trainer item", TRAINER),
        make_pokemon_card("Blue Ball", 2, "trainer item", TRAINER),
        make_pokemon_card("Gold Badge", 1, "trainer tool", PokemonDetails(subtypes=frozenset({"ace spec"}))),
        make_pokemon_card(
            "Fire Energy",
            41,
            "energy",
            PokemonDetails(subtypes=frozenset({"basic energy"}), types=frozenset({"fire"})),
        ),
    ),
)
