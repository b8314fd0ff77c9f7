"""Sensor recordings: unpack them, read their channels, and find the run that each belongs to."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import NamedTuple

import numpy as np
import pandas as pd

from products.errors import InputError
from products.reading.bookkeeping import why_bookkeeping
from products.reading.forms import is_workbook
from products.reading.reader import read_designs
from products.reading.table import Column, Table, listing, quote
from products.reading.words import fold, tidy
from products.units import convert
from products.zips import uploaded_archive

MOST_FILES = 5000
MOST_FILE_BYTES = 64 * 2**20
MOST_BYTES = 2 * 2**30
HEAD_BYTES = 8000
TIME_NAMES = {"t", "time", "zeit", "timestamp", "elapsed time", "seconds"}
TIME_UNITS = {"s", "sec", "ms", "µs", "μs", "us", "ns", "min"}
COUNTER_NAMES = {"sample", "samples", "index", "n", "no", "#"}
SUFFIX = r"\.(csv|tsv|txt|dat|wav|xlsx)$"


class Signal(NamedTuple):
    channels: pd.DataFrame  # by name and unit
    rate: float | None  # in Hz, where the file states it


def unpack(files: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    """The files one at a time, with an archive's members in its place."""
    count = total = 0

    def admit(name: str, size: int) -> str:
        nonlocal count, total
        count, total = count + 1, total + size
        if size > MOST_FILE_BYTES:
            raise InputError(f"{quote(name)} is larger than {MOST_FILE_BYTES >> 20} MB, the limit.", "files")
        if count > MOST_FILES or total > MOST_BYTES:
            raise InputError(
                f"Send at most {MOST_FILES:,} recordings or {MOST_BYTES >> 30} GB at once.", "files"
            )
        return tidy(PureWindowsPath(name).name)[-255:]

    for name, content in files:
        if not content.startswith(b"PK") or (name.lower().endswith(".xlsx") and is_workbook(content)):
            yield admit(name, len(content)), content
            continue
        with uploaded_archive(quote(name), content) as archive:
            for member in archive.infolist():
                if is_recording(member.filename):
                    yield admit(member.filename, member.file_size), archive.read(member)
    if not count:
        raise InputError("There is no CSV or WAV file among these.", "files")


def is_recording(path: str) -> bool:
    name = PureWindowsPath(path).name
    return bool(re.search(SUFFIX, name.lower())) and not name.lower().startswith((".", "readme"))


def read_signal(content: bytes, decimal: str | None = None) -> Signal:
    return (
        _read_sound(content) if content[:4] in (b"RIFF", b"RIFX", b"RF64") else _read_table(content, decimal)
    )


def _read_sound(content: bytes) -> Signal:
    import soundfile

    try:
        samples, rate = soundfile.read(io.BytesIO(content), always_2d=True)
    except soundfile.SoundFileError:
        raise InputError("This WAV file is damaged.") from None
    return Signal(pd.DataFrame(samples, columns=[f"Channel {i + 1}" for i in range(samples.shape[1])]), rate)


def _read_table(content: bytes, decimal: str | None) -> Signal:
    table = _read_quickly(content, decimal) or read_designs(content, [], decimal=decimal)[0]
    channels: dict[str, pd.Series] = {}
    rate = None
    for column in table.columns:
        values = table.frame[column.name]
        if column.kind != "number" or values.isna().all():
            continue
        if values.isna().any():
            raise InputError(f"Row {table.rows[values.isna().argmax()]} has no number for {column.name}.")
        rising = values.is_monotonic_increasing and values.iloc[-1] > values.iloc[0]
        timed = column.unit in TIME_UNITS or (not column.unit and fold(column.name) in TIME_NAMES)
        if timed and (rising or fold(column.name) in TIME_NAMES):
            rate = _rate(values.to_numpy(), column, table)
        elif rising and not column.named and len(table.columns) > 1:
            raise InputError(f"{column.name} seems to be the time. Give it a heading such as Time [s].")
        elif not (rising and fold(column.name) in COUNTER_NAMES):
            channels[column.label if column.named else f"Channel {len(channels) + 1}"] = values
    if not channels:
        raise InputError("It has no column of numbers beside the time.")
    return Signal(pd.DataFrame(channels), rate)


