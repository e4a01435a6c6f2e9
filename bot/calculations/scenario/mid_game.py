"""Mid-game requests: `gone` with `drawn` counts the next cards from the remaining deck."""

from bot.engine.goal import Zone
from bot.errors import UserError
from bot.games.rules import Game
from bot.models.request import Request
from bot.query.deadlines import format_deadline
from bot.query.tree import Node, iter_counts

_MESSAGE_PREFIX = "gone with drawn counts the next cards in mid-game"


def is_mid_game(request: Request) -> bool:
    return request.gone is not None and request.drawn is not None


def check_mid_game_options(request: Request) -> None:
    """Raise a UserError for an option that applies only to the start of a game."""
    for option in ("going", "mulligans", "keep"):
        if getattr(request, option):
            raise UserError(
                f"{_MESSAGE_PREFIX}, so {option} does not apply. Leave out {option}, or leave out "
                "drawn to deal "
                "a new game without the cards in gone."
            )


def check_mid_game_question(tree: Node, game: Game) -> None:
    """Raise a UserError for a deadline or zone that depends on the game's set-up."""
    for count in iter_counts(tree):
        if count.deadline is not None:
            deadline = format_deadline(count.deadline)
            raise UserError(
                f"{_MESSAGE_PREFIX}, so “{deadline}” does not apply. Leave it out, and set drawn to "
                "the number of "
                "cards that you will draw."
            )
        if count.zone is not Zone.SEEN and game.prizes != 0:
            raise UserError(
                f"{_MESSAGE_PREFIX}, where the number of {game.prize_name} left is unknown, so “prized” and "
                f"“in deck” cannot be counted. For the chance that a card is among your {game.prize_name}, "
                "leave out those words and set drawn to the number still face down."
            )


def describe_face_down_cards(game: Game) -> str:
    """Return the note on how face-down cards are counted, or "" if `game` has none."""
    if game.prizes == 0:
        return ""
    return (
        f"Face-down {game.prize_name} count among the cards left, since any unseen card is as likely to "
        "come next. List them in gone only if you know which cards they are."
    )
