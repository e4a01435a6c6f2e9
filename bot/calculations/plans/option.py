"""The option `plan`: any command's report, for the deck after one of its siding plans."""

from collections.abc import Callable
from dataclasses import replace

from bot.calculations.compare.swap import Swap, apply_swap
from bot.calculations.plans.binding import format_broken_plan, parse_plan_swap
from bot.calculations.scenario.mid_game import is_mid_game
from bot.calculations.scenario.pool import select_deck
from bot.decks.deck import Deck
from bot.decks.plans import find_plan_name
from bot.decks.references import format_bound_text
from bot.decks.typed_cards import TypedFacts
from bot.errors import Example, UserError
from bot.models.report import Report
from bot.models.request import COMMANDS, Context, Request
from bot.query.words import split_words


def select_plan(request: Request, context: Context) -> tuple[Deck, str]:
    """Return the deck and the name of the plan in `request.plan`, which must agree with `request.going`."""
    if (deck := select_deck(request, context)) is None:
        raise UserError(
            "plan is a siding plan of a saved deck, so it needs deck, in place of cards or copies.",
            Example(deck="Branded", plan="vs combo"),
        )
    name = find_plan_name(deck.plans, request.plan or "", deck.name)
    if going := deck.plans[name].going:
        varies_going = any(
            split_words(axis or "")[:1] == ["going"] for axis in (request.rows, request.columns)
        )
        if request.going not in (None, going) or varies_going:
            raise UserError(
                f"The plan “{name}” is for going {going}. Leave out going, or save the plan without it."
            )
    return deck, name


def build_sided_deck(deck: Deck, name: str, facts: TypedFacts) -> tuple[Deck, Swap]:
    """Return `deck` after its plan `name`, and the swap. A card that is sided out stays, with 0 copies."""
    text = deck.plans[name].swap
    try:
        swap = parse_plan_swap(deck, text, facts)
    except UserError as error:
        raise UserError(f"{format_broken_plan(name, error)} Save it again with /deck plan.") from None
    return replace(apply_swap(deck, text, facts), main=swap.after), swap


def with_going(request: Request, going: str | None) -> Request:
    """Return `request` with a plan's `going`, unless that option does not apply to it."""
    applies = going and "going" in COMMANDS[request.command].options and not is_mid_game(request)
    return replace(request, going=going) if applies else request


def build_sided_report(
    builder: Callable[[Request, Context], Report], request: Request, context: Context
) -> Report:
    """Return the report of `builder` for the deck after `request.plan`, with the plan in its reading line."""
    deck, name = select_plan(request, context)
    plan, (sided_deck, _) = deck.plans[name], build_sided_deck(deck, name, context.typed_facts)
    report = builder(with_going(replace(request, plan=name), plan.going), replace(context, deck=sided_deck))
    reading = f"Plan “{name}” · {report.reading}"
    return replace(
        report,
        reading=reading,
        assumptions=(*report.assumptions, ("Siding plan", format_bound_text(plan.swap))),
        next_questions=tuple(
            replace(button, request=replace(button.request, plan=name))
            for button in report.next_questions
            if not plan.going or button.request.going in (None, plan.going)
        ),
        data={**report.data, "plan": name} | ({"reading": reading} if "reading" in report.data else {}),
    )
