import json
import zlib
from collections.abc import Iterator
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from products.errors import InputError
from products.inserting import insert_rows
from slassy.accounts.models import User
from slassy.backup.tables import FORMAT, MANIFEST, OWN_APPS, Migration, Table, tables_after

DAMAGE = (
    BadZipFile,
    DataError,
    EOFError,
    IntegrityError,
    KeyError,
    TypeError,
    ValidationError,
    ValueError,
    zlib.error,
)


def restore(file: IO[bytes]) -> dict[str, Any]:
    """Fill an empty, migrated installation: all or nothing. Returns the backup's manifest."""
    try:
        # SQLite changes tables inside a transaction only if its checks were switched off before.
        with ZipFile(file) as archive, connection.constraint_checks_disabled(), transaction.atomic():
            manifest = json.loads(archive.read(MANIFEST))
            _restore(archive, manifest)
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"This is not a whole SLASSY backup, so nothing was restored: {error}") from None
    return manifest


def _restore(archive: ZipFile, manifest: dict[str, Any]) -> None:
    """Take the tables back to the backup's release, fill them, and upgrade them like any database."""
    loader = MigrationLoader(connection)
    newer = manifest["format"] > FORMAT
    migrations = [] if newer else [(app, name) for app, name in manifest["migrations"]]
    if newer or not set(migrations) <= set(loader.graph.nodes):
        raise InputError("A newer SLASSY made this backup. Upgrade, then restore it.")
    if len(archive.namelist()) != manifest["entries"]:
        raise ValueError("files are missing from it")
    latest = loader.graph.leaf_nodes()
    _make_room(tables_after(loader, latest))
    last_of_each_app = dict.fromkeys(OWN_APPS) | dict(sorted(migrations))
    for target in last_of_each_app.items():
        _migrate([target])
    tables = tables_after(loader, migrations)
    if {table.name for table in tables} != set(manifest["tables"]):
        raise ValueError("its tables are not those of its release")
    for table in tables:
        _fill(table, archive, **manifest["tables"][table.name])
    connection.check_constraints()
    _migrate(latest)


def _make_room(tables: list[Table]) -> None:
    # The first start creates this user; until someone signs in, nothing is lost with it.
    User.objects.filter(username="admin", last_login=None, tokens=None)._raw_delete(connection.alias)
    if any(table.rows.exists() for table in tables):
        raise InputError(
            "This installation is in use, and restoring never overwrites. "
            "Point SLASSY_HOME at a new folder, or DATABASE_URL at a new database."
        )
    connection.check_constraints()


def _migrate(targets: list[Migration] | list[Any]) -> None:
    executor = MigrationExecutor(connection)
    if plan := executor.migration_plan(targets):
        executor.migrate(targets, plan)


def _fill(table: Table, archive: ZipFile, columns: list[str], rows: int, last_id: int | None) -> None:
    if columns != table.columns:
        raise ValueError(f"the columns of {table.name} are not those of its release")
    unread = _rows(table, archive)
    # One upload or metamodel is in memory at a time.
    for batch in ([row] for row in unread) if table.binary_fields else [unread]:
        insert_rows(table.name, columns, batch)
    if table.rows.count() != rows:
        raise ValueError(f"{table.name} lacks rows")
    if last_id:
        table.continue_after(last_id)


def _rows(table: Table, archive: ZipFile) -> Iterator[list[Any]]:
    plain, binary, entries = table.plain_fields, table.binary_fields, set(archive.namelist())
    database = transaction.get_connection()
    with archive.open(f"{table.name}.jsonl") as lines:
        for row in map(json.loads, lines):
            values = [
                value
                if isinstance(field, models.JSONField)
                else field.get_db_prep_save(field.to_python(value), database)
                for field, value in zip(plain, row, strict=True)
            ]
            names = [table.entry(row[0], field) for field in binary]
            yield values + [archive.read(name) if name in entries else None for name in names]
