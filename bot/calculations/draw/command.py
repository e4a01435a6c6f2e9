"""/draw: a sample hand. Its whole state is the request: a seed, the mulligans taken and the cards seen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from bot.calculations.scenario import description
from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.options import check_options, choose_game
from bot.calculations.scenario.pool import select_deck
from bot.calculations.scenario.whole_deck import (
    build_whole_deck_scenario,
    list_built_in_tags,
    list_user_groups,
    parse_saved_questions,
    validate_query,
)
from bot.engine.goal import ALWAYS, CountScope, Zone, collect_scopes
from bot.errors import Example, UserError
from bot.games.rules import BasicRule, Mulligan
from bot.games.sampling.choices import choose_cards_to_return
from bot.games.sampling.deal import SampledDeal, sample_deal
from bot.games.sampling.known_cards import is_goal_met
from bot.games.sampling.outlook import compute_remaining_probability
from bot.models.report import Bars, NextQuestion, Report, Row, Section, Series
from bot.models.request import SEEDS, Context, Request
from bot.query.groups import BASIC
from bot.query.question import Question
from bot.query.symbols import Symbol, SymbolKind
from bot.text_format import format_count, format_quoted, truncate_text

_MAX_SHOWN_TAGS = 6


def build_draw_report(request: Request, context: Context) -> Report:
    check_options(request)
    game = choose_game(request, context, select_deck(request, context))
    seed = Random().randrange(SEEDS) if request.seed is None else request.seed
    request = replace(request, seed=seed, game=game.key or None)
    # Here `mulligans` are those already taken, not a limit that the scenario optimizes over.
    scenario, mulligan_count = (
        build_whole_deck_scenario(replace(request, mulligans=None), context),
        request.mulligans or 0,
    )
    deal = scenario.deal
    if deal.seen < deal.hand:
        raise UserError(
            f"drawn counts the opening hand too, and that has {deal.hand} cards.",
            Example(drawn=deal.hand + 1),
        )
    scenario.compute_goal_probability(ALWAYS)  # Raises InvalidDealError if the deck cannot be dealt.
    questions, skipped_notes = _collect_questions(scenario)
    sample, goal_name = _deal_sample(scenario, questions, seed, mulligan_count)
    hand = sample.list_cards(CountScope(Zone.SEEN, deal.seen))
    draws = hand[len(sample.kept) :]
    verdicts = {name: _format_verdict(question, sample, deal.seen) for name, question in questions.items()}
    tags = _list_tags(scenario)
    sections = (
        _build_card_section(scenario, "Opening hand", sample.kept),
        _build_card_section(scenario, "Drawn since", draws, latest=True),
        Section("Questions", tuple(Row(name, (verdict,)) for name, verdict in verdicts.items())),
    )
    reading = (
        description.format_rules_line(scenario)
        + f", after {format_count(mulligan_count, 'mulligan')}" * bool(mulligan_count)
        + f" · seed {seed}"
    )
    return Report(
        headline=f"{format_count(len(hand), 'card')} in hand",
        caption=_format_tag_counts(tags, hand),
        reading=reading,
        notes=(
            *_build_notes(scenario, sample, goal_name),
            *skipped_notes,
            *["No other card is played for “cast”, “mana” and “in play”."]
            * any(each.has_actions for each in questions.values()),
            *description.build_notes(scenario),
        ),
        sections=tuple(section for section in sections if section.rows),
        details=(_build_card_section(scenario, game.prize_name, sample.prizes),) if sample.prizes else (),
        chart=_build_chart(scenario, tags, sample, hand),
        assumptions=(
            *description.list_assumptions(scenario, omit=("mulligans", "method")),
            ("Mulligans taken", str(mulligan_count)),
        ),
        next_questions=_build_next_questions(request, scenario, sample),
        data={
            "seed": seed,
            "hand": _list_card_names(scenario, hand),
            "put_back": _list_card_names(scenario, sample.put_back),
            "prizes": _list_card_names(scenario, sample.prizes),
            "meets": {name: verdict in ("yes", "so far") for name, verdict in verdicts.items()},
            "reading": reading,
        },
    )


def _collect_questions(scenario: Scenario) -> tuple[dict[str, Question], tuple[str, ...]]:
    saved, skipped_notes = parse_saved_questions(scenario, resolves_actions=True)
    if scenario.want and scenario.request.want:
        return {
            truncate_text(scenario.request.want): scenario.resolve_actions(
                validate_query(scenario, scenario.want)
            ),
            **saved,
        }, skipped_notes
    return saved, skipped_notes


def _deal_sample(
    scenario: Scenario, questions: Mapping[str, Question], seed: int, mulligan_count: int
) -> tuple[SampledDeal, str]:
    """Return the sampled deal, and the name of the question that any mulligan was optimized for."""
    # Cards are returned before any draw, so that drawing a card never changes the opening hand.
    start = scenario.with_moment(turn=None, drawn=None)
    goal_name = next(iter(questions), "") if mulligan_count else ""
    goal = start.resolve_actions(start.bind_query(questions[goal_name].tree)).goal if goal_name else None
    return sample_deal(
        scenario.deal, seed, mulligan_count, partial(choose_cards_to_return, start.deal, goal)
    ), goal_name


def _format_verdict(question: Question, sample: SampledDeal, seen: int) -> str:
    if question.given and not is_goal_met(question.given, sample, seen):
        return "does not apply"
    is_met = is_goal_met(question.goal, sample, seen)
    has_later_deadline = any(scope.seen > seen for scope in collect_scopes(question.goal))
    if has_later_deadline and compute_remaining_probability(question.goal, sample, seen) != is_met:
        return "so far" if is_met else "not yet"
    return "yes" if is_met else "no"


def _list_card_names(scenario: Scenario, cards: Sequence[int]) -> list[str]:
    return [scenario.deal.cards[card].name for card in cards]


def _count_by_name(scenario: Scenario, cards: Sequence[int]) -> Mapping[str, int]:
    return Counter(_list_card_names(scenario, sorted(cards)))


def _build_card_section(
    scenario: Scenario, title: str, cards: Sequence[int], *, latest: bool = False
) -> Section:
    """List cards in the deck's order or, with `latest`, in draw order, with the last one marked."""
    if latest:
        names = _list_card_names(scenario, cards)
        return Section(
            title, tuple(Row(name, marked=position == len(names)) for position, name in enumerate(names, 1))
        )
    return Section(
        title, tuple(Row(f"{copies}× {name}") for name, copies in _count_by_name(scenario, cards).items())
    )


