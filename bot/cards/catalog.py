"""Card lookup, without network access."""

from pathlib import Path

from bot.cards import magic, pokemon, yugioh
from bot.cards.index import CardIndex, Family
from bot.cards.metadata import MAGIC, POKEMON, YUGIOH, CardMetadata

_FAMILIES = (
    dict.fromkeys(YUGIOH, Family.YUGIOH)
    | dict.fromkeys(MAGIC, Family.MAGIC)
    | dict.fromkeys(POKEMON, Family.POKEMON)
)


class CardCatalog:
    """The card indexes in `directory`, which may be missing or empty. Thread-safe; reloads replaced files.

    A lookup returns None for an unknown card, and for a name that matches cards of different types.
    """

    def __init__(self, directory: Path) -> None:
        self._indexes = {family: CardIndex(family.get_index_path(directory)) for family in Family}

    @property
    def version(self) -> tuple[tuple[int, ...], ...]:
        """A value that changes whenever an index file changes."""
        return tuple(index.stamp for index in self._indexes.values())

    def has_game(self, game: str | None) -> bool:
        family = _FAMILIES.get(game or "")
        return family is not None and not self._indexes[family].is_empty()

    def get_error(self, game: str | None) -> str:
        """Return why the index file of `game` is unusable, or "" if it is usable or absent."""
        family = _FAMILIES.get(game or "")
        return self._indexes[family].get_error() if family else ""

    def find_by_passcode(self, code: int) -> CardMetadata | None:
        return yugioh.find_by_passcode(self._indexes[Family.YUGIOH], code)

    def find_by_name(self, game: str | None, name: str) -> CardMetadata | None:
        family = _FAMILIES.get(game or "")
        if (
            game is None
            or family is None
            or not any(character.isalnum() or character == "_" for character in name)
        ):
            return None
        if family is Family.POKEMON:
            return self.find_pokemon(game, name, "", "")
        find = magic.find_by_name if family is Family.MAGIC else yugioh.find_by_name
        return find(self._indexes[family], name)

    def find_pokemon(self, game: str, name: str, set_code: str, number: str) -> CardMetadata | None:
        """Return a card of `game`, pokemon or pocket. `name`, `set_code` and `number` may each be empty."""
        return pokemon.find_print(self._indexes[Family.POKEMON], game, name, set_code, number)
