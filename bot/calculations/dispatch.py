"""The entry point of the calculations: from a request to its report."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from bot.calculations.scenario.inline_options import extract_inline_options, restore_error_source
from bot.engine.cpu_limit import limit_cpu_time
from bot.errors import UserError
from bot.models.report import Report
from bot.models.request import COMMANDS, OPTIONS, Context, Request
from bot.query.readings import can_be_ambiguous
from bot.query.words import KEYWORDS, split_words
from bot.text_format import format_list

ReportBuilder = Callable[[Request, Context], Report]

_AXES_WITHOUT_CARDS = ("want", "turn", "drawn", "size", "mulligans", "extra", "going")


def _load_odds_builder() -> ReportBuilder:
    from bot.calculations.odds.command import build_odds_report

    return build_odds_report


def _load_table_builder() -> ReportBuilder:
    from bot.calculations.table.command import build_table_report

    return build_table_report


def _load_opening_builder() -> ReportBuilder:
    from bot.calculations.opening.command import build_opening_report

    return build_opening_report


def _load_compare_builder() -> ReportBuilder:
    from bot.calculations.compare.command import build_compare_report

    return build_compare_report


def _load_tune_builder() -> ReportBuilder:
    from bot.calculations.tune.command import build_tune_report

    return build_tune_report


def _load_mana_builder() -> ReportBuilder:
    from bot.calculations.mana.command import build_mana_command_report

    return build_mana_command_report


def _load_draw_builder() -> ReportBuilder:
    from bot.calculations.draw.command import build_draw_report

    return build_draw_report


# The imports are deferred, so that a terminal command loads only its own modules.
BUILDER_LOADERS: Mapping[str, Callable[[], ReportBuilder]] = {
    "odds": _load_odds_builder,
    "table": _load_table_builder,
    "opening": _load_opening_builder,
    "compare": _load_compare_builder,
    "tune": _load_tune_builder,
    "mana": _load_mana_builder,
    "draw": _load_draw_builder,
}


def build_report(request: Request, context: Context) -> Report:
    """Return the report for `request` within the work limit, or raise a UserError."""
    options = ("command", *COMMANDS[request.command].options)
    if unsupported := [name for name in request.to_dict() if name not in options]:
        raise UserError(f"{request.command} does not take {format_list(unsupported, 'or')}.")
    extracted = extract_inline_options(request, context)
    try:
        report = _run_builder(extracted, context)
    except UserError as error:
        raise restore_error_source(error, extracted, request) from None
    if request.command == "odds" or not can_be_ambiguous(request.want or "", context.deck):
        return report
    from bot.calculations.scenario.readings import describe_other_readings, find_readings

    return replace(report, notes=(*describe_other_readings(find_readings(request, context)), *report.notes))


def _run_builder(request: Request, context: Context) -> Report:
    builder = BUILDER_LOADERS[request.command]()
    with limit_cpu_time():
        if _compares_plans(request, context):
            from bot.calculations.plans.comparison import build_plans_report

            return build_plans_report(request, context)
        if request.plan is not None:
            from bot.calculations.plans.option import build_sided_report

            return build_sided_report(builder, request, context)
        return builder(request, context)


def _compares_plans(request: Request, context: Context) -> bool:
    """Return whether `request` is a comparison whose only alternatives are the deck's siding plans."""
    if request.command != "compare" or request.other is not None or request.swap is not None:
        return False
    return request.plan is not None or bool(context.deck and context.deck.plans)


def needs_last_deck(request: Request) -> bool:
    """Return whether `request` refers to cards without specifying them, which implies the last deck used."""
    if any(option.describes_cards and getattr(request, name) is not None for name, option in OPTIONS.items()):
        return False
    if request.command not in ("odds", "table") or request.plan is not None:
        return True
    axes = [words[0] for axis in (request.rows, request.columns) if (words := split_words(axis or ""))]
    name_words = _extract_name_words(request.want)
    if "copies" in axes and not name_words:
        return False
    if "basics" in axes and name_words <= {"basic", "basics"}:
        return False
    return bool(name_words) or any(axis not in _AXES_WITHOUT_CARDS for axis in axes)


def _extract_name_words(want: str | None) -> set[str]:
    """Return the words of `want` that are neither numbers nor keywords."""
    return {word for word in split_words(want or "") if not word.isdecimal()} - KEYWORDS - {"all", "both"}
