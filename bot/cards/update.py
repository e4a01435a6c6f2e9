"""Download of card metadata. Each family's index is replaced atomically and independently."""

import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from http.client import HTTPException
from pathlib import Path
from types import MappingProxyType

import ijson

from bot.cards.index import CardDataError, CardIndex, Family, IndexEntry, write_index
from bot.cards.providers import scryfall, tcgdex, ygoprodeck
from bot.cards.providers.client import ProviderClient
from bot.errors import UserError

PROVIDERS: Mapping[Family, ProviderClient] = MappingProxyType(
    {
        Family.YUGIOH: ProviderClient(ygoprodeck.ADDRESS),
        Family.MAGIC: ProviderClient(scryfall.ADDRESS),
        Family.POKEMON: ProviderClient(tcgdex.ADDRESS),
    }
)
_DOWNLOADERS = {
    Family.YUGIOH: ygoprodeck.download_cards,
    Family.MAGIC: scryfall.download_cards,
    Family.POKEMON: tcgdex.download_cards,
}
_MIRROR_PATHS = {Family.YUGIOH: "ygo/api/v7", Family.MAGIC: "scryfall", Family.POKEMON: "tcgdex/v2"}
_MAX_AGE_SECONDS = 7 * 24 * 60 * 60
# Card pools only grow. The margin allows for imported tables, which count alternate artworks as cards.
_MIN_SIZE_RATIO = 0.9
_DECODING_ERRORS = (HTTPException, EOFError, zlib.error, ijson.JSONError, ValueError)
_SCHEMA_ERRORS = (LookupError, TypeError, AttributeError)

Watcher = Callable[[Family, Iterator[IndexEntry]], Iterable[IndexEntry]]


def get_providers(mirror: str) -> Mapping[Family, ProviderClient]:
    """Return the provider clients for the base URL `mirror`, or the default clients if it is empty."""
    mirrored = {family: ProviderClient(f"{mirror}/{path}") for family, path in _MIRROR_PATHS.items()}
    return mirrored if mirror else PROVIDERS


def list_stale_families(directory: Path) -> list[Family]:
    """Return the families whose index is missing, corrupt, in an older format or over a week old."""
    paths = {family: family.get_index_path(directory) for family in Family}
    return [
        family
        for family, path in paths.items()
        if not CardIndex(path).is_current() or time.time() - path.stat().st_mtime > _MAX_AGE_SECONDS
    ]


def update_cards(
    directory: Path,
    providers: Mapping[Family, ProviderClient] = PROVIDERS,
    *,
    only_due: bool = True,
    watch: Watcher = lambda family, entries: entries,
) -> dict[Family, int | CardDataError]:
    """Download into `directory` synchronously. Return each family's card count or error.

    With `only_due`, only stale families are downloaded. `watch` wraps each entry stream, to report progress.
    """
    selected_families = list_stale_families(directory) if only_due else list(Family)
    return {
        family: _update_family(
            family, family.get_index_path(directory), watch(family, _DOWNLOADERS[family](provider))
        )
        for family, provider in providers.items()
        if family in selected_families
    }


def _update_family(family: Family, path: Path, entries: Iterable[IndexEntry]) -> int | CardDataError:
    try:
        return write_index(path, entries, at_least=int(CardIndex(path).count_cards() * _MIN_SIZE_RATIO))
    except CardDataError as error:
        cause = f"the download is incomplete: {error}"
    except UserError as error:
        cause = error.message.rstrip(".")
    except OSError as error:
        cause = f"{type(error).__name__}: {error}"
    except _DECODING_ERRORS as error:
        cause = f"the reply is broken: {error}"
    except _SCHEMA_ERRORS as error:
        cause = f"the reply is not of the expected form: {error!r}"
    return CardDataError(f"The {family} card facts were not updated ({cause.splitlines()[0]}).")
