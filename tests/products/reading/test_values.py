"""Cells that are hard to read give the right value, a note or a refusal."""

import io
import zipfile

import pytest

from products.errors import InputError
from products.reading import Column, Edit, limits, read_designs, read_table
from tests.products.reading.samples import HEADER, RUNS, lines, read, workbook

CSV = ",".join(HEADER)


def column(*cells, heading="x", **options):
    table = read(
        f"Run\t{heading}\ty", *(f"{i}\t{cell}\t{i * i}" for i, cell in enumerate(cells, 1)), **options
    )
    return [row[1] for row in table.records()], table


@pytest.mark.parametrize(
    "text",
    [
        ["a;b", "1;1,234", "2;5,678"],
        ["a;b", "1;1.234", "2;5.678"],
        ["a,b", '1,"1,234"', '2,"5,678"'],
        ["a\tb", "1\t1.234", "2\t987"],
        ["a;b;c", "1;1,234;1.5", "2,5;5,678;2"],
    ],
)
def test_an_ambiguous_number_gets_a_question(text):
    with pytest.raises(InputError, match=r"Row 2, column b: “1.234” could mean") as refusal:
        read(*text)
    assert refusal.value.field == "decimal"
    assert {read(*text, decimal=mark).frame["b"][0] for mark in ".,"} == {1.234, 1234}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (["a;b", "2,5;1.234", "3;5.678"], 1234),
        (["a;b", "2,5;1,234", "3;5,678"], 1.234),
        (["a;b", "2.5;1,234", "3;5,678"], 1234),
        (["a;b", "2,5;1.234", "3;0.678"], 1.234),
        (["a,b", "2,1.234", "3,987"], 1.234),
        (["a\tb", "2\t1.234", "3\t5.678"], 1.234),
    ],
)
def test_the_rest_of_the_file_settles_the_decimal_mark(text, expected):
    assert read(*text).frame["b"][0] == expected


def test_bounds_and_ranges_are_named_and_the_column_stays_numeric():
    values, table = column("<5", "12", "150-200", "<5", "<5", "30")
    assert values == [None, 12, None, None, None, 30]
    assert "x: “<5” and “150-200” in rows 2, 4, 5 and 6 are not numbers" in table.notes[0]


def test_a_number_that_a_spreadsheet_made_a_date_is_named_and_its_run_is_kept():
    table = read("t;F", "01. Mai;10,5", "2;12,5", "3;15")
    assert table.records()[0] == [None, 10.5]
    assert "“01. Mai” in row 2 is not a number" in table.notes[0]


def test_negative_numbers_in_every_spelling():
    assert column("-1.5", "−1.5", "(1.5)", "1.5-", "－１.５")[0] == [-1.5] * 5


@pytest.mark.parametrize(
    "cell",
    [
        *("10.5 (0.3)", "10.5(3)", "10,5 (± 0,3)", "10.5 (SD 0.3)", "10.5 [10.1, 10.9]", "10.5 (10.1–10.9)"),
        *(
            "10.5±0.3",
            "10.5\u2009±\u20090.3 ab",
            "10.5 +/- 0.3",
            "10.5 +- 3e-1",
            "10.5 ± 3 %",
            "10.5 +0.2/-0.1",
        ),
        *("(10.5 ± 0.3) kN", "10.5 kN ± 300 N", "10500 ± 300 N", "10.5*", "10.5 kN†"),
    ],
)
def test_a_number_is_read_without_its_scatter_or_footnote_and_that_is_said(cell):
    values, table = column(cell, cell, "11", heading="x [kN]")
    assert values == [10.5, 10.5, 11]
    assert table.notes[0].startswith(f"x: “{cell}” is read as 10")


def test_powers_of_ten_are_read_unless_it_is_open_what_they_apply_to():
    cells = "1.5 × 10^3", "1.5·10⁻³", "1.5*^-3", "[1.5]", "1.5 ± 2 × 10^-3", "1.5(2)e-3"
    assert column(*cells)[0] == [1500, 0.0015, 0.0015, 1.5, None, None]


def test_what_follows_many_measurements_is_their_unit_but_not_what_follows_counts():
    values, table = column(*(f"{n}.5 Shore A" for n in range(6)))
    assert (values[5], table.columns[1].unit) == (5.5, "Shore A")
    assert column(*(f"{n}. Versuch" for n in range(6)))[0][5] == "5. Versuch"


