"""Designs to and from parameter files, whichever system's they are."""

from collections.abc import Container, Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from products.downloads import Download, file_name, zipped
from products.errors import InputError
from products.exchange import catia, nx, solidworks
from products.exchange.spelling import digits, drawing_unit, identifiers
from products.exchange.system import Entry, NamedDesign, Record, System
from products.numerals import is_number, split_quantity
from products.reading.forms import is_workbook, read_text
from products.reading.table import Column, listing, quote
from products.reading.text import decode_lines
from products.reading.workbook import read_workbook
from products.units import convert, looks_like_unit, to_unit

SYSTEMS = {"catia": catia.CATIA, "solidworks": solidworks.SOLIDWORKS, "nx": nx.NX}
MOST_BYTES = 16 * 2**20
MOST_DESIGNS = 10_000


class ParameterFile(NamedTuple):
    """What an uploaded file held, in the part's names and units."""

    system: str
    designs: list[NamedDesign]
    notes: list[str]


class AnyCase:
    """Names, whatever their case."""

    def __init__(self, names: Iterable[str]) -> None:
        self.spelling = {name.casefold(): name for name in names}

    def __contains__(self, name: object) -> bool:
        return str(name).casefold() in self.spelling


def write_parameter_files(
    system: System, title: str, parameters: Sequence[Column], designs: Sequence[NamedDesign]
) -> Download:
    """One file, or a zip archive where the system needs a file for each design."""
    plain = identifiers([each.name for each in parameters])
    names = {name: name if system.names.fullmatch(name) else plain[name] for name in plain}
    given = [each for each in parameters if any(each.name in design.values for design in designs)]
    records = [
        Record(_one_line(name), [_entry(each, names[each.name], values.get(each.name)) for each in given])
        for name, values in designs
    ]

    def content(some: Sequence[Record]) -> bytes:
        return "".join(f"{line}\r\n" for line in system.write(some)).encode()

    if system.holds_several or len(records) == 1:
        subject = records[0].name if len(records) == 1 else "designs"
        name = file_name(title, subject, system.title, suffix=system.suffix)
        return Download(name, content(records), "text/plain; charset=utf-8")
    members = {
        file_name(f"{number:0{len(str(len(records)))}}", record.name, suffix=system.suffix): content([record])
        for number, record in enumerate(records, 1)
    }
    return zipped(file_name(title, system.title, suffix="zip"), members)


def _entry(parameter: Column, name: str, value: float | str | None) -> Entry:
    if parameter.kind == "category":
        return Entry(name, _one_line(str(value or "")), is_text=True)
    unit = drawing_unit(parameter.unit) or parameter.unit
    number = "" if value is None else digits(convert(float(value), parameter.unit, unit))
    return Entry(name, number, "" if unit == "-" else _one_line(unit))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def read_parameter_file(data: bytes, filename: str, parameters: Sequence[Column]) -> ParameterFile:
    """The content shows which system wrote a file. Whatever is not one of `parameters` is passed over."""
    if len(data) > MOST_BYTES:
        raise InputError(f"A parameter file may have {MOST_BYTES >> 20} MB.", "file")
    plain = identifiers([each.name for each in parameters])
    wanted = {spelt: each for each in parameters for spelt in (plain[each.name], each.name)}
    alike = AnyCase(wanted)
    system, records = _records(data, alike)
    records = [_rightly_spelt(record, wanted, alike) for record in records]
    if not any(record.entries for record in records):
        raise InputError(
            f"The file gives no value for any of this part's parameters, which are {listing(plain, 30)}.",
            "file",
        )
    designs = [
        NamedDesign(
            record.name or (PurePath(filename).stem if len(records) == 1 else f"Design {number}"),
            _values(record, wanted),
        )
        for number, record in enumerate(records, 1)
    ]
    return ParameterFile(system, designs, _note_bare_numbers(records, wanted))


def _records(data: bytes, wanted: Container[str]) -> tuple[str, list[Record]]:
    if is_workbook(data):
        grid = read_workbook(data, None, lambda share: None)
    else:
        lines = decode_lines(data)
        for system, read_line in (("solidworks", solidworks.read_line), ("nx", nx.read_line)):
            found = (read_line(line.strip(), row) for row, line in enumerate(lines, 1))
            if entries := [entry for entry in found if entry and entry.name in wanted]:
                return system, [Record("", entries)]
        grid = read_text(lines, lambda share: None)
    if len(grid.rows) > MOST_DESIGNS + 1:
        raise InputError(f"A parameter file may hold {MOST_DESIGNS:,} designs.", "file")
    return "catia", catia.read(grid, wanted)


def _rightly_spelt(record: Record, wanted: dict[str, Column], alike: AnyCase) -> Record:
    """`D` beside `d` is something else. In place of `d`, passing it over could judge another design."""
    entries = [entry for entry in record.entries if entry.name in wanted]
    given = {wanted[entry.name].name for entry in entries}
    for entry in record.entries:
        meant = alike.spelling[entry.name.casefold()]
        if entry.name not in wanted and wanted[meant].name not in given:
            raise InputError(f"The file has {entry.name}, but this part spells it {meant}.", "file")
    return Record(record.name, entries)


def _values(record: Record, wanted: dict[str, Column]) -> dict[str, float | str]:
    values: dict[str, float | str] = {}
    for entry in record.entries:
        parameter = wanted[entry.name]
        if not entry.value:
            continue
        try:
            value = entry.value if parameter.kind == "category" else _number(entry, parameter.unit)
        except InputError as error:
            raise InputError(f"Row {entry.row}, {entry.name}: {error}", "file") from None
        if values.setdefault(parameter.name, value) != value:
            raise InputError(f"Row {entry.row} gives {parameter.name} a second, different value.", "file")
    return values


def _number(entry: Entry, unit: str) -> float:
    number, own_unit = split_quantity(entry.value)
    if not is_number(number) or (
        (own_unit != '"' and set(own_unit) & set('"+')) or own_unit[:1] in tuple("-*/")
    ):
        raise InputError(f"{quote(entry.value)} is not a number. Put its value in place of a formula.")
    stated = own_unit or entry.unit
    # Only lengths and angles have units in CAD, so those of the others are written in a comment.
    if not stated and unit and not drawing_unit(unit) and looks_like_unit(entry.comment):
        stated = entry.comment
    return to_unit(f"{number} {stated}" if stated not in ("", "-", "1") else number, unit)


def _note_bare_numbers(records: list[Record], wanted: dict[str, Column]) -> list[str]:
    """A CAD system reads them in units of its own, which the file does not show."""
    bare = {
        wanted[entry.name].label: wanted[entry.name].unit
        for record in records
        for entry in record.entries
        if not entry.unit and drawing_unit(wanted[entry.name].unit) and is_number(entry.value)
    }
    # No one draws in the metres or radians that a solver wrote.
    if odd := [label for label, unit in bare.items() if not _is_drawn_in(unit)]:
        raise InputError(f"Give {listing(odd)} a unit: CAD may take a bare number in another.", "file")
    return [f"The file gives no unit for {listing(bare)}; the part's unit was assumed."] if bare else []


def _is_drawn_in(unit: str) -> bool:
    return convert(1.0, unit, drawing_unit(unit) or unit) == 1
