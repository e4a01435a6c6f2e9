"""MTGO's `.dek` and Cockatrice's `.cod`."""

import re
from typing import TYPE_CHECKING

from bot.decks.decklist import Part
from bot.decks.formats.card_line import build_entry_from_cells
from bot.decks.formats.headings import find_part
from bot.decks.formats.result import ParseResult
from bot.errors import UserError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_START = re.compile(r"(?i)<\?xml|<!doctype|<(?:deck|cockatrice_deck|html)[\s>]")


def read_xml(text: str) -> ParseResult | None:
    start = _START.search(text)
    if not start:
        return None
    end = text.rfind(">") + 1
    root = _parse_xml(re.sub(r"(?i)^<\?xml[^>]*>\s*", "", text[start.start() : end]))
    result = ParseResult(game_hint="magic")
    for parent in root.iter():
        zone = _get_attributes(parent).get("name", "main") if _get_tag_name(parent) == "zone" else "main"
        for element in parent:
            if _get_tag_name(element) in ("card", "cards"):
                _read_card(_get_attributes(element), find_part(zone) or Part.OUT, result)
    if not result.entries:
        raise UserError(
            "That XML has no cards in it. Draw Odds reads MTGO's .dek and Cockatrice's .cod files."
        )
    result.add_unparsed_lines(f"{text[: start.start()]}\n{text[end:]}")
    return result


def _parse_xml(xml: str) -> "Element":
    from defusedxml import DefusedXmlException, ElementTree

    if re.match(r"(?i)<(!doctype )?html", xml):
        raise UserError(
            "That is a web page, not a decklist. Use the site's export, and save the text it gives."
        )
    try:
        return ElementTree.fromstring(xml, forbid_dtd=True)
    except DefusedXmlException:
        raise UserError(
            "That XML declares a DOCTYPE or entities, which no deck file does. Export it again."
        ) from None
    except ElementTree.ParseError as error:
        raise UserError(f"That XML deck file is damaged or cut short ({error}). Export it again.") from None


def _read_card(attributes: dict[str, str], part: Part, result: ParseResult) -> None:
    count, name = attributes.get("quantity") or attributes.get("number", "1"), attributes.get("name", "")
    if attributes.get("sideboard", "").lower() == "true":
        part = Part.SIDE
    if entry := build_entry_from_cells(count, name, part):
        result.entries.append(entry)
    else:
        result.add_unparsed_lines(f"{count} {name or 'with no name'}")


def _get_tag_name(element: "Element") -> str:
    return element.tag.rpartition("}")[2].lower()


def _get_attributes(element: "Element") -> dict[str, str]:
    return {key.lower(): value for key, value in element.attrib.items()}