def test_a_unit_may_begin_with_a_digit():
    values, table = column("1 500 1/min", "3000 1/min", "20 1/s")
    assert (values, table.columns[1].unit) == ([1500, 3000, 1200], "1/min")


def test_spellings_of_a_category_are_merged_with_a_note():
    values, table = column("KEY", "KeY", " key", "Ｋey.", "None", "-", "?")
    assert values == ["KEY"] * 4 + ["None", "-", None]
    assert "“KEY”, “KeY”, “key” and “Ｋey.” count as one category" in table.notes[0]


@pytest.mark.parametrize(
    "grades",
    [["6061", "7075", "AlMg3"], ["1.4301", "1.4404", "DC04"], ["1A", "2B", "3C"], ["1D3", "2D4", "3D5"]],
)
def test_names_that_look_like_numbers_stay_names(grades):
    assert column(*grades * 3)[0] == grades * 3


def test_a_files_own_word_for_no_value_is_missing_but_categories_keep_their_meaning():
    table = read(
        "a,b,c,d,oiled,current,outcome",
        "1,2,3,4,Y,AC,ok",
        "2,N,N,N,N,N,ok",
        "3,failed,failed,failed,N,DC,failed",
        "4,3,4,5,Y,DC,ok",
    )
    assert table.records()[1:3] == [
        [2, None, None, None, "N", None, "ok"],
        [3, None, None, None, "N", "DC", "failed"],
    ]


def test_whole_numbers_are_numeric_unless_the_engineer_says_otherwise():
    assert column("2", "3", "2.0")[0] == [2, 3, 2]
    assert column("2", "3", "2.0", edits={"x": Edit(kind="category")})[0] == ["2", "3", "2"]


def test_ids_that_are_equal_only_as_numbers_stay_apart():
    assert column("0.1", "0.2", "0.10", heading="Design")[0] == ["0.1", "0.2", "0.10"]


@pytest.mark.parametrize("mark", ["-1", "-999", "999999", "1e30", "-1.79769e308", "3.4028235E38"])
def test_a_failure_value_is_named_and_left_out_until_it_is_kept(mark):
    text = [CSV, *lines(missing=mark)]
    table = read(*text, targets=["force [N]"] if mark == "-1" else [])
    assert list(table.failures) == [4]
    assert table.withheld == {4: {"force": -1000 if mark == "-1" else float(mark)}}
    assert any("in row 6" in note and "suspected failure" in note for note in table.notes)
    kept = read(*text, edits={"force": Edit(keep_suspects=True)})
    assert (kept.frame["force"][4], kept.failures) == (float(mark), {})


@pytest.mark.parametrize(
    "results",
    [
        [-1, -2.5, 3.1, 0.4, 1.7],
        [-1, 0, 1, 2, 3],
        [999, 870, 1020, 940, 1100],
        [0, 101, 102, 103, 105],
        [1, 10, 100, 1e3, 1e4, 1e5, 1e6],
    ],
)
def test_real_results_are_not_suspected(results):
    table = read("x,y", *(f"{i / 2},{result}" for i, result in enumerate(results)))
    assert table.frame["y"].tolist() == results


def test_a_lone_zero_is_kept_and_pointed_out():
    table = read(CSV, *lines(missing="0"))
    assert (table.frame["force"][4], table.failures) == (0, {})
    assert "force: 0 in row 6 lies far from all other results" in table.notes[0]


def test_an_empty_input_is_named_and_never_filled_from_above():
    table = read("a,b,y", "1,5,10", ",6,12", "2,5,14")
    assert table.records()[1] == [None, 6, 12]
    assert table.notes[0].endswith("a in row 3.")


def test_a_missing_result_concerns_its_target_alone():
    table = read("a,p,q", "1,10,5", "2,,7", "3,,", "4,40,9", targets=["p", "q"])
    assert list(table.failures) == [2]
    assert table.records()[1] == [2, None, 7]


