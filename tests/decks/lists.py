"""Sample lists in every format, and helpers that summarize decks."""

import base64
import struct
import zlib

ASH, RAIGEKI, VEILER, ACCESSCODE = 14558127, 12580477, 97268402, 86066372


def count_by_name(cards):
    return {card.name: card.copies for card in cards}


def list_tagged(deck, tag):
    return {card.name for card in deck.main if tag in card.tags}


def pack_passcodes(*passcodes):
    return struct.pack(f"<{len(passcodes)}I", *passcodes)


def encode_ydke(main, extra, side):
    return "ydke://" + "".join(
        base64.b64encode(pack_passcodes(*part)).decode() + "!" for part in (main, extra, side)
    )


def compress_raw(data):
    return base64.b64encode(zlib.compress(data, wbits=-zlib.MAX_WBITS)).decode()


def encode_omega(mixed, side):
    return compress_raw(bytes([len(mixed), len(side)]) + pack_passcodes(*mixed, *side))


YUGIOH = {
    "ydk": f"#created by ...\n#main\n{ASH}\n{RAIGEKI}\n{ASH + 1}\n#extra\n{ACCESSCODE}\n!side\n{VEILER}\n",
    "ydke": encode_ydke([ASH, RAIGEKI, ASH], [ACCESSCODE], [VEILER]),
    "omega": encode_omega([ASH, ACCESSCODE, RAIGEKI, ASH], [VEILER]),
    "times first": "2x Ash Blossom & Joyous Spring\n1x Raigeki\n1x Accesscode Talker\n"
    "Side:\n1x Effect Veiler",
    "times last": "Main Deck:\nAsh Blossom & Joyous Spring x2\nRaigeki x1\n"
    "Extra Deck:\nAccesscode Talker x1\nSide Deck:\nEffect Veiler x1",
    "one line a copy": "Monster\nAsh Blossom & Joyous Spring\nAsh Blossom & Joyous Spring\nSpell\nRaigeki\n"
    "Extra\nAccesscode Talker\nSide\nEffect Veiler",
}

MAGIC = {
    "arena": "About\nName Izzet\n\nDeck\n4 Fire // Ice (MH2) 290\n56 Island (ANA) 3p\n\n"
    "Sideboard\n2 Duress (PLST) M21-96",
    "mtgo": "4 Fire/Ice\n56 Island\n\n2 Duress",
    "moxfield": "4 Fire / Ice (MH2) 290 *F*\n56 Island (UNH) 137\n\nSIDEBOARD:\n2 Duress (M21) 96",
    "archidekt": "4x Fire // Ice (mh2) 290 [Instant] ^Have,#37d67a^\n2x Duress (m21) 96 [Sideboard]\n"
    "56x Island (unh) 137 *F* [Land]",
    "deckstats": "//NAME: Izzet\n\n//Main\n4 Fire // Ice # flexible\n\n//Lands\n56 Island\n\n//Sideboard\n"
    "SB: 2 Duress",
    "forge": "[metadata]\nName=Izzet\n[Main]\n4 Fire // Ice|MH2\n56 Island|UNH|1\n[Sideboard]\n2 Duress|M21",
    "xmage": "NAME:Izzet\n4 [MH2:290] Fire // Ice\n56 [UNH:137*] Island\nSB: 2 [M21:96] Duress\n"
    "LAYOUT MAIN:(1,1)(NONE,false,50)|([MH2:290])",
    "workstation": "// Deck file for Magic Workstation\n    4 [AP] Fire/Ice\n    56 [UNH] Island\n"
    "SB:  2 [US] Duress",
    "counted headings": "56 LANDS\n56 Island\n4 INSTANTS and SORC.\n4 Fire\nSideboard [2]\n2 Duress",
    "dek": '<?xml version="1.0" encoding="utf-16"?>\n<Deck>\n<Cards Quantity="4" Name="Fire/Ice"/>\n'
    '<Cards Quantity="56" Sideboard="false" Name="Island"/>\n'
    '<Cards Sideboard="true" Quantity="2" Name="Duress"/>\n</Deck>',
    "cod": '<cockatrice_deck>\n<zone name="main">\n<card number="4" name="Fire // Ice (MH2) 290"/>\n'
    '<card number="56" name="Island"/>\n</zone>\n<zone name="side">\n<card number="2" name="Duress"/>\n'
    "</zone>\n</cockatrice_deck>",
    "csv": 'section,count,name,type\nnonlands,4,"Fire // Ice",Instant // Instant\n'
    "lands,56,Island,Basic Land — Island\nsideboard,2,Duress,Sorcery",
    "spreadsheet": "sep=;\nCard Name;Qty;Sideboard\nFire // Ice;4;\n;;\nIsland;56.0;no\nDuress;2;yes",
    "count last": "Fire // Ice, 4\nIsland\t56\nSideboard\nDuress (2)",
}

POKEMON = {
    "live": "Pokémon: 1\n4 Ralts SVI 84 PH\n\nTrainer: 1\n2 Pokégear 3.0 SVI 186\n\nEnergy: 2\n"
    "3 Basic {P} Energy Energy 13\n1 Basic {P} Energy SVE 5\n\nTotal Cards: 10",
    "live in French": "Pokémon : 1\n4 Tarsal SVI 84\n\nDresseur: 1\n2 Pokégear 3.0 SVI 186\n\nÉnergie : 1\n"
    "4 Basic {P} Energy SVALT 132\n\nTotal de cartes : 10",
    "ptcgo": "****** Pokémon Trading Card Game Deck List ******\n\n##Pokémon - 4\n\n* 4 Ralts SVI 84\n\n"
    "##Trainer Cards - 2\n\n* 2 Pokégear 3.0 SVI 186\n\n##Energy - 4\n\n* 4 Psychic Energy  5\n\n"
    "Total Cards - 10",
    "typed": "**Pokemon**\n- 4 ralts\n**Trainers**\n- 2 pokegear (SVI 186)\n**Energy**\n- 4 psychic",
}

SAMPLES = {**YUGIOH, **MAGIC, **POKEMON}
