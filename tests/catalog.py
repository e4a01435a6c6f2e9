"""A small card catalog for tests. See `build_small_catalog`."""

from bot.cards import magic, pokemon, yugioh
from bot.cards.catalog import CardCatalog
from bot.cards.index import Family, write_index

YUGIOH = [
    yugioh.build_entry("Ash Blossom & Joyous Spring", "monster", [14558127, 14558128]),
    yugioh.build_entry('Maxx "C"', "monster", [23434538]),
    yugioh.build_entry("Effect Veiler", "monster", [97268402]),
    yugioh.build_entry("Droll & Lock Bird", "monster", [94145021]),
    yugioh.build_entry("Nibiru, the Primal Being", "monster", [27204311]),
    yugioh.build_entry("Blue-Eyes White Dragon", "monster", [89631139, 89631140]),
    yugioh.build_entry("Dark Magician", "monster", [46986414]),
    yugioh.build_entry("7 Colored Fish", "monster", [23771716]),
    yugioh.build_entry("Fallen of Albaz", "monster", [68468459]),
    yugioh.build_entry("Branded Fusion", "spell", [44362883]),
    yugioh.build_entry("Raigeki", "spell", [12580477]),
    yugioh.build_entry("Pot of Greed", "spell", [55144522]),
    yugioh.build_entry("Pot of Prosperity", "spell", [84211599]),
    yugioh.build_entry("Pot of Desires", "spell", [35261759]),
    yugioh.build_entry("Upstart Goblin", "spell", [70368879]),
    yugioh.build_entry("Infinite Impermanence", "trap", [10045474]),
    yugioh.build_entry("Mirror Force", "trap", [44095762]),
    yugioh.build_entry("Mirrorjade the Iceblade Dragon", "monster", [44146295], extra_deck=True),
    yugioh.build_entry("Accesscode Talker", "monster", [86066372], extra_deck=True),
]

MAGIC = [
    *(
        magic.build_entry(name, "normal", f"Basic Land — {name}")
        for name in ("Plains", "Island", "Swamp", "Mountain", "Forest")
    ),
    magic.build_entry("Command Tower", "normal", "Land"),
    magic.build_entry("Lightning Bolt", "normal", "Instant"),
    magic.build_entry("Naturalize", "normal", "Instant"),
    magic.build_entry("Duress", "normal", "Sorcery"),
    magic.build_entry("Sol Ring", "normal", "Artifact"),
    magic.build_entry("+2 Mace", "normal", "Artifact — Equipment"),
    magic.build_entry("Llanowar Elves", "normal", "Creature — Elf Druid"),
    magic.build_entry("Relentless Rats", "normal", "Creature — Rat"),
    magic.build_entry("Marrow-Gnawer", "normal", "Legendary Creature — Rat Rogue"),
    magic.build_entry("Krenko, Mob Boss", "normal", "Legendary Creature — Goblin Warrior"),
    magic.build_entry("Lurrus of the Dream-Den", "normal", "Legendary Creature — Cat Nightmare"),
    magic.build_entry("Fire // Ice", "split", "Instant // Instant"),
    magic.build_entry("Bonecrusher Giant // Stomp", "adventure", "Creature — Giant // Instant — Adventure"),
    magic.build_entry("Bala Ged Recovery // Bala Ged Sanctuary", "modal_dfc", "Sorcery // Land"),
    magic.build_entry(
        "Search for Azcanta // Azcanta, the Sunken Ruin",
        "transform",
        "Legendary Enchantment // Legendary Land",
    ),
]


def _build_print(name, types, print_id, game="pokemon"):
    set_code, number = print_id.split()
    return pokemon.build_entry(
        game, name, types.split(), set_code, [number], basic_energy=pokemon.is_basic_energy(name)
    )


POKEMON = [
    _build_print("Ralts", "pokemon basic", "SVI 84"),
    _build_print("Kirlia", "pokemon", "SVI 85"),
    _build_print("Gardevoir ex", "pokemon", "SVI 86"),
    _build_print("Gardevoir EX", "pokemon basic", "PRC 105"),
    _build_print("Pidgey", "pokemon basic", "MEW 16"),
    _build_print("Charmander", "pokemon basic", "MEW 4"),
    _build_print("Charmeleon", "pokemon", "MEW 169"),
    _build_print("Alakazam", "pokemon", "B2 1"),
    _build_print("Cinderace", "pokemon", "MEG 28"),
    _build_print("Cinderace", "pokemon", "SSH 34"),
    _build_print("Manectric", "pokemon", "CES 52"),
    _build_print("Manectric", "pokemon", "PR-SM 130"),
    _build_print("Shedinja", "pokemon basic", "VIV 66"),
    _build_print("Snorlax Doll", "trainer item", "PAR 175"),
    _build_print("Iono", "trainer supporter", "PAL 185"),
    _build_print("Boss's Orders", "trainer supporter", "PAL 172"),
    _build_print("Professor's Research", "trainer supporter", "SVI 189"),
    _build_print("Ultra Ball", "trainer item", "SVI 196"),
    _build_print("Pokégear 3.0", "trainer item", "SVI 186"),
    _build_print("Bravery Charm", "trainer tool", "PAL 173"),
    _build_print("Artazon", "trainer stadium", "PAL 171"),
    _build_print("Fire Energy", "energy", "SVE 2"),
    _build_print("Water Energy", "energy", "SVE 3"),
    _build_print("Psychic Energy", "energy", "SVE 5"),
    _build_print("Telepathic Psychic Energy", "energy", "POR 88"),
    _build_print("Pikachu ex", "pokemon basic", "A1 96", "pocket"),
    _build_print("Ledyba", "pokemon basic", "B2 1", "pocket"),
    _build_print("Professor's Research", "trainer supporter", "P-A 7", "pocket"),
    _build_print("Poké Ball", "trainer item", "P-A 5", "pocket"),
]


def build_small_catalog(directory):
    """Write this module's cards into `directory` and return the catalog."""
    for family, entries in {Family.YUGIOH: YUGIOH, Family.MAGIC: MAGIC, Family.POKEMON: POKEMON}.items():
        write_index(family.get_index_path(directory), entries)
    return CardCatalog(directory)
