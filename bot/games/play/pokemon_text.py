"""Pokémon and Pocket effects, read from rules text. Every sentence must match a pattern."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot.cards.details import PokemonDetails
from bot.decks.deck import Card
from bot.games.effects.definition import (
    EVERY_CARD,
    EVOLUTION_AREAS,
    FIRST_PLAYER_FIRST_TURN,
    FIRST_TURN,
    GAME_FLAG_PREFIX,
    GOING_FIRST,
    LATER_TURN,
    SUPPORTER_FLAG,
    Area,
    Branch,
    Draw,
    Effect,
    EndTurn,
    Look,
    Move,
    Redraw,
    Shuffle,
    Step,
    build_search,
    iter_steps,
)
from bot.games.effects.filters import ANY_CARD, Criteria, build_filter, get_traits
from bot.games.play.grammar import Grammar, UnreadableTextError, parse_number
from bot.games.play.pokemon_selectors import parse_moves, parse_selector

_PRIZE_COUNT = 6
_HAND, _LIBRARY, _REVEALED = Area.HAND, Area.LIBRARY, Area.REVEALED
_DESTINATIONS = {"hand": _HAND, "bench": Area.FIELD}
_SEARCH_OR_DRAW = re.compile(
    r"(?i)search(?:es)? (?:your|their) deck|(?<!opponent )\bdraws?\b"
    r"|(?:top|bottom) (?:\d+ )?cards? of your deck|(?:from|in) (?:your|their) deck"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\(((?:except|excluding)[^()]*)\)", r"\1"),
        (r"\s*\([^()]*\)", ""),
        (r"\.(?=[A-Z])|\.?\n", ". "),
        (r"his or her|their", "your"),
        (r",? (?:and )?(?:reveal|show) (?:it|them|those cards)(?: to your opponent)?(?:,? and|,) ", " and "),
        (r"(?:Then, (?:that player )?shuffles? your deck|Shuffle your deck afterwards?)\.", ""),
        (r"You (?:can|may) play only (?:one|1) (?:Supporter|Stadium) card (?:each|during your) turn\.", ""),
        (r"When you play this card, put it next to your Active Pokémon\. When your turn ends, "
         r"discard this card\.", ""),
        (r"Put it next to the Active Spot, and discard it if another Stadium comes into play\.", ""),
        (r"A Stadium with the same name can't be played\.|You may play as many Item cards[^.]*\.", ""),
        (r"\s+", " "),
    )
]  # fmt: skip


def _move_all(source: Area, destination: Area) -> Move:
    return Move(source, destination, EVERY_CARD)


def _build_steps(*steps: Step) -> Effect:
    return Effect(steps)


def _build_cost(count: str, selector: str | None, destination: Area = Area.DISCARD) -> Effect:
    card_filter = parse_selector(selector) if selector else ANY_CARD
    return Effect(costs=(Move(_HAND, destination, parse_number(count), card_filter),))


def _build_coin(heads: str, tails: str | None) -> Effect:
    return _build_steps(Branch((_parse_steps(heads), _parse_steps(tails or "")), random=True))


def _build_coins(count: str, condition: str, text: str) -> Effect:
    steps = _parse_steps(text)
    if condition.lower().startswith("for each"):
        return Effect((Branch((steps, ()), random=True),) * int(count))
    for _ in range(int(count)):
        steps = (Branch((steps, ()), random=True),)
    return Effect(steps)


def _build_look(count: str, selection: str, area: str, rest: str) -> Effect:
    of_them = re.fullmatch(r"(up to )?(\w+) of them", selection)
    if of_them:
        moves: tuple[Step, ...] = (
            Move(_REVEALED, _HAND, parse_number(of_them[2]), optional=bool(of_them[1])),
        )
    else:
        moves = parse_moves(selection, _REVEALED, _DESTINATIONS[area.lower()])
    rest = rest.lower()
    areas = {"bottom": Area.BOTTOM, "discard": Area.DISCARD, "lost zone": Area.EXILE, "shuffle": _LIBRARY}
    destination = next((area for word, area in areas.items() if word in rest), Area.TOP)
    return _build_steps(Look(int(count)), *moves, _move_all(_REVEALED, destination))


def _build_random(count: str, selector: str) -> Effect:
    return _build_steps(Move(_LIBRARY, _HAND, parse_number(count), parse_selector(selector), random=True))


def _build_split_energy() -> Effect:
    # A single Energy goes to the hand. The engine has no "different from the last", hence one per type.
    types = ("grass", "fire", "water", "lightning", "psychic", "fighting", "darkness", "metal", "fairy")
    options = []
    for energy_type in types:
        other = (Criteria(frozenset({"basic energy"}), excluded_traits=frozenset({energy_type})),)
        search = build_search(build_filter("basic energy", energy_type))
        options.append((replace(search, then=(build_search(other, 1, Area.ATTACHED),)),))
    return _build_steps(Branch(tuple(options)))


_PUT = r"put (?:it|them|that card|those cards) (?:in|on)to your (hand|Bench)"
_OTHERS = r"the (?:other|remaining)(?: \d+)?(?: cards?)?"
_REST = (
    rf"((?:Shuffle {_OTHERS} (?:back into your deck|and put them on the bottom of your deck)|"
    rf"Discard {_OTHERS}"
    rf"|Put {_OTHERS} (?:in the Lost Zone|on the bottom of your deck|back on top of your deck(?: in "
    rf"any order)?)))"
)
_CAN_USE = r"You can (?:use|play) this card only"
_DRAW = r"(?:Then, )?(?:you )?draw"
_RULES: list[tuple[str, Callable[..., Effect]]] = [
    (rf"{_CAN_USE} if you discard (another|\d+)(?: other)? cards? from your hand",
     lambda count: _build_cost(count, None)),
    (r"You must discard (an?|\d+) (?:cards?|([^.]+?)) from your hand in order to use this Ability",
     _build_cost),
    (r"Discard (an?|\d+)(?: of the other| other)? (?:cards?|([^.]+?)) (?:from|in) your hand"
     r"(?:\. If you do,| in order to(?: play this card\.)?|\.)", _build_cost),
    (r"(?:You must )?Put (a|\d+) cards? from your hand on the bottom of your deck(?: in any order)?"
     r"(?:\. If you (?:do|put \d+ cards on the bottom of your deck in this way),| in order to use "
     r"this Ability)",
     lambda count: _build_cost(count, None, Area.BOTTOM)),
    (rf"{_CAN_USE} when it is the last card in your hand", lambda: Effect(maximum_hand_size=1)),
    (rf"{_CAN_USE} if you go second, and only during your first turn",
     lambda: Effect(blocked_by=frozenset({GOING_FIRST, LATER_TURN}))),
    (r"You can't use this card during your first turn", lambda: Effect(blocked_by=frozenset({FIRST_TURN}))),
    (r"You can't use more than 1 ([^.]+) Ability (?:each|during your) turn",
     lambda name: Effect(sets_flags=frozenset({name}), blocked_by=frozenset({name}))),
    (r"(?:If you use this Ability, |If you do, |If a player searches your deck in this way, )?your turn ends",
     lambda: _build_steps(EndTurn())),
    (r"Shuffle your hand into your deck\. Then, draw \d+ cards\. If you have exactly 6 Prize "
     r"cards remaining, "
     r"draw (\d+) cards instead", lambda count: _build_steps(_move_all(_HAND, _LIBRARY), Draw(int(count)))),
    (r"(?:Each player )?shuffles? your hand into your deck(?:\.| and|, then)",
     lambda: _build_steps(_move_all(_HAND, _LIBRARY))),
    (r"shuffle your hand and put it on the bottom of your deck\. If you put any cards on the bottom "
     r"of your deck "
     r"in this way,", lambda: Effect((_move_all(_HAND, Area.BOTTOM),), costs=(Move(_HAND, Area.BOTTOM),))),
    (r"Each player shuffles your hand and puts it on the bottom of your deck\. If either player "
     r"put any cards on the bottom of your deck in this way,",
     lambda: _build_steps(_move_all(_HAND, Area.BOTTOM))),
    (r"Each player shuffles the cards in your hand into your deck, then draws that many cards",
     lambda: _build_steps(Redraw(_LIBRARY))),
    (r"Count the cards in your hand, shuffle those cards into your deck, then draw that many cards plus (\d)",
     lambda extra: _build_steps(Redraw(_LIBRARY, int(extra)))),
    (r"Discard your hand(?: and|, then|\.)", lambda: _build_steps(_move_all(_HAND, Area.DISCARD))),
    (r"(?:Then, )?each player draws a card for each of your remaining Prize cards",
     lambda: _build_steps(Draw(_PRIZE_COUNT))),
    (r"Draw cards until you have (\d+) cards in your hand\. Before drawing cards, you may discard "
     r"any number of "
     r"cards from your hand",
     lambda count: _build_steps(Move(_HAND, Area.DISCARD, EVERY_CARD, optional=True),
                                Draw(int(count), True))),
    (rf"{_DRAW} cards (?:from your deck )?until you have (\d+) cards in your hand",
     lambda count: _build_steps(Draw(int(count), until=True))),
    (rf"{_DRAW}s? (a|\d+) cards?(?:,? and your opponent draws \d+ cards)?",
     lambda count: _build_steps(Draw(parse_number(count)))),
    (r"When you play this card, you may discard another card from your hand\. If you do, draw (\d) cards",
     lambda count: _build_steps(Move(_HAND, Area.DISCARD, optional=True, then=(Draw(int(count)),)))),
    (r"(?:Then, )?flip a coin\. If heads, ([^.]+\.)(?: If tails, ([^.]+\.))?", _build_coin),
    (r"Flip (\d) coins\. (For each heads|If both of them are heads), ([^.]+\.)", _build_coins),
    (r"Search your deck for up to 2 Basic Energy cards of different types and put 1 of them into your hand\. "
     r"Attach the other to 1 of your Pokémon", _build_split_energy),
    (r"Search your deck for a Stage 1 Pokémon that evolves from 1 of your Basic Pokémon and put it onto that "
     r"Pokémon to evolve it\. If that Pokémon was evolved in this way, that player may search "
     r"your deck for a "
     r"Stage 2 Pokémon that evolves from that Pokémon and put it onto that Pokémon to evolve it",
     lambda: _build_steps(build_search(build_filter("stage 1"), 1, Area.EVOLUTION_CHAIN))),
    (r"Search your deck for a card that has no Abilities and evolves from 1 of your Pokémon, and put "
     r"it onto that "
     r"Pokémon to evolve it\. You can use this card on a Pokémon you put down when you were setting up[^.]*",
     lambda: _build_steps(build_search(build_filter("no abilities"), 1, Area.EVOLUTION_SAME_TURN))),
    (r"Search your deck for a card that evolves from 1 of your Pokémon and put it onto that Pokémon(?: "
     r"to evolve it)?"
     r"\. You can't use this card during your first turn or on a Pokémon that was put into play this turn",
     lambda: _build_steps(build_search(build_filter("evolution"), 1, Area.EVOLUTION))),
    (r"Search your deck for (a|\d) cards?(?:\. S|, s)huffle your deck, then put (?:that card|those "
     r"cards) on top of "
     r"it(?: in any order)?",
     lambda count: _build_steps(build_search(ANY_CARD, parse_number(count), Area.TOP))),
    (rf"Search your deck for ([^.]+?),? and {_PUT}",
     lambda selection, area: Effect(parse_moves(selection, _LIBRARY, _DESTINATIONS[area.lower()]))),
    (r"Search your deck for ([^.]+? Energy cards?) and attach (?:it|them) to (?:1 of your|your|this) Pokémon"
     r"(?: in any way you like)?", lambda selection: Effect(parse_moves(selection, _LIBRARY, Area.ATTACHED))),
    (r"Put (a|\d) random (?:cards from among )?([^.]+?) from your deck into your hand", _build_random),
    (r"Put ([^.]+?) from your discard pile into your hand(?:\. You can't choose [^.]+ you "
     r"discarded with[^.]+)?",
     lambda selection: Effect(parse_moves(selection, Area.DISCARD, _HAND))),
    (r"Shuffle ([^.]+?) from your discard pile into your deck",
     lambda selection: _build_steps(*parse_moves(selection, Area.DISCARD, _LIBRARY), Shuffle())),
    (r"Look at the top (\d+) cards of your deck(?:\. You may reveal| and put|\. Put|, choose|\. "
     r"Choose) ([^.]+?)"
     rf"(?: you find there)?,?(?: and put (?:it|them))? (?:in|on)to your (hand|Bench)\. {_REST}",
     _build_look),
    (r"Look at the top card of your deck\. You may put that card into your hand\. If you don't, "
     r"discard that card "
     r"and draw a card",
     lambda: _build_steps(Look(1), Move(_REVEALED, _HAND, optional=True,
                                        otherwise=(_move_all(_REVEALED, Area.DISCARD), Draw(1))))),
    (r"Look at the top card of your deck\. If that card is an? ([^.,]+), put it into your hand\. "
     r"If it is not "
     r"[^.,]+, put it on the bottom of your deck",
     lambda selector: _build_steps(Look(1), Move(_REVEALED, _HAND, EVERY_CARD, parse_selector(selector)),
                                   _move_all(_REVEALED, Area.BOTTOM))),
    (r"Look at the top (\d) cards of your deck and put them back (?:on top of your deck )?in any order",
     lambda count: _build_steps(Look(int(count)), _move_all(_REVEALED, Area.TOP))),
    (r"Choose a Pokémon in your hand and switch it with a random Pokémon in your deck",
     lambda: Effect((Move(_LIBRARY, _HAND, 1, build_filter("pokemon"), random=True),
                     _move_all(_REVEALED, _LIBRARY)),
                    costs=(Move(_HAND, _REVEALED, 1, build_filter("pokemon")),))),
    # These need an opponent, damage or an attack, none of which occurs.
    (r"During this turn, your Pokémon(?:'s attacks do \d+ more damage[^.]*| can't attack)", Effect),
    (r"If your opponent(?: has \d or fewer Prize cards remaining|'s Active Pokémon is [^.,]+), draw \d+ "
     r"(?:more cards|cards instead)", Effect),
    (r"Switch out your opponent's Active Pokémon to the Bench|Your opponent reveals your hand(?=\.)", Effect),
    (r"Heal \d+ damage from [^.,]+(?=\.(?! If))", Effect),
]  # fmt: skip
_GRAMMAR = Grammar(_RULES)

_VSTAR_FLAGS = frozenset({f"{GAME_FLAG_PREFIX}VSTAR Power"})
_EFFECTS_BY_NAME = {
    "Forest Seal Stone": Effect(
        (build_search(ANY_CARD),),
        destination=Area.ATTACHED,
        sets_flags=_VSTAR_FLAGS,
        blocked_by=_VSTAR_FLAGS,
        needs_in_play=build_filter("V"),
    ),
    "Rare Candy": Effect(costs=(Move(_HAND, Area.EVOLUTION_FROM_BASIC, 1, build_filter("stage 2")),)),
    # The mode with one copy; two at once recover cards instead.
    "Puzzle of Time": Effect((Look(3), _move_all(_REVEALED, Area.TOP))),
}


def read_pokemon_effects(card: Card, *, is_pocket: bool) -> tuple[Effect, ...]:
    """Return the effects of the card's text that are understood in full."""
    details = card.details
    if not isinstance(details, PokemonDetails):
        return ()
    if card.name in _EFFECTS_BY_NAME:
        return (_EFFECTS_BY_NAME[card.name],)
    texts = [ability.text for ability in details.abilities or ()]
    if "trainer" in card.tags and "tool" not in card.tags:
        texts = [details.text or ""]
    effects = []
    for text in texts:
        try:
            if "trainer" in card.tags:
                effect = _parse_trainer(card, _normalize_text(text), is_pocket=is_pocket)
            else:
                effect = _parse_ability(card, _normalize_text(text))
        except UnreadableTextError:
            continue
        steps = list(iter_steps(effect.costs + effect.steps))
        recovers = any(isinstance(step, Move) and step.source is Area.DISCARD for step in steps)
        # The discard pile does not record which cards this effect put there, and those may not be taken.
        if any(map(_can_gain_cards, steps)) and not (recovers and effect.costs):
            is_discarded = recovers and effect.destination is Area.DISCARD
            effects.append(replace(effect, destination=Area.EXILE) if is_discarded else effect)
    return tuple(effects)


