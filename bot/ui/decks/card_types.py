"""Prompts for the types of cards that are not in the catalog, minimizing the number of clicks."""

from collections.abc import Sequence
from dataclasses import replace

from bot.cards.metadata import get_built_in_tags
from bot.decks.deck import Card, Deck
from bot.decks.edit import get_type_choices
from bot.decks.problem import ProblemKind
from bot.text_format import format_names
from bot.ui.components import Control, build_option, get_selected_values
from bot.ui.decks.pages import (
    MAX_MENU_OPTIONS,
    PageContext,
    format_page_range,
    show_page,
)
from bot.ui.decks.summary import build_later_button, render_question
from bot.ui.payloads import Page, PageState

_MAX_CARD_MENUS = 4
"""The maximum number of cards that get one menu each: a message has five rows, and one is for buttons."""

# Most questions need only this tag, so its prompt precedes the prompts for every type.
_KEY_TAGS = {"basic": "Basic Pokémon", "land": "lands"}


def get_types_page(deck: Deck, *, required_only: bool) -> Page | None:
    """Return the page that prompts for unknown types, if any. `required_only` skips batch type prompts."""
    untyped_cards = _list_untyped_cards(deck)
    if len(untyped_cards) <= _MAX_CARD_MENUS or deck.needs_extra_split:
        return Page.TYPES if untyped_cards else None
    if _list_key_tag_candidates(deck):
        return Page.KEY_TAG
    return None if required_only else Page.TYPES


def _list_untyped_cards(deck: Deck) -> list[Card]:
    return [card for card in deck.main if not card.type_known]


def _get_possible_types(card: Card, deck: Deck) -> dict[str, frozenset[str]]:
    """Return the types that agree with the card's heading in the list and with the owner's tags."""
    choices = get_type_choices(deck.game)
    kinds = {entry.kind for entry in card.entries if entry.kind}
    user_defined_tags = deck.own_tags.intersection(get_built_in_tags(deck.game))
    required_tags = kinds | card.tags.intersection(get_built_in_tags(deck.game))
    consistent_choices = {
        label: types
        for label, types in choices.items()
        if required_tags <= types and types & user_defined_tags == card.tags & user_defined_tags
    }
    return consistent_choices or choices


def _get_key_tag(deck: Deck) -> str | None:
    inferred_tags = set(get_built_in_tags(deck.game)) - deck.own_tags
    return next((tag for tag in _KEY_TAGS if tag in inferred_tags), None)


def _list_key_tag_candidates(deck: Deck) -> list[str]:
    tag = _get_key_tag(deck)
    return [
        card.name
        for card in _list_untyped_cards(deck)
        if tag not in card.tags and any(tag in types for types in _get_possible_types(card, deck).values())
    ]


def _list_type_candidates(label: str, deck: Deck) -> list[str]:
    return [card.name for card in _list_untyped_cards(deck) if label in _get_possible_types(card, deck)]


async def _render_batch_prompt(
    context: PageContext, control: Control, question: str, cards: Sequence[str]
) -> None:
    """Render one menu of `cards` from the state's offset. Its handler calls `_get_batch_selection`."""
    offset = context.state.offset
    names = cards[offset : offset + MAX_MENU_OPTIONS]
    key = context.save_state(menu_cards=names)
    page_range = format_page_range(offset, len(cards))
    options = [build_option(name, index) for index, name in enumerate(names)]
    buttons = [
        control.build_button("None of these", key, "none"),
        control.build_button("All of these", key, "all"),
    ]
    await render_question(
        context,
        question + page_range,
        format_names(names, MAX_MENU_OPTIONS),
        [control.build_menu("Pick all that apply", options, key, maximum=MAX_MENU_OPTIONS)],
        [*buttons, *build_later_button(context, key)],
        problem_kind=ProblemKind.UNKNOWN_TYPES,
    )