def _read_quickly(content: bytes, decimal: str | None) -> Table | None:
    """Understand the first lines, and leave the rest to pandas if it reads those alike: ten times as fast."""
    if len(content) < 4 * HEAD_BYTES or is_workbook(content):
        return None
    try:
        head = read_designs(content[:HEAD_BYTES].rpartition(b"\n")[0], [], decimal=decimal)[0]
    except InputError:
        return None
    layout = {"skiprows": head.rows[0] - 1, "header": None, "dtype": float, "encoding": "latin-1"}
    for separator, mark in (",.", ";,", ";.", "\t.", "\t,"):
        with suppress(ValueError):
            frame = pd.read_csv(io.BytesIO(content), sep=separator, decimal=mark, **layout)
            frame.columns = head.frame.columns
            alike = np.allclose(frame.head(len(head.frame)), head.frame.to_numpy(float), rtol=1e-9, atol=0)
            if alike and np.isfinite(frame).all(axis=None):
                return replace(head, frame=frame, rows=head.rows[0] + np.arange(len(frame)))
    return None


def _rate(times: np.ndarray, column: Column, table: Table) -> float | None:
    """None where the time has no unit: to take milliseconds for seconds would shift every frequency."""
    steps = np.diff(times)
    if not steps.any():
        raise InputError(f"{column.name} does not advance.")
    if steps.min() < 0:
        raise InputError(f"{column.name} goes back at row {table.rows[steps.argmin() + 1]}.")
    step = steps.mean()
    if steps.max() > 1.5 * step and steps.max() > 2.5 * steps[steps > 0].min():
        raise InputError(f"{column.name} jumps at row {table.rows[steps.argmax() + 1]}: samples are missing.")
    if not column.unit:
        return None
    step = np.polyfit(np.arange(len(times)), times - times[0], 1)[0]  # printed times are rounded
    return float(f"{1 / convert(float(step), column.unit, 's'):.5g}")


def find_runs(runs: pd.DataFrame, filenames: Sequence[str], numbered: Sequence[str] = ()) -> list[int]:
    """Each file's position in `runs`, by the column that names the files, with or without their suffix.

    A column in `numbered` may hold only the number in the name, as 12 for run_012.wav.
    """
    answers, nearest = {}, ("", list(filenames))
    for name, cells in runs.items():
        is_text = cells.dtype.kind != "f"
        if not is_text and name not in numbered:
            continue
        keys = (cells.dropna().map(_stem) if is_text else cells.dropna()).drop_duplicates(keep=False)
        places = dict(zip(keys, runs.index.get_indexer(keys.index).tolist(), strict=True))
        found = [places.get(_stem(file) if is_text else _number(file)) for file in filenames]
        strangers = [file for file, place in zip(filenames, found, strict=True) if place is None]
        if not strangers:
            answers[name] = (is_text, [place for place in found if place is not None])
        elif len(strangers) < len(nearest[1]):
            nearest = name, strangers
    if not answers:
        where = f"no single run in the column {nearest[0]}" if nearest[0] else "no run"
        raise InputError(
            f"{listing(nearest[1])} can be matched to {where}. Name each file as its run is called in the "
            "study's file, or give that file a column of the recordings' names.",
            "files",
        )
    # A whole name is better evidence than a number in it.
    by_name = any(is_text for is_text, _ in answers.values())
    best = {name: places for name, (is_text, places) in answers.items() if is_text == by_name}
    positions, *others = best.values()
    if any(other != positions for other in others):
        raise InputError(f"The columns {listing(best)} match these files to different runs.", "files")
    if (twice := pd.Series(positions).duplicated(keep=False)).any():
        raise InputError(f"{listing(np.array(filenames)[twice], 3)} belong to the same run.", "files")
    return positions


def id_columns(table: Table, used: Iterable[str]) -> list[str]:
    """The columns that count the runs."""
    return [
        column.name
        for place, column in enumerate(table.columns)
        if column.name not in used
        and why_bookkeeping(column, table.frame[column.name], not place, column.named)
    ]


def _stem(path: str) -> str:
    return re.sub(SUFFIX, "", fold(PureWindowsPath(path).name))


def _number(filename: str) -> float | None:
    numbers = re.findall(r"\d+", _stem(filename))
    return float(numbers[0]) if len(numbers) == 1 else None
