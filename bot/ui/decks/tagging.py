"""The tags page: one menu selects a tag, and another its cards."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import discord

from bot import limits
from bot.cards.metadata import MAGIC, POKEMON, YUGIOH
from bot.decks.deck import Card, Deck
from bot.decks.tags import parse_tag, validate_tag
from bot.models.report import Section
from bot.text_format import format_count, format_names
from bot.ui.components import Control, Item, build_option, get_modal_values, get_selected_values
from bot.ui.decks.overview import build_answer_button, build_mana_button, build_opening_button
from bot.ui.decks.pages import (
    MAX_MENU_OPTIONS,
    PageContext,
    build_pagination_buttons,
    clamp_offset,
    format_page_range,
)
from bot.ui.decks.summary import build_embed_and_file, build_summary, build_undo_button
from bot.ui.payloads import Page, PageState

_COMMON_TAGS_BY_GAME = {
    **dict.fromkeys(YUGIOH, ("starter", "extender", "handtrap", "brick", "breaker")),
    **dict.fromkeys(MAGIC, ("ramp", "draw", "removal", "threat", "combo")),
    **dict.fromkeys(POKEMON, ("starter", "search", "draw", "attacker")),
}
_DEFAULT_COMMON_TAGS = ("early", "draw", "removal", "combo")


def list_offered_tags(deck: Deck) -> list[str]:
    """Return the common tags of the deck's game, then the deck's other tags."""
    common_tags = [
        tag
        for tag in _COMMON_TAGS_BY_GAME.get(deck.game or "", _DEFAULT_COMMON_TAGS)
        if tag not in deck.questions
    ]
    return list(dict.fromkeys([*common_tags, *sorted(deck.own_tags)]))


def _index_taggable_cards(deck: Deck) -> dict[str, Card]:
    """Return the main and side deck cards by name. Lands are rarely tagged, so they sort last."""
    cards: dict[str, Card] = {}
    for card in sorted(deck.main, key=lambda card: "land" in card.tags - deck.own_tags):
        copies = card.copies + (cards[card.name].copies if card.name in cards else 0)
        cards[card.name] = replace(card, copies=copies)
    return cards | {card.name: replace(card, copies=0) for card in deck.side if card.name not in cards}


async def render_tags_page(context: PageContext) -> None:
    deck = context.deck
    suggestions = await context.deck_service.suggest_tags(*context.target)
    cards = list(_index_taggable_cards(deck).values())
    tag = parse_tag(context.state.subject or next(iter(list_offered_tags(deck)), "key card"), deck)
    offset = clamp_offset(context.state.offset, len(cards))
    page_cards = cards[offset : offset + MAX_MENU_OPTIONS]
    key = context.save_state(
        subject=tag, offset=offset, menu_cards=[card.name for card in page_cards], tag_suggestions=suggestions
    )

    page_range = format_page_range(offset, len(cards))
    options = [_build_card_option(card, index, tag, deck) for index, card in enumerate(page_cards)]
    accept_button = Control.ACCEPT_SUGGESTIONS.build_button(
        "Add suggested tags", key, style=discord.ButtonStyle.success
    )
    embed, file = build_embed_and_file(
        build_summary(context, *_build_suggestion_sections(suggestions), _build_instructions(tag))
    )
    await context.render_page(
        embed,
        [_build_tag_menu(deck, tag, key)],
        [
            Control.SET_TAGGED_CARDS.build_menu(
                f"Pick cards for “{tag}”{page_range}", options, key, minimum=0, maximum=MAX_MENU_OPTIONS
            )
        ],
        [
            *build_pagination_buttons("Cards", Control.SET_OFFSET, key, offset=offset, item_count=len(cards)),
            Control.PROMPT_TAG_NAME.build_button("New tag", key),
        ],
        [*([accept_button] if suggestions else []), *build_answer_button(context, key)],
        [
            build_opening_button(context.saved.id),
            *build_mana_button(context),
            Control.OPEN_PAGE.build_button("Decklist", key, Page.CARDS),
            *build_undo_button(context.state.undo_id),
        ],
        file=file,
    )


def _build_suggestion_sections(suggestions: Mapping[str, Sequence[str]]) -> list[Section]:
    notes = tuple(f"{tag}: {format_names(names, 10)}" for tag, names in suggestions.items())
    return [Section("Suggested tags", notes=notes)] if suggestions else []


def _build_instructions(tag: str) -> Section:
    return Section("Tag cards", notes=(f"Pick a tag and its cards, then try /odds want:{tag}",))


def _build_card_option(card: Card, index: int, tag: str, deck: Deck) -> discord.SelectOption:
    details = [f"×{card.copies}" if card.copies else "side deck", *sorted(card.tags & deck.own_tags - {tag})]
    return build_option(card.name, index, " · ".join(details), default=tag in card.tags)


def _build_tag_menu(deck: Deck, selected_tag: str, key: str) -> Item:
    tags = list_offered_tags(deck)
    if len(tags) > MAX_MENU_OPTIONS:
        tags.sort(key=lambda tag: tag not in deck.own_tags)
    if selected_tag not in tags[:MAX_MENU_OPTIONS]:
        tags.insert(0, selected_tag)
    options = [
        build_option(
            f"Tag: {tag}",
            tag,
            format_count(deck.count_tagged_copies(tag), "card"),
            default=tag == selected_tag,
        )
        for tag in tags[:MAX_MENU_OPTIONS]
    ]
    return Control.CHOOSE_TAG.build_menu("Pick a tag", options, key)


def describe_tag(deck: Deck, tag: str) -> str:
    tag = parse_tag(tag, deck)
    return f"“{tag}” is on {format_count(deck.count_tagged_copies(tag), 'card')} of the main deck."


async def choose_tag(context: PageContext) -> PageState:
    return context.state.with_page(Page.TAGS, subject=get_selected_values(context.reply.interaction)[0])


async def set_tagged_cards(context: PageContext) -> PageState:
    """Apply only the difference from the menu's defaults, so that a stale menu reverts no newer edit."""
    tag, selected = context.state.subject, set(context.get_selected_cards())
    defaults = {
        context.state.menu_cards[int(value)] for value in _get_default_values(context.reply.interaction)
    }
    changed = await context.deck_service.tag_cards(
        *context.target, tag, selected - defaults, defaults - selected
    )
    return replace(context.state, notice=describe_tag(changed.deck, tag))


