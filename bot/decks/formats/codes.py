"""Yu-Gi-Oh! deck codes: `ydke://` links and Omega codes, both lists of passcodes in base64."""

import base64
import re
import struct
import zlib
from collections import Counter
from itertools import islice
from urllib.parse import unquote

from bot.decks.decklist import Entry, Part
from bot.decks.formats.result import ParseResult
from bot.errors import UserError

_BLOCK = r"([A-Za-z0-9+/=\s]*)"
_YDKE = re.compile(rf"(?i:ydke)://(?:{_BLOCK}!{_BLOCK}!{_BLOCK}(?:!|\Z))?")
# Browsers and chat clients percent-encode a link's `+`, `/`, `=` and `!`.
_ENCODED_YDKE = re.compile(r"(?i)ydke(?::|%3A)[A-Z0-9+/=!%\s]*")
_OMEGA = re.compile(r"(?<!\S)[A-Za-z0-9+/]{20}")
_MAX_CODE_LINES = 40
# Two one-byte counts, their passcodes, and space for the cover card that Omega appends.
_MAX_OMEGA_BYTES = 2 + 4 * (255 + 255 + 8)


def read_ydke(text: str) -> ParseResult | None:
    text = _ENCODED_YDKE.sub(lambda code: unquote(code[0]), text)
    match = _YDKE.search(text)
    if not match:
        return None
    result = ParseResult(game_hint="yugioh")
    for block, part in zip(match.groups(), (Part.MAIN, Part.EXTRA, Part.SIDE), strict=True):
        data = None if block is None else _decode_base64(block)
        if data is None or len(data) % 4:
            raise UserError("That ydke:// code is damaged or cut short. Copy the whole of it again.")
        result.entries += _unpack_entries(data, part)
    result.add_unparsed_lines(f"{text[: match.start()].rstrip('<')}\n{text[match.end() :].lstrip('>')}")
    return result


def read_omega(text: str) -> ParseResult | None:
    start = _OMEGA.search(text)
    if not start:
        return None
    # A code may span lines, so it ends where its compressed stream ends.
    for word in islice(re.finditer(r"\S+", text[start.start() :]), _MAX_CODE_LINES):
        end = start.start() + word.end()
        if data := _decompress_omega_code(text[start.start() : end]):
            side_offset = 2 + 4 * data[0]
            entries = _unpack_entries(data[2:side_offset], Part.MIXED) + _unpack_entries(
                data[side_offset:][: 4 * data[1]], Part.SIDE
            )
            result = ParseResult(entries, game_hint="yugioh")
            result.add_unparsed_lines(f"{text[: start.start()]}\n{text[end:].lstrip().lstrip('=')}")
            return result
    return None


def _decompress_omega_code(code: str) -> bytes | None:
    """Return the two counts and the passcodes of an Omega `code`, or None if it is incomplete."""
    inflater = zlib.decompressobj(wbits=-zlib.MAX_WBITS)
    try:
        data = inflater.decompress(_decode_base64(code) or b"", _MAX_OMEGA_BYTES)
    except zlib.error:
        return None
    return data if inflater.eof and len(data) >= 2 + 4 * sum(data[:2]) else None


def _decode_base64(block: str) -> bytes | None:
    encoded = "".join(block.split()).rstrip("=")
    try:
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        return None


def _unpack_entries(data: bytes, part: Part) -> list[Entry]:
    passcodes = Counter(code for (code,) in struct.iter_unpack("<I", data))
    return [Entry(copies, str(code), part) for code, copies in passcodes.items()]
