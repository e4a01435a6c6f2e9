"""A Yu-Gi-Oh! deck with a Side Deck, and a catalog with invented ban list limits."""

from bot.cards import yugioh
from bot.cards.details import YugiohDetails
from bot.cards.index import Family, write_index
from tests.catalog import YUGIOH

ASH, DROLL = "Ash Blossom & Joyous Spring", "Droll & Lock Bird"
DECKLIST = f"""// Game: yugioh
Deck
3 {ASH}
3 Branded Fusion
1 Golden Key
1 Silver Bell
32 Dark Magician

Sideboard
2 {DROLL}
1 Raigeki
1 Silver Bell
"""


def build_limited_catalog(directory):
    entries = [
        yugioh.build_entry(name, "spell", [], details=YugiohDetails("spell", limit_tcg=tcg, limit_ocg=ocg))
        for name, tcg, ocg in (("Golden Key", 1, 2), ("Silver Bell", 2, 3))
    ]
    write_index(Family.YUGIOH.get_index_path(directory), [*YUGIOH, *entries])
