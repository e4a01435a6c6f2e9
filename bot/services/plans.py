"""Validated edits of a decklist's siding plans."""

from contextlib import suppress
from dataclasses import replace

from bot.calculations.plans.binding import bind_swap
from bot.calculations.typed_facts import add_typed_facts
from bot.cards.catalog import CardCatalog
from bot.decks.deck import Deck
from bot.decks.decklist import Decklist
from bot.decks.plans import PLAN_EXAMPLE, SidingPlan, check_plan_count, find_plan_name
from bot.decks.resolve import resolve_deck
from bot.decks.tags import validate_label
from bot.errors import UserError
from bot.models.request import Context, Request
from bot.normalization import normalize_name
from bot.services.deck_editor import DeckEditor


def parse_plan_options(swap: str | None, going: str | None, *, remove: bool) -> SidingPlan | None:
    """Return the plan that the options of `deck plan` describe, or None for `remove`."""
    if remove == bool(swap) or (remove and going):
        raise UserError("Give either swap, with going if the plan is for one seat, or remove.", PLAN_EXAMPLE)
    return SidingPlan(swap, going or None) if swap else None


def set_plan(editor: DeckEditor, name: str, plan: SidingPlan | None) -> Decklist:
    """Return the list of `editor` with `plan` saved as `name`. A `plan` of None removes `name`."""
    plans = dict(editor.decklist.plans)
    if plan is None:
        del plans[find_plan_name(plans, name, editor.deck.name)]
    else:
        name = validate_label(name, "plan")
        name = next((other for other in plans if normalize_name(other) == normalize_name(name)), name)
        plans[name] = _bind_plan(editor.deck, plan, editor.catalog)
        check_plan_count(plans)
    return replace(editor.decklist, plans=plans)


def bind_imported_plans(old: Decklist | None, new: Decklist, catalog: CardCatalog) -> Decklist:
    """Return `new` with the plans bound that it did not inherit from `old`. An invalid plan is unchanged."""
    if not new.plans:
        return new
    deck, plans = resolve_deck(new, "", catalog), dict(new.plans)
    for name, plan in deck.plans.items():
        if not old or old.plans.get(name) != new.plans[name]:
            with suppress(UserError):
                plans[name] = _bind_plan(deck, plan, catalog)
    return replace(new, plans=plans)


def _bind_plan(deck: Deck, plan: SidingPlan, catalog: CardCatalog) -> SidingPlan:
    facts = add_typed_facts(Request("compare", swap=plan.swap), Context(deck), catalog).typed_facts
    return plan._replace(swap=bind_swap(deck, plan.swap, facts))
