"""The game that a request implies through an option that only one family of games has."""

from bot.cards.metadata import is_same_family
from bot.models.request import Request
from bot.query.words import split_words

_GAMES_BY_OPTION = dict.fromkeys(("basics", "supporters", "energy", "knockout"), "pokemon") | {
    "lands": "magic"
}


def select_default_game(request: Request, usual_game: str | None) -> str | None:
    """Return the game that `request` implies, or `usual_game` if there is none or it is of that family."""
    implied = next(
        (game for name, game in _GAMES_BY_OPTION.items() if getattr(request, name) is not None), None
    )
    axes = [split_words(axis)[:1] for axis in (request.rows, request.columns) if axis]
    # With `cards` or `deck`, the axis `basics` can be a group or a tag.
    if implied is None and ["basics"] in axes and request.cards is None and request.deck is None:
        implied = "pokemon"
    return usual_game if implied is None or is_same_family(implied, usual_game) else implied