def _get_default_values(interaction: discord.Interaction) -> list[str]:
    """Return the values that were preselected in the menu that raised `interaction`."""
    assert interaction.message and interaction.data
    return [
        choice.value
        for row in interaction.message.components
        if isinstance(row, discord.ActionRow)
        for menu in row.children
        if isinstance(menu, discord.SelectMenu) and menu.custom_id == interaction.data.get("custom_id")
        for choice in menu.options
        if choice.default
    ]


async def accept_suggestions(context: PageContext) -> PageState:
    """Apply the intersection of the displayed suggestions and the current ones."""
    suggestions = await context.deck_service.suggest_tags(*context.target)
    added_tags = []
    for tag, names in context.state.tag_suggestions.items():
        if cards := set(names).intersection(suggestions.get(tag, ())):
            await context.deck_service.tag_cards(*context.target, tag, cards)
            added_tags.append(tag)
    return replace(context.state, notice=f"Added {format_names(added_tags)}." if added_tags else "")


async def prompt_for_tag_name(context: PageContext) -> None:
    text_input: Item = discord.ui.TextInput(
        custom_id="tag", placeholder="engine", max_length=limits.LABEL_CHARACTERS
    )
    label: Item = discord.ui.Label(text="Name", description="You pick its cards next", component=text_input)
    await context.reply.open_modal(
        Control.SUBMIT_TAG_NAME.build_modal("New tag", [label], context.save_state())
    )


async def submit_tag_name(context: PageContext) -> PageState:
    tag = validate_tag(get_modal_values(context.reply.interaction)["tag"], context.deck.questions)
    return context.state.with_page(Page.TAGS, subject=tag)
