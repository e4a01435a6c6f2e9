from tests.databases import database_url, open_store, postgres_url, sqlite_url, store  # noqa: F401
