from tests.databases import database, postgres_url
from tests.llm.serving import client_for, server, service_with

__all__ = ["client_for", "database", "postgres_url", "server", "service_with"]