def test_duplicates_and_constant_columns_are_pointed_out():
    notes = " ".join(read(f"speed,{CSV}", *(f"5,{line}" for line in [*lines(), lines()[0]])).notes)
    assert "The same in every run: speed." in notes
    assert "Duplicates of an earlier run: row 11." in notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ([""], "is empty"),
        ([" ", ",,"], "is empty"),
        ([CSV], "no runs"),
        ([CSV, *lines(), "2,5,45,1500"], "Row 11 has 4 cells, but the table has 3 columns"),
        ([CSV, *(line.replace(".", ",") for line in lines())], "decimal commas"),
        ([CSV, *lines(), "45,1500"], "Row 11 has too few cells"),
        ([CSV, *lines()[:3], "...,...,...", *lines()[6:]], "Row 5 stands for runs that were not printed"),
        (["t=1 min F=2 max F=3", "t=2 min F=3 max F=5"], "Row 1 gives two values the same name"),
        (["a b c", "1 2 3", "4 6", "7 8 9"], "Row 3 has 2 cells"),
        (["n,a,b", "x,1,2", '"y,3,4', "z,5,6"], "Row 3 opens a quotation mark"),
        ([CSV, *lines(), CSV.replace("mm", "in"), "0.1,30,1500"], "width changes its unit"),
        (["@relation r", "@attribute a real", "@data", "{0 1}"], "sparse"),
        (["%PDF-1.7\0\1\2", "x"], "neither a workbook nor text"),
        (["PK\x03\x04 broken"], "damaged"),
        (["x" * 300 + ",y", "1,2"], "too long"),
        (['[{"a": 1, "b": 2},', '{"a": 2, "b": 3}]'], "JSON"),
        (["<html><table><tr><td>1</td></tr></table></html>"], "HTML"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(*text)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"targets": ["Kraft"]}, "no column “Kraft”. The columns are width, angle and force"),
        ({"targets": ["force [mm]"]}, "force: kN cannot be converted to mm"),
        ({"targets": ["force"], "inputs": ["force"]}, "both an input and a target"),
        ({"edits": {"width": Edit(name="angle")}}, "Two columns are called “angle”"),
        ({"sheet": "Other"}, "no sheet “Other”. The sheets are Runs"),
    ],
)
def test_a_wrong_choice_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        read_table(workbook(Runs=[HEADER, *RUNS]), **options)


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_BYTES", 50, "limit is"),
        ("MAX_ROWS", 5, "5 rows"),
        ("MAX_COLUMNS", 2, "2 columns"),
        ("MAX_CELLS", 20, "20 cells"),
    ],
)
def test_a_table_past_a_limit_is_refused(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    for data in ("\n".join([CSV, *lines()]).encode(), workbook(Runs=[HEADER, *RUNS])):
        with pytest.raises(InputError, match=cause):
            read_table(data)


def rewritten(book, name, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return file.getvalue()


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    book = rewritten(
        workbook(Runs=[HEADER, *RUNS]), "xl/worksheets/sheet1.xml", lambda xml: xml + b" " * 2**21
    )
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read_table(book)


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused_before_room_is_made_for_it():
    corner = b'<row r="900000"><c r="CA900000"><v>1</v></c></row></sheetData>'
    book = workbook(Runs=[HEADER, *RUNS])
    with pytest.raises(InputError, match="limit"):
        read_table(
            rewritten(book, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"</sheetData>", corner))
        )


def test_a_cell_that_is_repeated_past_the_limit_is_refused():
    row = b'<table:table-row table:number-rows-repeated="90000"><table:table-cell office:value-type="float" '
    row += b'office:value="1" table:number-columns-repeated="1000"/></table:table-row></table:table>'
    book = workbook("ods", Runs=[HEADER, *RUNS])
    with pytest.raises(InputError, match="limit"):
        read_table(rewritten(book, "content.xml", lambda xml: xml.replace(b"</table:table>", row)))


PARAMETERS = [Column("width", "mm"), Column("die", kind="category")]


def test_designs_are_bound_by_name_and_converted():
    table, designs = read_designs(b"Die;note;Width [in]\n7;mine;0,1", PARAMETERS, [Column("speed")])
    assert designs.to_dict("records") == [{"width": 2.54, "die": "7"}]
    assert table.records() == [["7", "mine", 0.1]]


def test_no_design_is_taken_for_a_summary():
    text = b"name,die,width\nMin,A,1\nmine,A,2\nold,B,1\nnew,B,3\nMean,A,2\nMax,B,3"
    assert read_designs(text, PARAMETERS)[1]["width"].tolist() == [1, 2, 1, 3, 2, 3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"die,length\nA,2", r"lack width \[mm\]"),
        (b"die,width\nA,2\nB,2.5.\nB,3", "Row 3, column width: “2.5.” is not a number"),
        (b"die,width\nA,2\nB,wide\nB,3", "Row 3, column width: “wide” is not a number"),
        (b"die,width [kN]\nA,2", "kN cannot be converted to mm"),
    ],
)
def test_designs_that_cannot_be_bound_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_designs(text, PARAMETERS)
