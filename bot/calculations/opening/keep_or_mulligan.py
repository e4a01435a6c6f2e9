"""The keep-or-mulligan verdict on the option `hand`, for the query in `want` or, in Magic, by mana spent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.calculations.scenario import description
from bot.calculations.scenario.model import Scenario
from bot.engine.bits import list_set_bits
from bot.errors import Example, UserError
from bot.games.rules import Game, Mulligan
from bot.games.sampling.deal import SampledDeal
from bot.games.sampling.known_cards import is_goal_met
from bot.models.number_format import format_percent, format_points
from bot.models.report import Ranking, Report, Row, Section, Series
from bot.models.request import Request
from bot.query.card_lists import CountedName
from bot.query.groups import OTHER


def with_defaults(request: Request, game: Game) -> Request:
    if not game.max_mulligans:
        raise UserError(f"You cannot choose to mulligan in {game.title}, so there is no hand to judge.")
    if request.want is None and (game.mulligan is not Mulligan.LONDON or request.copies is not None):
        raise UserError(
            "Say what the hand has to do, with want.",
            Example(hand="1 land, 6 other", want="3 lands by turn 3"),
        )
    if request.mulligans == 0:
        raise UserError("With no mulligan left, every hand is kept.", Example(mulligans=1))
    return request if request.mulligans is not None else replace(request, mulligans=1)


def build_report(scenario: Scenario, mulligans: int | None) -> Report:
    """Return the verdict. `mulligans` is the option as given, before `with_defaults`."""
    deal, text = scenario.deal, scenario.request.hand or ""
    amounts = scenario.parse_amounts("hand", text)
    if (size := sum(count for count, _ in amounts)) != deal.hand:
        raise UserError(
            f"hand lists {size} cards, and this opening hand has {deal.hand}. "
            "List them all; “other” is any card that does not matter.",
            Example(hand=f"{text}, {deal.hand - size} other") if size < deal.hand else None,
        )
    if scenario.want is None:
        from bot.calculations.opening import mana_hand  # Deferred, since it imports NumPy.

        report = mana_hand.build_report(mana_hand.ManaHand(scenario, amounts, mulligans))
    else:
        report = _build_query_report(scenario, amounts)
    report = _apply_keep_rule(report, scenario, amounts)
    if scenario.want and scenario.game.mulligan is Mulligan.LONDON:
        report = _add_mana_verdict(report, scenario, amounts, mulligans)
    return report


def _apply_keep_rule(report: Report, scenario: Scenario, amounts: Sequence[CountedName]) -> Report:
    """Return `report` with the verdict of the option `keep`, if given, and its own verdict as a note."""
    if scenario.keep is None:
        return report
    cards = [card for card, copies in enumerate(scenario.count_listed_cards(amounts)) for _ in range(copies)]
    is_met = is_goal_met(scenario.keep.goal, SampledDeal(len(cards), cards, [], [], []), len(cards))
    verdict = "keep" if is_met else "mulligan"
    if verdict == report.data["verdict"]:
        return report
    return replace(
        report,
        headline=f"{verdict.capitalize()}, by your keep rule",
        caption=f"Without the rule: {report.headline}. {report.caption[:1].upper()}{report.caption[1:]}",
        data={**report.data, "verdict": verdict},
    )


def _add_mana_verdict(
    report: Report, scenario: Scenario, amounts: Sequence[CountedName], mulligans: int | None
) -> Report:
    """Return `report` with the verdict by mana spent, which is a note where the two clearly disagree."""
    from bot.calculations.opening.mana_hand import ManaHand  # Deferred, since it imports NumPy.

    hand = ManaHand(scenario, amounts, mulligans)
    try:
        # With a query, `other` may include lands, unless the hand lists them.
        if (
            not hand.land_count
            and any(label == OTHER for _, label, _ in hand.groups)
            and not (any(cards & hand.lands for cards in scenario.get_query().sets))
        ):
            return report
        verdict = hand.verdict
    except UserError:  # The lands are unknown, or the second verdict exceeds the work limit.
        return report
    data = {**report.data, "mana_verdict": verdict}
    if verdict == report.data["verdict"] or hand.is_close:
        return replace(report, data=data)
    note = f"As a whole hand it is a {verdict}. Mana spent by turn 5: {hand.format_comparison()}."
    return replace(report, notes=(note, *hand.iter_assumptions(), *report.notes), data=data)


def _build_query_report(scenario: Scenario, amounts: Sequence[CountedName]) -> Report:
    question, hand = scenario.get_query(), scenario.count_listed_cards(amounts)
    verdict = scenario.compute_hand_verdict(scenario.resolve_actions(question).goal, hand)
    names = _list_typed_names(scenario, amounts)
    put_back = _sum_by_name(names, verdict.put_back)
    partial = scenario.game.replaces_cards
    rows = (
        Row("keep", (verdict.keep,), marked=verdict.keep >= verdict.mulligan),
        Row(
            f"replace {_format_counts(put_back)}" if partial and put_back else "mulligan",
            (verdict.mulligan,),
            marked=verdict.keep < verdict.mulligan,
        ),
    )
    choice = "Keep" if verdict.keep >= verdict.mulligan else "Mulligan"
    difference = abs(verdict.keep - verdict.mulligan)
    hand_text = _format_counts(_sum_by_name(names, hand))
    reading = f"{description.format_reading_line(scenario, question)} · holding {hand_text}"
    return Report(
        headline=f"{choice} for this question: {format_percent(max(verdict.keep, verdict.mulligan))}",
        caption=f"by {format_points(difference).lstrip('+')} points" if difference else "a dead heat",
        reading=reading,
        notes=(*_build_london_notes(scenario, put_back), *description.build_notes(scenario, question)),
        sections=(Section("Chance if you", rows),),
        chart=Ranking(
            "Keep or mulligan", ("Keep", "Mulligan"), (Series("", (verdict.keep, verdict.mulligan)),)
        ),
        assumptions=description.list_assumptions(scenario, question),
        data={
            "verdict": choice.lower(),
            "keep": verdict.keep,
            "mulligan": verdict.mulligan,
            "put_back": put_back,
            "reading": reading,
        },
    )


def _list_typed_names(scenario: Scenario, amounts: Sequence[CountedName]) -> list[str]:
    """Return each card's name in `amounts`, so that `2 lands` is not reported as two specific lands."""
    groups = [scenario.adjuster.find_cards(name) for _, name in amounts]
    names = [OTHER] * len(scenario.deal.cards)
    for group in sorted(groups, key=lambda group: -group.cards.bit_count()):
        for card in list_set_bits(group.cards):
            names[card] = group.label
    return names


def _sum_by_name(names: Sequence[str], copies: Sequence[int]) -> dict[str, int]:
    total: Counter[str] = Counter()
    for name, count in zip(names, copies, strict=True):
        total[name] += count
    return dict(+total)


def _format_counts(cards: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in cards.items())


def _build_london_notes(scenario: Scenario, put_back: dict[str, int]) -> tuple[str, ...]:
    if scenario.game.mulligan is not Mulligan.LONDON:
        return ()
    if put_back:
        return (f"Had you already mulliganed to this hand, you would put back {_format_counts(put_back)}.",)
    return ("The first mulligan is free, so no card goes back.",) * bool(scenario.game.free_mulligans)
