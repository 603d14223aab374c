from tests.steward_book import desk, home

__all__ = ["desk", "home"]