def list_pokemon_placements(card: Card) -> tuple[Effect, ...]:
    """Return the ways in which the game's rules put `card` into play from the hand."""
    traits = get_traits(card)
    is_played_as_basic = re.match(
        r"Play [^.]+ as if it were [^.]*Basic", getattr(card.details, "text", None) or ""
    )
    if is_played_as_basic or ("basic" in traits and "energy" not in traits):
        return (Effect(destination=Area.FIELD),)
    if "evolution" in traits:
        return (Effect(destination=Area.EVOLUTION),)
    if "tool" in traits:
        return (Effect(destination=Area.ATTACHED),)
    if "energy" in traits or "stadium" in traits:
        flags = frozenset({"energy" if "energy" in traits else "stadium"})
        return (Effect(destination=Area.ATTACHED, sets_flags=flags, blocked_by=flags),)
    return ()


def has_pokemon_search_text(card: Card) -> bool:
    details = card.details
    if not isinstance(details, PokemonDetails):
        return False
    texts = [details.text or "", *(ability.text for ability in details.abilities or ())]
    own_texts = (re.sub(r"(?:^|(?<=[.\n]))\s*Your opponent [^.]*\.", "", text) for text in texts)
    return any(map(_SEARCH_OR_DRAW.search, own_texts))


def _can_gain_cards(step: Step) -> bool:
    if isinstance(step, Move):
        return step.source is not _HAND or step.destination in EVOLUTION_AREAS
    return isinstance(step, Draw | Redraw | Look)


