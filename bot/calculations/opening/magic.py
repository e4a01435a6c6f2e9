"""The report for Magic and Commander: lands, keepable hands, mulligans and land drops."""

from fractions import Fraction

from bot.calculations.opening.subjects import add_user_subjects
from bot.calculations.scenario import description
from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.whole_deck import count_group_copies
from bot.engine.goal import OPENING, AtLeast, CountScope, Zone
from bot.games.rules import KEEPABLE_LANDS
from bot.models.report import Average, Bars, Report, Row, Section, Series
from bot.query.question import Question
from bot.query.tree import IN_OPENING, Count
from bot.text_format import format_count

LAND = "land"

_TURNS = range(1, 6)
_SUMMARY_TURNS = range(2, 5)
_DEFAULT_TURN = 3


def build_report(scenario: Scenario) -> Report:
    symbol = scenario.symbols.require_countable(scenario.symbols.by_tag[LAND])
    lands, minimum, maximum = symbol.cards, KEEPABLE_LANDS[0], KEEPABLE_LANDS[-1]
    keep = scenario.bind_query(
        scenario.keep_tree or Count(minimum, maximum, (symbol,), lands, deadline=IN_OPENING)
    )
    rule = scenario.keep.format_label() if scenario.keep else f"{minimum}–{maximum} lands"
    first_hand = scenario.with_draws_only()
    distribution, keepable = (
        first_hand.compute_distribution(lands, OPENING),
        first_hand.compute_probability(keep),
    )
    mean = sum((count * probability for count, probability in enumerate(distribution)), Fraction(0))
    drops = _compute_land_drops(scenario, lands, keep)
    mulligan_section, ends_on = _build_mulligan_section(scenario, keep, rule)
    sections = (
        _build_hand_section(
            scenario, lands, distribution, mean, Row(f"keepable: {rule}", (keepable,)), drops
        ),
        *([mulligan_section] if len(ends_on) > 1 else []),
        _build_drops_section(scenario, drops, rule),
    )
    omit = ("moment", "when", "keep")
    reading = f"{description.format_rules_line(scenario, omit=omit)} · {_format_land_count(scenario, lands)}"
    results = {"keepable": keepable, "lands": distribution, "mean_lands": mean, "ends_on": ends_on}
    by_turn = {str(turn): {"first": play, "second": draw} for turn, (play, draw) in drops.items()}
    rows = tuple(Row(str(count), (probability,)) for count, probability in enumerate(distribution))
    report = Report(
        headline=keepable,
        caption=f"a keepable first seven: {rule}",
        reading=reading,
        notes=description.build_notes(scenario),
        sections=sections,
        details=(Section("Lands in the first seven", rows, ("Lands", "Chance")), *sections),
        chart=_build_chart(scenario, distribution),
        assumptions=(*description.list_assumptions(scenario, omit=omit), ("Hands kept", rule)),
        data={"figures": results | {"land_drops": by_turn}, "reading": reading},
    )
    return add_user_subjects(report, scenario, without=[LAND])


def _format_land_count(scenario: Scenario, lands: int) -> str:
    back_face_count = count_group_copies(
        scenario, lands & scenario.deal.select_cards(lambda card: card.land_on_back)
    )
    total = count_group_copies(scenario, lands)
    split = (
        f" ({total - back_face_count}, and {back_face_count} on the back of a spell)"
        if back_face_count
        else ""
    )
    return format_count(total, "land") + split


def _get_turn(scenario: Scenario) -> int:
    return scenario.moment.turn or _DEFAULT_TURN


def _compute_land_drops(
    scenario: Scenario, lands: int, keep: Question
) -> dict[int, tuple[Fraction, Fraction]]:
    """Return the probability of n lands by turn n, on the play and on the draw."""
    base = scenario.with_keep_rule(keep.tree) if scenario.mulligans else scenario

    def compute_land_drop(variant: Scenario, turn: int) -> Fraction:
        return variant.compute_goal_probability(
            AtLeast(turn, lands, CountScope(Zone.SEEN, variant.resolver.seen))
        )

    drops = {}
    for turn in sorted({*_TURNS, _get_turn(scenario)}):
        play, draw = (base.with_moment(turn=turn, going=going) for going in ("first", "second"))
        if draw.resolver.seen <= scenario.deal.size or turn == scenario.moment.turn:
            on_the_play = compute_land_drop(play, turn)
            is_symmetric = draw.resolver.seen == play.resolver.seen
            drops[turn] = on_the_play, (on_the_play if is_symmetric else compute_land_drop(draw, turn))
    return drops


def _build_hand_section(
    scenario: Scenario,
    lands: int,
    distribution: list[Fraction],
    mean: Fraction,
    keepable: Row,
    drops: dict[int, tuple[Fraction, Fraction]],
) -> Section:
    rows = [
        *([keepable] if scenario.want else []),
        Row("lands on average", (Average(mean),)),
        Row("0 or 1 land", (sum(distribution[: KEEPABLE_LANDS.start], Fraction(0)),)),
        Row("6 or 7 lands", (sum(distribution[KEEPABLE_LANDS.stop :], Fraction(0)),)),
    ]
    turn, second = _get_turn(scenario), scenario.deal.second
    if (scenario.moment.turn or scenario.moment.going) and turn in drops:
        seat_label = (
            (" on the draw" if second else " on the play")
            if scenario.game.has_asymmetric_draws
            else " in any seat"
        )
        rows.append(Row(f"{format_count(turn, 'land')} by turn {turn}{seat_label}", (drops[turn][second],)))
    return Section(f"With {format_count(count_group_copies(scenario, lands), 'land')}", tuple(rows))


def _build_mulligan_section(scenario: Scenario, keep: Question, rule: str) -> tuple[Section, list[Fraction]]:
    mulligans = scenario.request.mulligans
    mulligans = scenario.game.default_mulligans if mulligans is None else mulligans
    if not mulligans:
        return Section(""), [Fraction(1)]
    variant = scenario.with_opening_hand().with_mulligans(mulligans).with_keep_rule(keep.tree)
    plan = variant.compute_mulligan_plan(keep.goal)
    rows = tuple(
        Row(
            format_count(size, "card")
            + (", after the free one" if mulligan_count and size == scenario.deal.hand else ""),
            (probability,),
        )
        for mulligan_count, (size, probability) in enumerate(zip(plan.kept_sizes, plan.ends_on, strict=True))
    )
    summary_rows = None if scenario.mulligans else ()
    return Section(f"Hand kept, mulliganing to {rule}", rows, summary_rows=summary_rows), list(plan.ends_on)


def _build_drops_section(
    scenario: Scenario, drops: dict[int, tuple[Fraction, Fraction]], rule: str
) -> Section:
    columns = ("Turn", "Play", "Draw") if scenario.game.has_asymmetric_draws else ("Turn", "Chance")
    rows = tuple(
        Row(str(turn), pair[: len(columns) - 1], marked=turn == scenario.moment.turn)
        for turn, pair in drops.items()
    )
    policy_label = f"mulliganing to {rule}" if scenario.deal.mulligans else "keeping any seven"
    summary_rows = [index for index, turn in enumerate(drops) if turn in _SUMMARY_TURNS or rows[index].marked]
    return Section(f"Every land drop, {policy_label}", rows, columns, summary_rows=summary_rows)


def _build_chart(scenario: Scenario, distribution: list[Fraction]) -> Bars:
    labels = tuple(map(str, range(len(distribution))))
    marked = frozenset(() if scenario.keep else KEEPABLE_LANDS)
    return Bars("Lands in the first seven", "Lands", labels, (Series("", tuple(distribution)),), marked)