def _list_tags(scenario: Scenario) -> list[Symbol]:
    """Return the tags to count in a hand, with `land` or `basic` first."""
    tags = list_user_groups(scenario) + list_built_in_tags(scenario)
    return sorted(tags, key=lambda tag: tag.label not in ("land", BASIC))


def _count_tagged_cards(tag: Symbol, cards: Sequence[int]) -> int:
    return sum(tag.cards >> card & 1 for card in cards)


def _format_tag_counts(tags: Sequence[Symbol], hand: Sequence[int]) -> str:
    shown = [*tags[:1], *(tag for tag in tags[1:] if _count_tagged_cards(tag, hand))][:_MAX_SHOWN_TAGS]
    return " · ".join(f"{_count_tagged_cards(tag, hand)} {truncate_text(tag.label, 30)}" for tag in shown)


def _build_notes(scenario: Scenario, sample: SampledDeal, goal_name: str) -> list[str]:
    notes = []
    if sample.repaired and scenario.deal.basic_rule is BasicRule.REDRAW:
        notes.append(f"Redrawn {format_count(sample.repaired, 'time')} for want of a Basic.")
    elif sample.repaired:
        notes.append("The deal had no Basic, so one was swapped in.")
    if sample.put_back:
        action = "Put on the bottom" if scenario.game.mulligan is Mulligan.LONDON else "Replaced"
        cards = ", ".join(
            f"{copies}× {name}" for name, copies in _count_by_name(scenario, sample.put_back).items()
        )
        reason = (
            f", as is best for {format_quoted(goal_name)}."
            if goal_name
            else ". Give want to have them chosen for a goal."
        )
        notes.append(f"{action}: {cards}{reason}")
    return notes


def _build_chart(
    scenario: Scenario, tags: Sequence[Symbol], sample: SampledDeal, hand: Sequence[int]
) -> Bars:
    """Return the distribution of one tag over hands of this size, with the count in `hand` marked."""
    deal, card = scenario.deal, (sample.kept + sample.put_back)[0]
    tag = tags[0] if tags else Symbol(deal.cards[card].name, SymbolKind.CARD, 1 << card)
    counts = scenario.compute_distribution(tag.cards, CountScope(Zone.SEEN, len(hand) or 1))
    labels = tuple(map(str, range(len(counts))))
    title, axis = "How usual this hand is", f"{tag.label} in {format_count(len(hand), 'card')}"
    return Bars(
        title, axis, labels, (Series("", tuple(counts)),), frozenset({_count_tagged_cards(tag, hand)})
    )


def _build_next_questions(
    request: Request, scenario: Scenario, sample: SampledDeal
) -> tuple[NextQuestion, ...]:
    deal, mulligan_count, buttons = scenario.deal, request.mulligans or 0, []
    if deal.seen < deal.size - len(sample.prizes):
        buttons.append(NextQuestion("Draw a card", replace(request, turn=None, drawn=deal.seen + 1)))
    # Without `drawn`, `going` alone would mean turn 1, and so a card drawn.
    opening = replace(request, turn=None, drawn=deal.hand if request.going or not request.game else None)
    if mulligan_count < scenario.game.max_mulligans:
        buttons.append(NextQuestion("Mulligan", replace(opening, mulligans=mulligan_count + 1)))
    next_seed = Random(request.seed).randrange(SEEDS)
    # A new deal is at the moment that `turn` and `going` give, as the first was.
    new_deal = replace(request, drawn=None if request.game else deal.hand, mulligans=None, seed=next_seed)
    return (*buttons, NextQuestion("Deal again", new_deal))
