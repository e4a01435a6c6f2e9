"""Checks that a question can be played under its game's rules."""

from collections.abc import Sequence
from typing import cast

from bot.cards.metadata import MAGIC, POKEMON
from bot.engine.bits import list_set_bits
from bot.engine.goal import AtLeast, Goal
from bot.errors import InvalidDealError, UserError
from bot.games.effects.definition import PLAY_AREAS
from bot.games.play.card_effects import list_effects
from bot.games.play.goals import CanPay, Cast, InPlay, PlayGoal, get_deadline, list_leaves
from bot.games.play.question import PlayQuestion
from bot.games.rules import BasicRule


def validate_question(question: PlayQuestion) -> None:
    game, leaves = question.deal.game, list_leaves(question.goal)
    question.deal.check_rules([leaf.scope for leaf in leaves if isinstance(leaf, AtLeast)])
    if game.key not in MAGIC and any(isinstance(leaf, Cast | CanPay) for leaf in leaves):
        raise UserError(f"“cast” and “mana” are for Magic, and the game is {game.title}.")
    if game.key not in (*MAGIC, *POKEMON) and any(isinstance(leaf, InPlay) for leaf in leaves):
        raise UserError(f"“in play” is for Pokémon and Magic, and the game is {game.title}.")
    for leaf in leaves:
        if isinstance(leaf, InPlay | Cast):
            _validate_cards(question, leaf)


def _validate_cards(question: PlayQuestion, leaf: InPlay | Cast) -> None:
    """Refuse a leaf none of whose cards has a known way to be played, since its 0% would mislead."""
    cards = [question.deal.cards[index] for index in list_set_bits(leaf.cards)]
    cards += [leaf.commander] if isinstance(leaf, Cast) and leaf.commander else []
    effects = [e for card in cards for e in list_effects(card, question.deal.game.key, question.overrides)]
    if not cards or any(
        e.is_cast if isinstance(leaf, Cast) else e.destination in PLAY_AREAS for e in effects
    ):
        return
    if cards[0].details is None:
        raise UserError(f"The rules text of {cards[0].name} is not known, so it cannot be played.")
    raise UserError(
        f"{cards[0].name} {'has no mana cost to pay' if isinstance(leaf, Cast) else 'does not stay in play'}."
    )


def validate_deck(question: PlayQuestion, copies: Sequence[int]) -> None:
    deal = question.deal
    deal.check_deck(copies, max(map(get_deadline, list_leaves(question.goal)), default=0))
    if deal.game.basic_rule is not BasicRule.NONE and not any(
        copies[card] for card in list_set_bits(deal.starters)
    ):
        raise InvalidDealError("A deck with no Basic Pokémon can never start a game.")


def to_counting_goal(goal: PlayGoal) -> Goal | None:
    """Return `goal` if it has only leaves that counting can evaluate."""
    return cast(Goal, goal) if all(isinstance(leaf, AtLeast) for leaf in list_leaves(goal)) else None
