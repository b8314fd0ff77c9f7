"""Learn a metamodel of one target from a study's file."""

import json
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from products.errors import InputError
from slassy.files import add_reading_options, add_role_options, progress_bar, read_study, tell

PASSED_ON = ("protocol", "seed", "hold_out", "outliers", "correlation", "impute")
CLASS_SCORES = {
    "log_loss": "log loss",
    "auc": "AUC",
    "accuracy": "accuracy",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "average_precision": "average precision",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--target", required=True, metavar="NAME", help="the result to learn")
    parser.add_argument("--out", required=True, metavar="MODEL", type=Path, help="the file to write")
    add_role_options(parser)
    parser.add_argument(
        "--group", metavar="NAME", help="runs that share this column's value stay in one fold"
    )
    parser.add_argument("--hold-out", metavar="GROUP", help="also report the error on this group alone")
    parser.add_argument(
        "--cut", metavar="AT", help="learn two classes: above and below a threshold, or the median"
    )
    parser.add_argument(
        "--outliers", type=float, metavar="Z", help="do not learn from runs with an input beyond this z-score"
    )
    parser.add_argument(
        "--correlation", type=float, metavar="R", help="drop one of two inputs that correlate beyond this"
    )
    parser.add_argument(
        "--impute", action="store_true", help="fill gaps from the nearest runs, for all learners"
    )
    parser.add_argument(
        "--keep-suspects", action="store_true", help="take results such as -1 or 999999 for real ones"
    )
    parser.add_argument("--protocol", choices=["auto", "paper"], default="auto")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, help="how many processes to use (default: one a core)")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add_reading_options(parser)


def run(arguments: Namespace) -> None:
    _check(arguments)
    from metamodels import Problem
    from metamodels.learning import solve
    from products.reading.table import listing

    table = read_study(arguments, [arguments.target], arguments.keep_suspects, arguments.group)
    frame, labels = table.frame, {column.name: column.label for column in table.columns}
    (target,), names = table.names("target"), table.names("input")
    groups = frame[table.group] if table.group else None
    if not names:
        raise InputError(f"No inputs were found for {target}. Name them with --input.")
    for note in table.notes:
        tell(note)

    study = frame[names].rename(columns=labels), frame[target].rename(labels[target])
    options = {name: getattr(arguments, name) for name in PASSED_ON}
    cut = _cut(arguments.cut, next(column.unit for column in table.columns if column.name == target))
    problem = Problem.prepare(*study, groups=groups, cut=cut, **options)
    seconds = problem.estimated_seconds
    seconds /= min(arguments.workers or os.cpu_count() or 1, os.cpu_count() or 1)
    duration = f"{max(seconds, 1):.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"
    tell(f"Learning {target} from {listing(names, 30)}. This takes about {duration}.")
    with progress_bar("Learning") as progress:
        model = solve(problem, arguments.workers, progress)
    model.save(arguments.out)
    if arguments.json:
        print(json.dumps(model.report))
    else:
        _show(model, table.rows)
    tell(f"Saved as {arguments.out}.")


def _check(arguments: Namespace) -> None:
    """Refuse now what would otherwise fail only after the learning."""
    out = arguments.out
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give --out the name of a file.")
    if not out.parent.is_dir():
        raise InputError(f"The folder {out.parent} does not exist.")
    if not os.access(out if out.exists() else out.parent, os.W_OK):
        raise InputError(f"{out} cannot be written.")
    if out.exists() and Path(arguments.file).exists() and out.samefile(arguments.file):
        raise InputError(f"--out would overwrite the study {out}.")
    if arguments.seed < 0 or (arguments.workers is not None and arguments.workers < 1):
        raise InputError("--seed must be 0 or more, and --workers 1 or more.")


def _cut(given: str | None, unit: str) -> float | str | None:
    from products.units import to_unit

    try:
        return given if given in (None, "median") else to_unit(given, unit)
    except InputError as error:
        raise InputError(f"--cut takes a threshold or “median”. {error}") from None


def _show(model: Any, file_rows: Any) -> None:
    from metamodels.inputs import join_unit

    report = model.report
    print(report["summary"], end="\n\n")
    scores = CLASS_SCORES if model.classes else {"rmse": join_unit("RMSE", model.unit), "cop": "CoP"}
    learners = {
        each["name"]: [f"{each[key]:.4g}" if each.get(key) is not None else "" for key in scores]
        for each in report["learners"]
    }
    _print_table("", scores.values(), learners)
    if model.classes:
        _print_table(
            "actual \\ likeliest", model.classes, dict(zip(model.classes, report["confusion"], strict=True))
        )
    for note in report["notes"]:
        print(f"- {note}")
    if rows := [str(file_rows[each["row"] - 1]) for each in report["outliers"]]:
        print(f"- The outliers are in the rows {', '.join(rows)}.")
    print(f"\n{model.describe()}")


def _print_table(corner: str, header: Iterable[str], rows: dict[str, list[Any]]) -> None:
    lines = [[corner, *header], *([name, *map(str, cells)] for name, cells in rows.items())]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    for name, *cells in lines:
        print("  ".join([name.ljust(first), *map(str.rjust, cells, widths, strict=True)]).rstrip())
    print()
