"""Validation of the parts `cast`, `mana` and `in play` against the cards, and the turn that is on curve."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from bot.cards.details import PokemonDetails
from bot.cards.metadata import MAGIC, POKEMON
from bot.decks.deck import Card
from bot.engine.bits import list_set_bits
from bot.errors import Example, UserError
from bot.games.mana.cost import parse_cost
from bot.games.mana.deck import Spell, list_spells, read_land
from bot.query.symbols import Symbol, SymbolKind
from bot.query.tree import IN_OPENING, Action, Count, Join, Node, rewrite_tree
from bot.text_format import format_list, format_quoted

if TYPE_CHECKING:
    from bot.calculations.scenario.model import Scenario

_FACTS_HINT = "Use a saved deck or real card names, with the card facts loaded."


def bind_actions(scenario: "Scenario", tree: Node) -> Node:
    """Return `tree` with `curve_turn` set in each count that has an action, or raise a UserError."""

    def bind_node(node: Node) -> Node:
        if not isinstance(node, Count) or node.action is None:
            return node
        if commanders := _resolve_commander_tag(scenario, node):
            return rewrite_tree(commanders, bind_node)
        _check_context(scenario, node, node.action)
        turns = _list_curve_turns(scenario, node)
        if len(turns) > 1 and (node.is_on_curve or (node.deadline, scenario.moment.turn) == (None, None)):
            raise UserError(
                f"The cards of {format_quoted(node.names[0].label)} are on curve on different turns. "
                "Give turn, or a deadline such as “by turn 3”.",
                Example(turn=max(turns)),
            )
        cost = parse_cost(node.cost).text if node.cost else ""
        follows = node.follows if (node.follows or 0) > IN_OPENING else None
        return replace(node, curve_turn=min(turns, default=1), cost=cost, follows=follows)

    return rewrite_tree(tree, bind_node)


def _resolve_commander_tag(scenario: "Scenario", count: Count) -> Node | None:
    """Return `count` as casts of commanders if only they have its tags, such as a list's `#commander`."""
    tags = {name.label for name in count.names if name.kind is SymbolKind.TAG}
    casts = tuple(
        replace(
            count,
            minimum=1,
            different=None,
            names=(Symbol(card.name, SymbolKind.CARD),),
            action=Action.CAST,
            is_commander=True,
        )
        for card in scenario.commanders
        if card.tags & tags
    )
    if count.cards or count.maximum is not None or count.minimum not in range(1, len(casts) + 1):
        return None
    return Join("or" if count.minimum == 1 else "and", casts, is_grouped=True) if len(casts) > 1 else casts[0]


def list_cards(scenario: "Scenario", count: Count) -> list[Card]:
    """Return the cards that `count` names, in the library or the command zone."""
    if count.is_commander:
        return [card for card in scenario.commanders if card.name == count.names[0].label]
    return [scenario.pool.cards[index] for index in list_set_bits(count.cards)]


def require_spells(card: Card, *, is_commander: bool = False) -> list[Spell]:
    """Return the faces of `card` that can be cast, or raise a UserError if a cost is unknown."""
    spells = list_spells(card, is_commander=is_commander)
    if spells is None:
        raise UserError(
            f"I do not know what {card.name} costs. {_FACTS_HINT} Or write the cost: mana 1WW by turn 3."
        )
    return spells


def get_previous_stage(card: Card) -> str | None:
    is_evolution = isinstance(card.details, PokemonDetails) and "basic" not in card.tags
    return getattr(card.details, "evolves_from", None) if is_evolution else None


def count_evolutions(card: Card) -> int:
    """Return how often a Basic evolves to become `card`, without Rare Candy."""
    return bool(get_previous_stage(card)) + bool(getattr(card.details, "basic_name", None))


def _check_context(scenario: "Scenario", count: Count, action: Action) -> None:
    game, moment = scenario.game, scenario.moment
    if game.key not in (*MAGIC, *(POKEMON if action is Action.IN_PLAY else ())):
        titles = "Pokémon and Magic" if action is Action.IN_PLAY else "Magic"
        raise UserError(f"“{action}” is for {titles}, and this is {game.title}. Ask for the cards you draw.")
    if count.deadline is not None and count.deadline <= IN_OPENING:
        raise UserError(f"“{action}” needs a turn, and not a hand or a number of cards. Write “by turn 1”.")
    if moment.drawn is not None and not moment.is_sample_hand:
        raise UserError(f"“{action}” counts turns from the start of a game. Give turn in place of drawn.")
    if action is not Action.IN_PLAY:
        _require_lands(scenario.pool.cards)


def _require_lands(cards: Sequence[Card]) -> None:
    if untyped := [card.name for card in cards if card.copies and not card.type_known]:
        raise UserError(f"I cannot tell whether {format_list(untyped, 'or', 3)} makes mana. {_FACTS_HINT}")
    lands = [(card, land) for card in cards if (land := read_land(card))]
    if all(card.details is None and land.unread for card, land in lands):
        raise UserError(f"I do not know what mana these cards make. {_FACTS_HINT} Or count lands: 3 lands.")


def _list_curve_turns(scenario: "Scenario", count: Count) -> set[int]:
    """Return the turn that is on curve for each card of `count` that its action applies to."""
    if count.action is Action.PAY:
        return {parse_cost(count.cost).curve_turn}
    cards, turns = list_cards(scenario, count), set()
    for card in cards:
        if scenario.game.key in POKEMON:
            if card.details is None and "basic" not in card.tags:
                raise UserError(f"I do not know how {card.name} comes into play. {_FACTS_HINT}")
            turns.add(1 + count_evolutions(card))
        elif count.action is Action.IN_PLAY and read_land(card):
            turns.add(max(1, count.minimum))
        elif spells := require_spells(card):
            turns.add(spells[0].cost.curve_turn)
    mana_values = {getattr(card.details, "mana_value", None) for card in cards}
    if len(turns) > 1 and len(mana_values) == 1 and (mana_value := mana_values.pop()):
        return {mana_value}  # In `cast a 2 drop`, a cost with X is not on a later turn.
    if cards and not turns:
        raise UserError(f"{cards[0].name} has no mana cost, so it is not cast. Ask for it “in play”.")
    return turns
