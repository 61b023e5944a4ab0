"""Creating and upgrading the team store. Append migrations; never edit one that was released."""

from __future__ import annotations

from pathlib import Path

from psycopg import errors, sql

from mama.errors import MamaError
from mama.team.postgres.connection import Connection, one

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))

_OLDEST_SERVER = 15
_OLDEST_PGVECTOR = (0, 8)
_LOCK = 0x6D616D61
_FORMAT = "SELECT coalesce(max(number), 0) FROM mama.migrations"


def migrate(connection: Connection) -> int:
    """All or nothing. Returns how many migrations it applied."""
    if connection.info.server_version < _OLDEST_SERVER * 10_000:
        raise MamaError(f"The team store needs PostgreSQL {_OLDEST_SERVER} or later.")
    with connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        # Functions keep the path that they were made with, so no member's objects can stand in.
        path = sql.SQL("SET LOCAL search_path = pg_catalog, {}, pg_temp")
        connection.execute(path.format(sql.Identifier(_pgvector_schema(connection))))
        connection.execute("CREATE SCHEMA IF NOT EXISTS mama")
        connection.execute("CREATE TABLE IF NOT EXISTS mama.migrations (number int PRIMARY KEY)")
        [done] = one(connection, _FORMAT)
        _refuse_newer(done)
        for number, migration in enumerate(MIGRATIONS[done:], done + 1):
            connection.execute(migration.read_bytes())
            connection.execute("INSERT INTO mama.migrations VALUES (%s)", [number])
    return int(len(MIGRATIONS) - done)


def check(connection: Connection) -> None:
    [done] = one(connection, _FORMAT)
    _refuse_newer(done)
    if done < len(MIGRATIONS):
        raise MamaError("The team store is older than this MAMA. Its owner runs `mama team init`.")


def _refuse_newer(done: int) -> None:
    if done > len(MIGRATIONS):
        raise MamaError("The team store is newer than this MAMA. Update MAMA; nothing was changed.")


def _pgvector_schema(connection: Connection) -> str:
    try:
        connection.execute("CREATE EXTENSION IF NOT EXISTS vector")
    except (errors.InsufficientPrivilege, errors.FeatureNotSupported, errors.UndefinedFile):
        raise MamaError(
            "This database lacks pgvector. Install it on the server, and have a superuser run "
            "CREATE EXTENSION vector in this database."
        ) from None
    query = """SELECT nspname, extversion FROM pg_extension
        JOIN pg_namespace n ON n.oid = extnamespace WHERE extname = 'vector'"""
    schema, version = one(connection, query)
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_PGVECTOR:
        raise MamaError(f"pgvector {version} is too old. Upgrade it to 0.8 or later.")
    return str(schema)
