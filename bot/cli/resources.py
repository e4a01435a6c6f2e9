"""The settings, card catalog and database of one command. Each is imported and opened on first use."""

from collections.abc import Coroutine
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import asyncio

    from bot.cards.catalog import CardCatalog
    from bot.config import Settings
    from bot.services import DeckService, Requester
    from bot.storage.database import Database
    from bot.storage.store import Store

T = TypeVar("T")

TERMINAL_USER_ID = 0
"""The owner of the terminal's decks. No Discord user has this id."""


class Resources(ExitStack):
    """A context manager that closes whatever the command opened."""

    def run(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """Run `coroutine` on the command's event loop and return its result."""
        return self._runner.run(coroutine)

    @cached_property
    def _runner(self) -> "asyncio.Runner":
        import asyncio
        import logging

        # A storage failure is printed as a UserError, so its log record must not reach stderr too.
        if not (log := logging.getLogger("bot.storage")).handlers:
            log.addHandler(logging.NullHandler())
        return self.enter_context(asyncio.Runner())

    @cached_property
    def settings(self) -> "Settings":
        from bot.config import load_settings

        return load_settings()

    @cached_property
    def catalog(self) -> "CardCatalog":
        from bot.cards.catalog import CardCatalog

        return CardCatalog(self.settings.cards_dir)

    @cached_property
    def store(self) -> "Store":
        """The store. The first access creates or migrates the database."""
        from bot.storage.store import Store

        store = self.run(Store.open(self.settings.database_url, self.settings.data_dir))
        self.callback(lambda: self.run(store.close()))
        return store

    @cached_property
    def deck_service(self) -> "DeckService":
        from bot.services import DeckService

        return DeckService(self.store, self.catalog)

    @property
    def requester(self) -> "Requester":
        from bot.services import Requester

        return Requester(TERMINAL_USER_ID)

    def open_database(self, url: str | None = None) -> "Database":
        """Return the database at `url`, by default the configured one, without migrating it."""
        from bot.storage.database import Database

        database = Database(url or self.settings.database_url, self.settings.data_dir)
        runner = self._runner
        self.callback(lambda: runner.run(database.close()))
        return database

    def has_database(self) -> bool:
        """Return False if the database is an SQLite file that does not exist, which `store` would create."""
        # Parsing a URL imports SQLAlchemy, which the default location does not need.
        is_default = self.settings.has_default_database
        file = self.settings.default_database_file if is_default else self.open_database().file
        try:
            return file is None or file.exists()
        except OSError:
            # A denied permission is for `store` to report.
            return True
