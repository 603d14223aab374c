from tests.databases import database, postgres_url, store
from tests.shelves import library, model_workspace, stand_in_model

__all__ = ["database", "library", "model_workspace", "postgres_url", "stand_in_model", "store"]