def _normalize_text(text: str) -> str:
    text = text.replace("’", "'").replace("Pokemon", "Pokémon")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text.strip()


def _parse_steps(text: str) -> tuple[Step, ...]:
    effect = _GRAMMAR.parse(text)
    if effect != Effect(effect.steps):
        raise UnreadableTextError(text)
    return effect.steps


def _parse_trainer(card: Card, text: str, *, is_pocket: bool) -> Effect:
    if "stadium" in card.tags:
        match = re.fullmatch(r"Once during each player's turn, that player may (.+)", text)
        if not match:
            raise UnreadableTextError(text)
        body = match[1].replace("that player puts", "put")
        return replace(_GRAMMAR.parse(body), source=Area.FIELD, destination=Area.FIELD)
    text, exception_count = re.subn(
        r"If you go first, you may use this card during your first turn\. ", "", text
    )
    effect = _GRAMMAR.parse(text)
    if "supporter" not in card.tags:
        return effect
    return add_supporter_limits(effect, allows_first_turn=is_pocket or bool(exception_count))


def add_supporter_limits(effect: Effect, *, allows_first_turn: bool) -> Effect:
    blocked_by = {SUPPORTER_FLAG} | (set() if allows_first_turn else {FIRST_PLAYER_FIRST_TURN})
    return replace(
        effect, sets_flags=effect.sets_flags | {SUPPORTER_FLAG}, blocked_by=effect.blocked_by | blocked_by
    )


