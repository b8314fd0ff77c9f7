"""What the commands that work on files share."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from products.errors import InputError

if TYPE_CHECKING:
    from products.reading import Table


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--sheet", help="the workbook's sheet (default: the one with most numbers)")
    parser.add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, where a file leaves it open"
    )


def add_role_options(parser: ArgumentParser) -> None:
    parser.add_argument("--input", action="append", default=[], metavar="NAME", help="repeat for each input")
    parser.add_argument(
        "--category",
        action="append",
        default=[],
        metavar="NAME",
        help="a column whose numbers are only names",
    )


def read_bytes(path: str) -> bytes:
    from products.reading.limits import check_bytes

    if path == "-":
        return sys.stdin.buffer.read()
    check_bytes(Path(path).stat().st_size)
    return Path(path).read_bytes()


@contextmanager
def naming_options() -> Iterator[None]:
    """Where the reader asks a question, say how to answer it here."""
    try:
        yield
    except InputError as error:
        if error.field != "decimal":
            raise
        raise InputError(f"{error} Use --decimal . or --decimal ,") from None


def read_study(
    arguments: Namespace, targets: list[str], keep_suspects: bool = False, group: str | None = None
) -> Table:
    from products.reading import Edit, read_table

    edits = {name: Edit(keep_suspects=keep_suspects) for name in targets}
    edits |= {name: Edit(kind="category") for name in arguments.category}
    with naming_options(), progress_bar("Reading") as progress:
        return read_table(
            read_bytes(arguments.file),
            arguments.file,
            inputs=arguments.input,
            targets=targets,
            group=group,
            sheet=arguments.sheet,
            decimal=arguments.decimal,
            edits=edits,
            progress=progress,
        )


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """A bar on standard error, where that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # Without a thread of its own, so that workers can be forked while it shows.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task(title, total=1)
        yield lambda share: bar.update(task, completed=share, refresh=True)


def tell(message: str) -> None:
    print(message, file=sys.stderr)
