"""The report of the option `evolutions`: each evolution line's probability of being in play by turn."""

from contextlib import nullcontext
from fractions import Fraction

from bot import limits
from bot.calculations.odds.parts import limit_optional_work
from bot.calculations.scenario import description
from bot.calculations.scenario.actions import count_evolutions, get_previous_stage
from bot.calculations.scenario.model import Scenario
from bot.calculations.scenario.play_report import build_play_data, iter_card_notes, iter_margin_notes
from bot.engine.bits import list_set_bits
from bot.errors import Example, UserError
from bot.models.report import Ranking, Report, Row, Section, Series
from bot.normalization import normalize_name
from bot.query.symbols import Symbol, count_copies
from bot.query.tree import Action, Count
from bot.text_format import format_list

_TURNS = (2, 3)
_MAX_LINES = 6
_BUDGET_SHARE = 1.4


def list_final_stages(scenario: Scenario) -> list[Symbol]:
    """Return the Evolution Pokémon that nothing in the deck evolves from, the most copies first."""
    cards = scenario.pool.cards
    earlier_names = {normalize_name(get_previous_stage(card) or "") for card in cards if card.copies}
    names = (
        name
        for name in dict.fromkeys(scenario.symbols.by_name.values())
        if count_copies(cards, name.cards)
        and all(
            count_evolutions(cards[index]) and normalize_name(cards[index].name) not in earlier_names
            for index in list_set_bits(name.cards)
        )
    )
    return sorted(
        {name.cards: name for name in names}.values(), key=lambda name: -count_copies(cards, name.cards)
    )


def build_report(scenario: Scenario) -> Report:
    request = scenario.request
    for option in ("want", "turn", "knockout"):
        if getattr(request, option) is not None:
            raise UserError(f"evolutions is a report of its own, by turns 2 and 3. Leave out {option}.")
    names = list_final_stages(scenario)
    if not names:
        raise UserError(
            "evolutions needs a Pokémon deck with Evolution Pokémon, and the card facts loaded.",
            Example(deck="Gardevoir", evolutions=True),
        )
    shown = names[:_MAX_LINES]
    scenario = scenario.with_budget_share(_BUDGET_SHARE / (len(shown) * len(_TURNS)))
    is_played = request.effects is not False and bool(scenario.played_names)
    draws_only: dict[str, dict[str, Fraction]] = {}
    results: dict[str, dict[str, Fraction]] = {}
    for name in shown:
        # The first line is required. A later one that does not fit the time is left out.
        with limit_optional_work(limits.WORK_SECONDS) if results else nullcontext():
            line = _compute_line(scenario.with_effects(False), name)
            results[name.label] = _compute_line(scenario, name) if is_played else line
            draws_only[name.label] = line
    omitted = [name for name in names if name.label not in results]
    probabilities = [probability for line in results.values() for probability in line.values()]
    sections = [_build_section("In play, with the cards played", results)] * is_played
    sections.append(_build_section("In play, by draws alone", draws_only))
    notes = list(iter_margin_notes(probabilities))
    notes += iter_card_notes(scenario) if is_played else ()
    if omitted:
        notes.append(f"Left out: {format_list(name.label for name in omitted)}. Ask /odds for each in play.")
    omit = ("moment", "when", "effects")
    rules = description.format_rules_line(scenario, omit=omit)
    reading = f"{rules}, going {scenario.moment.going or 'first'} · each line alone, played for that line"
    series = tuple(
        Series(f"Turn {turn}", tuple(line[str(turn)] for line in results.values())) for turn in _TURNS
    )
    data = {"evolutions": results, "with_effects": results, "without_effects": draws_only, "reading": reading}
    if not is_played:
        del data["with_effects"]
    return Report(
        headline=results[names[0].label][str(_TURNS[0])],
        caption=f"{names[0].label} in play by turn {_TURNS[0]}",
        reading=reading,
        notes=(*notes, *description.build_notes(scenario)),
        sections=tuple(sections),
        chart=Ranking("Evolution in play", tuple(results), series),
        assumptions=description.list_assumptions(scenario.with_effects(is_played), omit=("moment",)),
        data=data | (build_play_data(scenario, probabilities) if is_played else {}),
    )


def _compute_line(scenario: Scenario, name: Symbol) -> dict[str, Fraction]:
    counts = (Count(1, None, (name,), name.cards, deadline=turn, action=Action.IN_PLAY) for turn in _TURNS)
    return {str(count.deadline): scenario.compute_probability(scenario.bind_query(count)) for count in counts}


def _build_section(title: str, results: dict[str, dict[str, Fraction]]) -> Section:
    rows = tuple(Row(label, tuple(line.values())) for label, line in results.items())
    return Section(title, rows, ("By", *(f"Turn {turn}" for turn in _TURNS)))