def _get_batch_selection(context: PageContext, button: str) -> list[str]:
    if button:
        return list(context.state.menu_cards) if button == "all" else []
    return context.get_selected_cards()


async def render_key_tag_page(context: PageContext) -> None:
    cards, tag = _list_key_tag_candidates(context.deck), _get_key_tag(context.deck)
    if tag and cards[context.state.offset :]:
        await _render_batch_prompt(
            context, Control.SET_KEY_TAG, f"Which of these are {_KEY_TAGS[tag]}?", cards
        )
    else:
        await show_page(context.reply, context.state.with_page(Page.TYPES))


async def set_key_tag(context: PageContext, button: str = "") -> PageState:
    """Accumulate selections and store them after the last batch: a partial tag would give wrong odds."""
    state, deck = context.state, context.deck
    selections = [*state.selections, *_get_batch_selection(context, button)]
    next_offset = state.offset + len(state.menu_cards)
    cards, tag = _list_key_tag_candidates(deck), _get_key_tag(deck)
    if tag is None or cards[state.offset : next_offset] != list(state.menu_cards):
        return state.with_page(Page.NEXT, notice="The deck has changed since that menu was drawn.")
    if next_offset < len(cards):
        return replace(state, selections=selections, offset=next_offset)
    tagged_names = deck.get_tagged_names(tag).union(selections)
    if not tagged_names:
        return state.with_page(Page.TYPES)
    await context.deck_service.tag_cards(*context.target, tag, tagged_names, only=True)
    return state.with_page(Page.NEXT)


async def render_types_page(context: PageContext) -> None:
    untyped_cards = _list_untyped_cards(context.deck)
    if not untyped_cards:
        await show_page(context.reply, replace(context.state, page=Page.NEXT, subject="", offset=0))
    elif len(untyped_cards) <= _MAX_CARD_MENUS:
        await _render_card_prompts(context, [card.name for card in untyped_cards])
    else:
        state = _advance_batch(context.state, context.deck)
        cards = _list_type_candidates(state.subject, context.deck)
        await _render_batch_prompt(
            replace(context, state=state),
            Control.SET_BATCH_TYPE,
            f"Which are of type {state.subject}?",
            cards,
        )


def _advance_batch(state: PageState, deck: Deck) -> PageState:
    """Return `state` if its type has candidates left, else the state of the next type that has any."""
    if _list_type_candidates(state.subject, deck)[state.offset :]:
        return state
    labels = list(get_type_choices(deck.game))
    next_index = labels.index(state.subject) + 1 if state.subject in labels else 0
    label = next(
        label for label in labels[next_index:] + labels[:next_index] if _list_type_candidates(label, deck)
    )
    return replace(state, subject=label, offset=0)


async def set_batch_type(context: PageContext, button: str = "") -> PageState:
    state, selections = context.state, _get_batch_selection(context, button)
    if selections:
        await context.deck_service.set_type(*context.target, selections, state.subject)
    return replace(state, offset=state.offset + len(state.menu_cards) - len(selections))


async def _render_card_prompts(context: PageContext, names: Sequence[str]) -> None:
    key = context.save_state(menu_cards=names)
    options = [build_option(label, label) for label in get_type_choices(context.deck.game)]
    question = f"What type {'is this card' if len(names) == 1 else 'are these cards'}?"
    hint = "No type can be counted until every card has one."
    menus = (
        [Control.SET_CARD_TYPE.build_menu(f"Type of {name}", options, key, index)]
        for index, name in enumerate(names)
    )
    await render_question(
        context,
        question,
        hint,
        *menus,
        build_later_button(context, key),
        problem_kind=ProblemKind.UNKNOWN_TYPES,
    )


async def set_card_type(context: PageContext, index: str) -> PageState:
    label = get_selected_values(context.reply.interaction)[0]
    await context.deck_service.set_type(*context.target, [context.state.menu_cards[int(index)]], label)
    return context.state
