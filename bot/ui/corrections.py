"""The requests behind the correction buttons of an unresolved name or an unparsable question."""

from dataclasses import replace
from typing import Any

from bot.errors import AmbiguousNameError, UserError
from bot.models.request import Request
from bot.ui.markdown import measure_length

_MAX_LABEL_LENGTH = 80


def format_button_label(text: str, index: int) -> str:
    """Return `text` if it fits a button, else its `index` in the error's numbered list of corrections."""
    return text if measure_length(text) <= _MAX_LABEL_LENGTH else f"Ask question {index + 1}"


def build_corrections(request: Request, error: UserError) -> dict[str, Request]:
    """Map the label of each correction of `error`, else of each name candidate, to the corrected `request`.

    The result is empty if the name is not in an option of `request`, as in a generated question.
    """
    options, corrections = request.to_dict(), {}
    for index, correction in enumerate(error.corrections):
        if corrected := correction.apply_to_options(options):
            corrections[format_button_label(correction.value, index)] = Request.from_dict(corrected)
    if corrections or not isinstance(error, AmbiguousNameError):
        return corrections
    for label, replacement, span in error.candidates:
        if span and options.get(span.option) == span.source:
            changes: dict[str, Any] = {span.option: span.replace_text(replacement)}
            corrections[label] = replace(request, **changes)
    return corrections
