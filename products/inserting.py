"""Insert many rows in plain SQL, where building a model for each would take most of the time."""

from collections.abc import Iterable, Sequence
from itertools import batched, chain
from typing import Any

from django.db import connection

MOST_VALUES = 999  # a statement, which every build of SQLite takes


def insert_rows(table: str, columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """Many rows to a statement, as PostgreSQL would otherwise be asked once for each."""
    quote = connection.ops.quote_name
    insert = f"INSERT INTO {quote(table)} ({', '.join(map(quote, columns))}) VALUES "
    places = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for batch in batched(rows, MOST_VALUES // len(columns), strict=False):
            cursor.execute(insert + ", ".join([places] * len(batch)), [*chain.from_iterable(batch)])