def _parse_ability(card: Card, text: str) -> Effect:
    match = re.fullmatch(
        r"(?P<cost>You must [^.]+\. )?(?:Once during your (?P<first>first )?turn, )?(?:[Ww]hen you play "
        r"this (?:Pokémon|card) from your hand (?P<trigger>onto your Bench|to evolve 1 of your Pokémon)"
        r"(?: during your turn)?, )?(?:if you have any (?P<required>[^.,]+) in play, )?"
        r"(?P<vstar>During your turn, )?you may (?:use this Ability\. )?(?P<body>.+)",
        text,
    )
    if not match or (match["vstar"] and "vstar" not in get_traits(card)):
        raise UnreadableTextError(text)
    effect = _GRAMMAR.parse((match["cost"] or "") + match["body"])
    flags = _VSTAR_FLAGS if match["vstar"] else frozenset()
    trigger = match["trigger"]
    return replace(
        effect,
        source=_HAND if trigger else Area.FIELD,
        destination=Area.EVOLUTION if trigger and "evolve" in trigger else Area.FIELD,
        sets_flags=effect.sets_flags | flags,
        blocked_by=effect.blocked_by | flags | ({LATER_TURN} if match["first"] else set()),
        needs_in_play=parse_selector(match["required"]) if match["required"] else None,
    )
