"""Card details as the index stores them: a JSON array of the class name and the fields in order.

Adding, removing or reordering a field of a details class needs a new index format.
"""

import json
from dataclasses import fields
from functools import lru_cache
from typing import Any

from bot.cards.details import Ability, Details, MagicDetails, MagicFace, PokemonDetails, Stage, YugiohDetails

_CLASS_TAGS = {MagicDetails: "M", MagicFace: "F", YugiohDetails: "Y", PokemonDetails: "P", Ability: "A"}
_CLASSES = {tag: cls for cls, tag in _CLASS_TAGS.items()}


def serialize_details(details: Details) -> str:
    return json.dumps(_encode_value(details), ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=2048)
def deserialize_details(serialized: str) -> Details:
    details: Details = _decode_value(json.loads(serialized))
    return details


def _encode_value(value: Any) -> Any:
    if tag := _CLASS_TAGS.get(type(value)):
        return [tag, *(_encode_value(getattr(value, field.name)) for field in fields(value))]
    if isinstance(value, tuple):
        return ["t", *map(_encode_value, value)]
    if isinstance(value, frozenset):
        return ["s", *sorted(value)]
    return ["g", value.value] if isinstance(value, Stage) else value


def _decode_value(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    tag, *items = value
    if tag == "s":
        return frozenset(items)
    if tag == "g":
        return Stage(*items)
    decoded = tuple(map(_decode_value, items))
    return decoded if tag == "t" else _CLASSES[tag](*decoded)
