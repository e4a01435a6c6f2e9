"""Selection of a request's game, and validation of its options."""

from bot.calculations.scenario.implied_game import select_default_game
from bot.calculations.scenario.mid_game import check_mid_game_options, is_mid_game
from bot.cards.metadata import MAGIC, POKEMON, YUGIOH, is_same_family
from bot.decks.deck import Deck
from bot.decks.effects import EFFECT_HINT
from bot.errors import Example, GameRequiredError, InvalidDealError, UserError
from bot.games.rules import GAMES, Game, build_generic_game
from bot.models.request import OPTIONS, Context, Request
from bot.text_format import format_count, format_list, format_quoted

PLAYABLE_GAMES = (*POKEMON, *MAGIC, *YUGIOH)
"""The games whose cards are played from their rules text."""

_EXCLUSIVE_OPTIONS = (
    ("drawn", "turn", "each sets how many cards you see", Example(copies=3, turn=2)),
    ("copies", "cards", "each describes the deck", Example(cards="3 ash, 12 starter", want="ash")),
    ("copies", "deck", "a saved deck has its own counts", Example(deck="Branded", want="ash")),
    ("cards", "deck", "each describes the deck", Example(deck="Branded", want="ash")),
    ("basics", "deck", "a saved deck has its own Basics", Example(deck="Gardevoir", want="2 basics")),
)


def check_options(request: Request) -> None:
    """Raise a UserError for a number out of range, or for options that contradict each other."""
    for name, option in OPTIONS.items():
        if (value := getattr(request, name)) is not None:
            option.check_bounds(name, value)
    for first, second, reason, example in _EXCLUSIVE_OPTIONS:
        if getattr(request, first) is not None and getattr(request, second) is not None:
            raise UserError(f"Give {first} or {second}, not both: {reason}.", example)
    if request.going not in (None, *OPTIONS["going"].choices):
        raise UserError("going is either first or second.", Example(going="second"))
    if is_mid_game(request):
        check_mid_game_options(request)


def choose_game(request: Request, context: Context, deck: Deck | None) -> Game:
    """Return the request's game, else the deck's, else the implied or usual one, and validate the options."""
    key = request.game or (deck and deck.game) or select_default_game(request, context.usual_game)
    if key and key not in GAMES:
        games = format_list(GAMES, maximum=len(GAMES))
        raise UserError(
            f"I do not know the game {format_quoted(key)}. The games are {games}.", Example(game="yugioh")
        )
    game = GAMES[key] if key else None
    if not request.game and not (deck and deck.game):
        game = _choose_generic_game(request, deck, game) or game
    if game is None:
        raise build_game_required_error()
    if deck and deck.game and not is_same_family(deck.game, game.key):
        deck_label = f"Your last deck, {deck.name}," if context.last_deck else deck.name
        raise UserError(
            f"{deck_label} is a {GAMES[deck.game].title} deck, so it cannot be dealt as {game.title}. "
            "Leave out game, or choose other cards."
        )
    _check_rules(request, game, has_user_effects=bool(deck and deck.effects))
    return game


def build_game_required_error() -> GameRequiredError:
    return GameRequiredError(
        "Which game is this? It decides the deck size, the hand and the draws.", Example(game="yugioh")
    )


def _choose_generic_game(request: Request, deck: Deck | None, default_game: Game | None) -> Game | None:
    """Return a generic game for `size` with `drawn`, unless `default_game` can deal that."""
    size = request.size or (deck.size if deck else None)
    rule_options = (request.going, request.basics, request.mulligans, request.keep, request.effects)
    if size is None or request.drawn is None or any(rule_options):
        return None
    if default_game and max(request.drawn, default_game.hand) + (default_game.prizes or 0) <= size:
        return None
    return build_generic_game(size, request.drawn)


def _check_rules(request: Request, game: Game, *, has_user_effects: bool) -> None:
    if request.basics is not None and not game.has_basic_rule:
        raise UserError(
            f"basics counts Basic Pokémon, and this is {game.title}.", Example(game="pokemon", basics=9)
        )
    if request.effects and game.key not in PLAYABLE_GAMES and not has_user_effects:
        raise UserError(
            f"effects plays the cards of Pokémon, Magic and Yu-Gi-Oh!, and this is {game.title}. "
            f"{EFFECT_HINT} Use extra for bonus draws.",
            Example(extra=2),
        )
    if request.effects and is_mid_game(request) and not game.draw_spells:
        raise UserError(
            "effects plays a game from turn 1, and gone with drawn is mid-game. Leave out effects."
        )
    if (request.mulligans or request.keep is not None) and not game.max_mulligans:
        hint = " A hand always has a Basic." if game.has_basic_rule else ""
        raise UserError(f"You cannot choose to mulligan in {game.title}.{hint} Leave out mulligans and keep.")
    if (request.mulligans or 0) > game.max_mulligans:
        maximum = game.max_mulligans
        raise InvalidDealError(
            f"{game.title} allows at most {format_count(maximum, 'mulligan')}.", Example(mulligans=maximum)
        )
    if request.keep is not None and not request.mulligans:
        raise UserError(
            "keep says when to mulligan, so it needs mulligans too.", Example(mulligans=1, keep="2-5 lands")
        )
