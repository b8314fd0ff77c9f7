"""The `slassy` command. What is not one of its own commands goes to Django (`migrate`, `check`, …)."""

import argparse
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from metamodels.errors import DataError
from products.errors import InputError
from slassy.discovery import modules_in


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "slassy.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would write a file in a code page without σ
        sys.stdout.reconfigure(encoding="utf-8")
    parser = argparse.ArgumentParser(
        prog="slassy",
        description="Learn from parameter studies whether a design can be made.",
        epilog="Django's commands, such as migrate and changepassword, work too: `slassy help` lists them.",
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in modules_in("slassy.commands"):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)

    with _plain_refusals():
        if sys.argv[1:] and not sys.argv[1].startswith("-") and sys.argv[1] not in commands.choices:
            _run_django(parser)
        else:
            arguments = parser.parse_args()
            arguments.run(arguments)


@contextmanager
def _plain_refusals() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as in `slassy predict … | head`
        os._exit(0)
    except OSError as error:
        _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except (InputError, DataError) as error:
        _refuse(str(error))
    except Exception as error:
        from django.db import OperationalError  # only now: commands on files start without Django

        if not isinstance(error, OperationalError):
            raise
        _refuse(f"The database cannot be used: {' '.join(str(error).split())}")


def _run_django(parser: argparse.ArgumentParser) -> None:
    import django
    from django.core.management import execute_from_command_line, get_commands

    django.setup()
    if sys.argv[1] not in {"help", *get_commands()}:
        parser.parse_args()  # exits 2 and lists the commands
    execute_from_command_line(["slassy", *sys.argv[1:]])


def _refuse(message: str) -> None:
    print(f"slassy: {message}", file=sys.stderr)
    sys.exit(2)
