"""/opening: the opening-hand report of a deck, or whether to keep one hand."""

from dataclasses import replace

from bot.calculations.opening import evolutions, keep_or_mulligan, magic, pokemon, tags
from bot.calculations.scenario.model import Scenario, build_scenario
from bot.calculations.scenario.options import check_options, choose_game
from bot.calculations.scenario.pool import select_deck
from bot.calculations.scenario.whole_deck import build_whole_deck_scenario
from bot.cards.metadata import MAGIC, POKEMON
from bot.errors import Example, InvalidDealError, UserError
from bot.games.rules import GAMES, Game, Mulligan
from bot.models.report import NextQuestion, Report
from bot.models.request import Context, Request
from bot.text_format import format_list

# Each option is shorthand for a group in `cards`: the group, the games it applies to, and an example.
_GROUP_OPTIONS = {
    "starters": ("starter", tuple(GAMES), Example(game="pokemon", basics=9, starters=5)),
    "supporters": ("supporter", POKEMON, Example(game="pokemon", basics=9, supporters=15)),
    "energy": ("energy", ("pokemon",), Example(game="pokemon", basics=9, energy=16)),
    "lands": ("land", MAGIC, Example(game="magic", lands=24)),
}


def build_opening_report(request: Request, context: Context) -> Report:
    check_options(request)
    # `keep` needs no `mulligans` here, since both reports that use it have a default limit.
    game = choose_game(replace(request, keep=None), context, select_deck(request, context))
    expanded = _expand_group_options(request, game)
    _check_knockout(request, game)
    if request.evolutions and (request.hand is not None or not game.has_basic_rule):
        raise UserError("evolutions is a report on a whole Pokémon deck. Leave it out.")
    if request.hand is not None:
        scenario = build_scenario(keep_or_mulligan.with_defaults(expanded, game), context)
        report = keep_or_mulligan.build_report(scenario, request.mulligans)
    else:
        if expanded.keep is not None and expanded.mulligans is None:
            expanded = replace(expanded, mulligans=game.default_mulligans)
        scenario = build_whole_deck_scenario(expanded, context)
        report = _build_game_report(scenario)
    return replace(report, next_questions=_build_next_questions(request, scenario))


def _build_game_report(scenario: Scenario) -> Report:
    if scenario.request.evolutions:
        return evolutions.build_report(scenario)
    if scenario.game.has_basic_rule:
        return pokemon.build_report(scenario)
    if scenario.game.mulligan is Mulligan.LONDON and magic.LAND in scenario.symbols.by_tag:
        return magic.build_report(scenario)
    return tags.build_report(scenario)


def _expand_group_options(request: Request, game: Game) -> Request:
    groups = [] if request.cards is None else [request.cards]
    for option, (group, games, example) in _GROUP_OPTIONS.items():
        if (count := getattr(request, option)) is None:
            continue
        if game.key not in games:
            titles = format_list(GAMES[key].title for key in games)
            raise UserError(
                f"{option} is for {titles}, and this is {game.title}. Use cards instead.", example
            )
        if request.deck is not None:
            raise UserError(f"Give {option} or deck, not both: a saved deck has its own counts.", example)
        is_basic = option == "starters" and game.has_basic_rule
        groups.append(f"{count} {group}{' #basic' * is_basic}")
    if request.starters is not None and request.basics is not None and request.starters > request.basics:
        raise InvalidDealError(
            "Ideal starters are among the Basics, so starters cannot be more than basics.",
            Example(basics=request.starters, starters=request.starters),
        )
    return replace(request, cards=", ".join(groups) if groups else None)


def _check_knockout(request: Request, game: Game) -> None:
    if request.knockout is not None and not game.has_basic_rule:
        raise UserError(f"knockout is about a lone Basic Pokémon, and this is {game.title}. Leave it out.")


def _build_next_questions(request: Request, scenario: Scenario) -> tuple[NextQuestion, ...]:
    request = replace(request, game=scenario.game.key)
    buttons = []
    game, opposite_seat = scenario.game, scenario.moment.opposite_seat
    # `hand` is valid only for its own seat if the hand sizes differ.
    if (game.has_asymmetric_seats or request.evolutions) and not (request.hand and game.bonus_going_second):
        buttons.append(NextQuestion(f"Going {opposite_seat}", replace(request, going=opposite_seat)))
    if request.hand is not None:
        return tuple(buttons)
    if game.has_basic_rule and not request.evolutions and evolutions.list_final_stages(scenario):
        lines = replace(request, evolutions=True, want=None, turn=None, knockout=None)
        buttons.append(NextQuestion("Evolution lines", lines))
    for option, noun in (("basics", "Basic"), ("lands", "land")):
        if (count := getattr(request, option)) is not None:
            if count > max(1, request.starters or 0):
                buttons.append(NextQuestion(f"−1 {noun}", replace(request, **{option: count - 1})))
            if scenario.deal.copies[scenario.pool.other]:
                buttons.append(NextQuestion(f"+1 {noun}", replace(request, **{option: count + 1})))
    sample = Request(
        "draw",
        game=game.key,
        cards=scenario.request.cards,
        deck=request.deck,
        size=request.size,
        basics=request.basics,
        going=request.going,
        want=request.want,
        turn=request.turn if request.want else None,
    )
    if game.key in MAGIC and scenario.pool.deck:
        buttons.append(
            NextQuestion("Mana", Request("mana", game=game.key, deck=request.deck, going=request.going))
        )
    return (*buttons, NextQuestion("Sample hand", sample))
