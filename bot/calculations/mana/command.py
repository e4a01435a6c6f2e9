"""/mana: whether a deck's lands pay for its spells on curve."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from time import thread_time

from bot.calculations.compare.swap import apply_swap
from bot.calculations.mana.commander import add_commander_turns
from bot.calculations.mana.comparison import build_comparison
from bot.calculations.mana.summary import build_summary, build_unknown_costs_report
from bot.calculations.scenario.options import check_options, choose_game
from bot.cards.metadata import MAGIC
from bot.decks.completeness import require_complete_deck
from bot.decks.deck import Deck
from bot.errors import Example, UserError
from bot.games.mana.report import ManaReport, build_mana_report
from bot.games.rules import GAMES, Game
from bot.models.report import NextQuestion, Report
from bot.models.request import Context, Request
from bot.text_format import format_count

_MIN_SWAP_GAIN = Fraction(1, 2000)
"""A smaller gain is displayed as 0.0 points."""
_METHOD = (
    "Lands alone pay, one is played a turn in the best order for each cost, and life is always paid. "
    "Whether the spell itself is drawn plays no part."
)


def build_mana_command_report(request: Request, context: Context) -> Report:
    start = thread_time()
    check_options(request)
    deck, game = _select_magic_deck(request, context)
    compute_figures = partial(
        build_mana_report,
        game=game,
        automata={},
        second=request.going == "second",
        mulligans=request.mulligans,
        target=None if request.target is None else Fraction(str(request.target)) / 100,
    )
    swapped = None if request.swap is None else apply_swap(deck, request.swap, context.typed_facts)
    figures = compute_figures(deck, swap_count=0) if swapped else compute_figures(deck)
    figures = replace(figures, swaps=tuple(swap for swap in figures.swaps if swap.gain >= _MIN_SWAP_GAIN))
    if not figures.spells:
        report = build_unknown_costs_report(figures)
    elif swapped:
        report = build_comparison(deck, swapped, figures, compute_figures(swapped, swap_count=0))
    else:
        report = build_summary(figures)
    going, policy = request.going or "first", _describe_policy(request.mulligans)
    reading = f"{deck.name} · {format_count(figures.land_count, 'land')} · going {going} · {policy}"
    target = "89% plus the mana value" if request.target is None else f"{request.target:g}%"
    report = replace(
        report,
        reading=reading,
        assumptions=(
            ("Deck", f"{deck.name}, {deck.size} cards"),
            ("Game", game.title),
            ("Going", going),
            ("Mulligans", policy),
            ("Target for sources", target),
            ("Method", _METHOD),
        ),
        next_questions=_build_next_questions(request, figures),
        data={**report.data, "reading": reading},
    )
    return report if swapped else add_commander_turns(report, request, deck, game, thread_time() - start)


def _select_magic_deck(request: Request, context: Context) -> tuple[Deck, Game]:
    if (deck := context.deck) is None:
        raise UserError("mana reads the lands and costs of a Magic deck. Give deck.", Example(deck="Elves"))
    game = GAMES[deck.game] if deck.game and deck.game not in MAGIC else choose_game(request, context, deck)
    if game.key not in MAGIC:
        raise UserError(f"mana is for Magic decks, and {deck.name} is a {game.title} deck. Try opening.")
    require_complete_deck(deck, game)
    return deck, game


def _describe_policy(mulligans: int | None) -> str:
    if mulligans is None:
        return "usual mulligans"
    return f"up to {format_count(mulligans, 'mulligan')}" if mulligans else "no mulligans"


def _build_next_questions(request: Request, figures: ManaReport) -> tuple[NextQuestion, ...]:
    if not figures.spells:
        return ()
    buttons = [
        NextQuestion(f"Swap {number}", replace(request, swap=f'-1 "{swap.removed}", +1 "{swap.added}"'))
        for number, swap in enumerate(figures.swaps, 1)
    ]
    if request.swap is not None:
        buttons.append(NextQuestion("Without the swap", replace(request, swap=None)))
    opposite_seat = "first" if request.going == "second" else "second"
    return (*buttons, NextQuestion(f"Going {opposite_seat}", replace(request, going=opposite_seat)))
