"""Prompts for a deck's game, commander and shuffled cards. `card_types` prompts for card types."""

from bot.decks.deck import Deck
from bot.decks.problem import ProblemKind
from bot.errors import AmbiguousSplitError, IncompleteDeckError, UserError
from bot.games.rules import GAMES
from bot.models.request import Request
from bot.ui.app import get_app, get_requester
from bot.ui.components import Control, build_game_options, build_option, get_selected_values
from bot.ui.decks.card_types import get_types_page
from bot.ui.decks.pages import (
    MAX_MENU_OPTIONS,
    PageContext,
    build_pagination_buttons,
    clamp_offset,
    format_page_range,
    show_page,
)
from bot.ui.decks.summary import build_later_button, render_question
from bot.ui.payloads import Page, PageState
from bot.ui.reply import Reply


async def prompt_for_deck_answer(reply: Reply, error: IncompleteDeckError, request: Request) -> None:
    """Prompt the deck's owner for the input whose absence made `request` raise `error`.

    The prompt is ephemeral. Once it is answered, `request` is resumed with the current `reply.private`.
    Raises UserError if the user is not the owner, and `error` if no page can resolve it.
    """
    deck_service, requester = get_app(reply.interaction).deck_service, get_requester(reply.interaction)
    for reference in filter(None, (request.deck or error.deck, request.other)):
        saved = await deck_service.get(requester, reference)
        # A list of an unsupported game has no answer to the game question, which would come first.
        is_ambiguous_split = isinstance(error, AmbiguousSplitError) and saved.deck.doubts
        page = Page.SHUFFLED if is_ambiguous_split else get_open_question_page(saved.deck)
        if saved.deck.name == error.deck and page:
            if not saved.is_owner:
                raise UserError(f"{error.message} Only the deck's owner can do that.")
            state = PageState(saved.reference, page, pending_request=request, private=reply.private)
            await show_page(reply, state)
            return
    raise error


def get_open_question_page(deck: Deck, *, required_only: bool = False) -> Page | None:
    """Return the page of the first open question of `deck`. `required_only` skips optional ones."""
    if deck.game is None:
        return Page.GAME
    if deck.needs_commander:
        return Page.COMMANDER
    return Page.SHUFFLED if deck.doubts else get_types_page(deck, required_only=required_only)


async def render_game_page(context: PageContext) -> None:
    key = context.save_state()
    menu = Control.SET_DECK_GAME.build_menu("Pick the game", build_game_options(), key)
    hint = "The list does not show it."
    await render_question(
        context,
        "Which game is this deck for?",
        hint,
        [menu],
        build_later_button(context, key),
        problem_kind=ProblemKind.UNKNOWN_GAME,
    )


async def set_game(context: PageContext, game: str = "") -> PageState:
    await context.deck_service.set_game(
        *context.target, game or get_selected_values(context.reply.interaction)[0]
    )
    return context.state.with_page(Page.NEXT)


async def render_commander_page(context: PageContext) -> None:
    rules = GAMES[context.deck.game or "commander"]
    has_spell = rules.command_zone_size > 1
    cards = [
        card
        for card in context.deck.commanders + context.deck.main
        if card.can_command or not card.type_known or (has_spell and card.tags & {"instant", "sorcery"})
    ]
    # Exports tend to put the commander first or last.
    boundary_cards = (context.deck.main[0], context.deck.main[-1])
    cards = sorted(
        cards or context.deck.main, key=lambda card: (not card.can_command, card not in boundary_cards)
    )
    offset = clamp_offset(context.state.offset, len(cards))
    names = [card.name for card in cards[offset : offset + MAX_MENU_OPTIONS]]
    key = context.save_state(menu_cards=names)
    options = [build_option(name, index) for index, name in enumerate(names)]
    article = "an" if rules.title[0] in "AEIOU" else "a"
    expected = "the planeswalker and its signature spell" if has_spell else "one, or two partners"
    hint = f"The list marks none. Pick {expected}. /deck answer takes any other card."
    await render_question(
        context,
        "Which card is the commander?",
        hint,
        [Control.SET_COMMANDERS.build_menu("Pick the commander", options, key, maximum=2)],
        build_pagination_buttons("Cards", Control.SET_OFFSET, key, offset=offset, item_count=len(cards)),
        [
            Control.SET_DECK_GAME.build_button(f"Not {article} {rules.title} deck", key, "magic"),
            *build_later_button(context, key),
        ],
        problem_kind=ProblemKind.MISSING_COMMANDER,
    )


async def set_commanders(context: PageContext) -> PageState:
    await context.deck_service.set_commanders(*context.target, context.get_selected_cards())
    return context.state.with_page(Page.NEXT)


async def render_shuffled_page(context: PageContext) -> None:
    deck = context.deck
    if not deck.doubts:
        await show_page(context.reply, context.state.with_page(Page.NEXT))
        return
    ambiguity = deck.doubts[0]
    all_names = list(dict.fromkeys(card.name for card in deck.main))
    offset = clamp_offset(context.state.offset, len(all_names))
    names = all_names[offset : offset + MAX_MENU_OPTIONS]
    labels = [choice.label for choice in ambiguity.choices]
    key = context.save_state(menu_cards=names, selections=labels)
    options = [build_option(name, index) for index, name in enumerate(names)]
    placeholder = f"Or pick cards to leave out{format_page_range(offset, len(all_names))}"
    is_short = len(labels) == 1 and deck.game is not None and deck.size < GAMES[deck.game].size
    card_rows = [
        [Control.EXCLUDE_CARDS.build_menu(placeholder, options, key, maximum=MAX_MENU_OPTIONS)],
        build_pagination_buttons("Cards", Control.SET_OFFSET, key, offset=offset, item_count=len(all_names)),
    ]
    await render_question(
        context,
        "Which cards are shuffled?",
        ambiguity.question,
        [Control.APPLY_CHOICE.build_button(label, key, index) for index, label in enumerate(labels)],
        *([] if is_short else card_rows),
        build_later_button(context, key),
        problem_kind=ProblemKind.AMBIGUOUS_SPLIT,
    )


async def apply_choice(context: PageContext, index: str) -> PageState:
    # The label is matched, not the index, since the list may have been overwritten meanwhile.
    await context.deck_service.apply_choice(*context.target, context.state.selections[int(index)])
    return context.state.with_page(Page.NEXT)


async def exclude_cards(context: PageContext) -> PageState:
    await context.deck_service.leave_out_cards(*context.target, context.get_selected_cards())
    return context.state.with_page(Page.NEXT)
