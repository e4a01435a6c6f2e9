"""The demo's card catalog: downloaded facts, else the tables beside the sample decks.

The tables' rules text is a functional paraphrase, limited to what the calculations read.
"""

from pathlib import Path

from bot.cards.catalog import CardCatalog
from bot.cards.metadata import CardMetadata
from bot.cards.tables import import_tables

_SAMPLES_DIRECTORY = Path(__file__).with_name("samples")


class DemoCatalog(CardCatalog):
    """The indexes in `directory`, with a fallback by name to sample indexes written to `sample_directory`.

    `has_game` ignores the samples, so a pasted list is still told that its facts are not downloaded.
    """

    def __init__(self, directory: Path, sample_directory: Path) -> None:
        super().__init__(directory)
        import_tables(_SAMPLES_DIRECTORY, sample_directory)
        self._samples = CardCatalog(sample_directory)

    def find_by_name(self, game: str | None, name: str) -> CardMetadata | None:
        find = super().find_by_name if self.has_game(game) else self._samples.find_by_name
        return find(game, name)

    def find_pokemon(self, game: str, name: str, set_code: str, number: str) -> CardMetadata | None:
        find = super().find_pokemon if self.has_game(game) else self._samples.find_pokemon
        return find(game, name, set_code, number)
