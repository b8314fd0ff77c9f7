"""Whatever the file, the reader gives the right table or its own error."""

import csv
import io
import json
import os

from hypothesis import given, note, settings
from hypothesis import strategies as st

from products.errors import InputError
from products.reading import Edit, read_table
from tests.products.reading.samples import HEADER, RUNS, lines, read, workbook

seeded = settings(max_examples=int(os.environ.get("EXAMPLES", 100)))
NAMES = ["width", "Höhe", "x1", "F_form", "punch speed", "a,b", 'say "x"', "t", "σ", "error"]
CATEGORIES = ["DC04", "dry; cold", "a, b", "Größe 2", "=1+1", "live centre", "#3"]
NUMBERS = st.one_of(
    st.integers(-(10**7), 10**7).map(float),
    st.builds(lambda digits, places: digits / 10**places, st.integers(-(10**7), 10**7), st.integers(0, 4)),
    st.floats(allow_nan=False, allow_infinity=False),
)


@st.composite
def studies(draw):
    """Names, units and rows. The first two columns are numbers; the others may be text, or have gaps."""
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    units = [draw(st.sampled_from(["", "mm", "°C", "kg/m3", "%"])) for _ in names]
    others = st.sampled_from([st.none() | NUMBERS, st.sampled_from(CATEGORIES)])
    cells = [NUMBERS, NUMBERS, *(draw(others) for _ in names[2:])]
    return names, units, draw(st.lists(st.tuples(*cells).map(list), min_size=1, max_size=8))


@st.composite
def dialects(draw):
    return {
        "delimiter": draw(st.sampled_from(",;\t|")),
        "mark": draw(st.sampled_from(".,")),
        "grouped": draw(st.booleans()),
        "missing": draw(st.sampled_from(["", "NaN", "#N/A", "?"])),
        "quoting": draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        "end": draw(st.sampled_from(["\n", "\r\n"])),
        "title": draw(st.sampled_from([[], [["A study"], []], [["# made by a script"]]])),
    }


def write(names, units, rows, delimiter, mark, grouped, missing, quoting, end, title):
    def spell(cell):
        if not isinstance(cell, float):
            return cell or missing
        text = (f"{cell:,}" if grouped else repr(cell)).removesuffix(".0")
        return text.translate(str.maketrans(",.", ".,")) if mark == "," else text

    text = io.StringIO()
    header = [f"{name} [{unit}]" if unit else name for name, unit in zip(names, units, strict=True)]
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=end)
    writer.writerows([*title, header, *(map(spell, row) for row in rows)])
    return text.getvalue().encode()


@seeded
@given(studies(), dialects())
def test_a_written_table_is_read_back_exactly(study, dialect):
    names, units, rows = study
    data, edits = write(*study, **dialect), dict.fromkeys(names, Edit(keep_suspects=True))
    note(data.decode())
    table = read_table(data, decimal=dialect["mark"], edits=edits)
    assert [(column.name, column.unit) for column in table.columns] == list(zip(names, units, strict=True))
    assert table.records() == rows
    # Thousands points with no decimal comma in sight cannot be told from decimal points.
    if not (dialect["grouped"] and dialect["mark"] == ","):
        try:
            unaided = read_table(data, edits=edits).records()
        except InputError as question:
            unaided = rows if question.field == "decimal" else None
        assert unaided == rows


@seeded
@given(st.text("σεäßØ°±’€Éx1 ", max_size=12), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
def test_names_are_decoded_as_they_were_written(letters, encoding):
    name = " ".join(f"ö{letters}".encode(encoding, "ignore").decode(encoding).split())
    assert list(read(f"{name};y", "1;2", encoding=encoding).frame) == [name, "y"]


LABELS = [
    "V1",
    "V2",
    "V3",
    "17",
    "Reference",
    "DC04",
    "A",
    "C",
    "mm",
    "best",
    "Steel [A]",
    "Steel [C]",
    "x 2",
]


@seeded
@given(
    st.lists(st.sampled_from(LABELS), min_size=3, max_size=14),
    st.sampled_from(LABELS[5:9]),
    st.sampled_from([",", "\t", ";"]),
    st.integers(0, 14),
)
def test_no_run_is_lost_whatever_it_is_called(labels, level, delimiter, gap):
    rows = [[label, level, str(i + 0.5), str(round(7 * 1.3**i, 2))] for i, label in enumerate(labels)]
    text = [delimiter.join(row) for row in [["Name", "die", "x1", "y"], *rows]]
    text.insert(gap, "")
    assert read(*text).frame["y"].tolist() == [float(row[-1]) for row in rows]


def is_sound(data):
    try:
        table = read_table(data)
    except InputError as refusal:
        return bool(refusal.message)
    stored = json.dumps([list(table.frame), table.records(), table.notes, table.failures], allow_nan=False)
    return (
        len(table.rows) == len(table.frame) > 0 and table.frame.columns.is_unique and "\\u0000" not in stored
    )


PIECES = [
    *',;\t |"#%.-',
    "\n",
    "\n",
    "\n",
    "1",
    "25",
    "1e308",
    "1,234",
    "a",
    "Run",
    "[mm]",
    "mm",
    "nan",
    "Mean",
]
PIECES += ["a=1 ", "b: 2,", " ± 3", "(2)", "〃", "...", "OK", "0", "│", "×10^"]
PIECES += [
    "failed",
    "Status",
    "<5",
    "@relation r\n",
    "@attribute a real\n",
    "@data\n",
    "sep=",
    "input",
    "output",
]


@seeded
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode()) | st.binary()
)
def test_any_bytes_give_a_table_or_a_refusal(data):
    assert is_sound(data)


FILES = ["\n".join([",".join(HEADER), *lines()]).encode(), workbook(Runs=[HEADER, *RUNS])]


@seeded
@given(st.sampled_from(FILES), st.floats(0, 1), st.integers(0, 30), st.sampled_from(PIECES))
def test_a_damaged_file_gives_a_table_or_a_refusal(data, place, length, piece):
    start = int(place * len(data))
    assert is_sound(data[:start] + piece.encode() + data[start + length :])
