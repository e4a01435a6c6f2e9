"""Phrases in `want` that act as options: `otd`, `going second`, and `in next 3` in mid-game."""

import re
from dataclasses import replace

from bot.calculations.scenario.mid_game import is_mid_game
from bot.errors import Correction, Example, QuerySyntaxError, Span, UserError
from bot.models.request import Context, Request

_SEAT = (
    r"(?<![\w#\"])(?<!not )(?<!n't )(?<!nt )(?<!\[\[)(?P<bracket>\()?"
    r"(?:(?:if|when|while|given|assuming|and) )?(?:(?:i am|i['’]?m|i|we) )?"
    r"(?P<phrase>(?:going|go|goes|went|playing|i am|i['’]?m|we['’]re|as(?= (?:the )?\w+ player)) (?:the )?"
    r"(?:(?P<first>first|1st)|second|2nd)(?: player)?(?! turn(?! [0-9]| one| two)| land)"
    r"|on (?:the )?(?P<play>play)|on the draw|(?P<otp>otp)|otd)"
    r"(?(bracket)\))(?![\w\"]| (?:step|phase|(?:or|vs|and) (?:first|second|1st|2nd|the|draw|play))\b)"
)
_NEXT_CARDS = r"\b(?:in|within) (?:the |my )?next (?P<count>[0-9]{1,4})(?: (?:cards?|draws?))?\b"
_KEYWORDS = re.compile(r"go|went|first|second|1st|2nd|ot[pd]|play|the draw|next", re.IGNORECASE)


def extract_inline_options(request: Request, context: Context) -> Request:
    """Return `request` with each such phrase replaced by spaces, which keeps offsets, and its option set."""
    if not request.want or not _KEYWORDS.search(request.want):
        return request
    want, going, text = request.want, request.going, request.want
    deck = context.deck if request.cards is None and request.copies is None else None
    names = (*(card.name for card in deck.main), *deck.own_tags, *deck.questions) if deck else ()
    for match in re.finditer(_SEAT, text, re.IGNORECASE):
        name_pattern = re.compile(rf"\b{re.escape(match['phrase'])}\b", re.IGNORECASE)
        if any(map(name_pattern.search, (*names, request.cards or ""))):
            continue
        seat = "first" if match["first"] or match["play"] or match["otp"] else "second"
        if going not in (None, seat):
            raise QuerySyntaxError(
                f"“{match['phrase']}” means going {seat}, but going {going} is given too. Keep one of them.",
                Example(going=seat),
                span=Span("want", *match.span("phrase"), text),
            )
        want, going = _blank_match(want, match), seat
    for match in re.finditer(_NEXT_CARDS, text, re.IGNORECASE) if is_mid_game(request) else ():
        if int(match["count"]) == request.drawn:
            want = _blank_match(want, match)
    if want == text:
        return request
    # A comma that separated the phrase from the start of the question is now stray.
    want = re.sub(r"^[\s,:;]+", lambda match: " " * len(match[0]), want)
    return replace(request, want=want.rstrip() or None, going=going)


def restore_error_source(error: UserError, extracted: Request, typed: Request) -> UserError:
    """Return `error` with each span in the `want` of `extracted` moved to the `want` of `typed`."""

    def restore_span(span: Span | None) -> Span | None:
        return span._replace(source=typed.want or "") if span and span.source == extracted.want else span

    error.span = restore_span(error.span)
    if candidates := vars(error).get("candidates"):
        vars(error)["candidates"] = tuple(each._replace(span=restore_span(each.span)) for each in candidates)
    if corrections := vars(error).get("corrections"):
        # The text of a correction lacks the extracted phrases, so they are appended.
        suffix = f" going {extracted.going}" if extracted.going != typed.going else ""
        vars(error)["corrections"] = tuple(
            Correction("want", typed.want or "", each[2] + suffix)
            if each[:2] == ("want", extracted.want)
            else each
            for each in corrections
        )
    return error


def _blank_match(text: str, match: re.Match[str]) -> str:
    return text[: match.start()] + " " * len(match[0]) + text[match.end() :]
