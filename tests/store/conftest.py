from tests.databases import database, postgres_url, store

__all__ = ["database", "postgres_url", "store"]
