"""Helpers for /opening and /draw, which depend on every card of a deck and not on one query."""

from bot.calculations.scenario.model import Scenario, build_scenario
from bot.errors import Example, UserError
from bot.games.rules import Mulligan
from bot.models.request import Context, Request
from bot.query.question import Question
from bot.query.symbols import Symbol, SymbolKind, count_copies
from bot.text_format import format_quoted


def build_whole_deck_scenario(request: Request, context: Context) -> Scenario:
    """Return the scenario of `request`, or raise a UserError if some of its cards are undetermined."""
    scenario = build_scenario(request, context)
    scenario.require_played_cards()
    game = scenario.game
    if scenario.deck and scenario.pool.size < scenario.deck.size:
        raise UserError(
            f"{scenario.deck.name} has {scenario.deck.size} cards, and it matters here which of "
            "them a smaller "
            "size would cut. Leave out size, or try the cuts with compare."
        )
    if not scenario.pool.cards[:-1]:
        example = Example(cards="12 starter, 3 tech")
        if game.has_basic_rule:
            example = Example(basics=9)
        elif game.mulligan is Mulligan.LONDON:
            example = Example(cards="24 land, 4 bolt")
        raise UserError("Say what is in the deck, with a saved deck or with numbers.", example)
    return scenario


def parse_saved_questions(
    scenario: Scenario, *, resolves_actions: bool = False
) -> tuple[dict[str, Question], tuple[str, ...]]:
    """Return the deck's questions by name, and a note on each that no longer fits the deck."""
    questions, notes = {}, []
    for name, text in scenario.symbols.questions.items():
        try:
            question = validate_query(scenario, scenario.parse_query(text))
            questions[name] = scenario.resolve_actions(question) if resolves_actions else question
        except UserError as error:
            notes.append(f"The question {format_quoted(name)} is left out: {error}")
    return questions, tuple(notes)


def validate_query(scenario: Scenario, question: Question) -> Question:
    """Return `question` if the game has its zones, and the deck lasts until its deadlines."""
    deal, scopes = scenario.deal, {scenario.resolver.get_scope(count) for count in question.counts}
    deal.check_rules(scopes)
    deal.check_deck(deal.copies, deal.get_last_moment(scopes))
    return question


def list_user_groups(scenario: Scenario) -> list[Symbol]:
    """Return the user's tags and typed groups: `starter` first, then a deck's largest tags."""
    symbols = scenario.symbols
    names = symbols.by_tag if scenario.deck else symbols.by_name | symbols.by_tag
    listed = (1 << scenario.pool.other) - 1
    groups = [name for name in names.values() if name.cards & listed and name.kind is not SymbolKind.BUILT_IN]
    if scenario.deck:
        groups.sort(key=lambda name: -count_group_copies(scenario, name.cards))
    return sorted(groups, key=lambda name: name.label.lower() not in ("starter", "starters"))


def list_built_in_tags(scenario: Scenario) -> list[Symbol]:
    """Return the built-in tags that the deck has cards of, or none while any card's type is unknown."""
    if not all(card.type_known for card in scenario.deal.cards):
        return []
    return [
        name for name in scenario.symbols.by_tag.values() if name.cards and name.kind is SymbolKind.BUILT_IN
    ]


def count_group_copies(scenario: Scenario, cards: int) -> int:
    return count_copies(scenario.deal.cards, cards)
