"""The same study gives the same runs, however it is written."""

import io
from itertools import groupby

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from odf import opendocument
from odf import table as ods
from odf.text import P

from products.errors import InputError
from products.reading import Column, Edit, percentages, read_table
from tests.products.reading.samples import HEADER, RUNS, assert_is_the_study, german, lines, read, workbook
from tests.shared_data import shared

CSV = ",".join(HEADER)
ALIGNED = [f"{width:<12}{angle:<13}{force or '':<10}" for width, angle, force in RUNS]
LEGEND = "# ,P1 - width [mm],P5 - angle [deg],P2 - force [kN]"
WITH_UNITS = {
    "plain": [CSV, *lines()],
    "German": [";".join(HEADER), *lines(";", "#NV", german)],
    "German in quotes": [CSV, *lines(",", "", lambda value: f'"{german(value)}"')],
    "German aligned": ["  ".join(HEADER), *lines("  ", "nan", german)],
    "English thousands": [CSV, *lines(",", "#DIV/0!", lambda value: f'"{value:,}"')],
    "Swiss thousands": [";".join(HEADER), *lines(";", "", lambda value: f"{value:,}".replace(",", "'"))],
    "French": [";".join(HEADER), *lines(";", "", lambda value: german(value).replace(".", "\u202f"))],
    "Fortran": [" ".join(HEADER), *lines(" ", "*********", lambda v: f"{v:.6E}".replace("E", "D"))],
    "pasted": ["\t".join(HEADER), *lines("\t", "crashed in step 3"), ""],
    "declared delimiter": ["sep=;", ";".join(HEADER), *lines(";")],
    "Markdown": [f"| {' | '.join(HEADER)} |", "|---|---:|---|", *(f"| {line} |" for line in lines(" | "))],
    "title": ["Study 4, second try", "Author,A. N. Other", "Runs,9", "", CSV, *lines()],
    "padded title": [
        "Study 4;;",
        "Runs;9;",
        "Speed;2,5;m/s",
        ";;",
        ";".join(HEADER),
        *lines(";", "", german),
    ],
    "unit row": ["width,angle,force", "mm,deg,kN", *lines()],
    "unit row in brackets": ["No.,width,angle,force", ",[mm],[deg],[kN]", *lines(before=lambda n: [str(n)])],
    "unit row above": ["mm,deg,kN", "width,angle,force", *lines()],
    "groups above": ["Inputs,,Outputs", CSV, *lines()],
    "roles below": [CSV, "input,input,output", *lines()],
    "units in cells": [
        "width,angle,force",
        *(f"{w} mm,{a} deg,{f'{f} kN' if f else ''}" for w, a, f in RUNS),
    ],
    "another unit in a cell": [CSV, "0.15 cm,30,1010500 N", *lines()[1:]],
    "commented header": ['# 3" tool', "# made on 2 March", f"# {CSV}", *lines()],
    "commented, aligned": [
        "% Model: a.mph",
        "% Nodes: 9",
        "% width (mm)   angle (deg)   force (kN)",
        *ALIGNED,
    ],
    "aligned with a gap": ["width [mm]  angle [deg]  force [kN]", "-" * 35, *ALIGNED],
    "legend": [LEGEND, "Name,P1,P5,P2", *lines(before=lambda n: [f"DP {n}"])],
    "repeated header": [CSV, *lines()[:4], "", CSV, *lines()[4:]],
    "repeated header with units": [
        "width,angle,force",
        "mm,deg,kN",
        *lines()[:4],
        "width,angle,force",
        "mm,deg,kN",
        *lines()[4:],
    ],
    "reordered block": [CSV, *lines()[:6], "angle [deg],width [mm],force [kN]"]
    + [f"{a},{w},{f}" for w, a, f in RUNS[6:]],
    "remarks between": [CSV, *lines()[:3], "# 2.25,15,1300", "wider teeth", ",,", *lines()[3:], "END"],
    "summary rows": [f"Run,{CSV}", *lines(before=lambda n: [str(n)]), "Mean,2.25,45,1878", "Max,3,60,2650.5"],
    "summary below names": [f"Name,{CSV}", *lines(before=lambda n: [f"v{n}"]), "Total,,,14027.75"],
    "sum without a label": [CSV, *lines(), ",,14027.75"],
    "another table below": [CSV, *lines(), "", "limit,lower,upper", "1,2,3", "4,5,6"],
    "numbered with #": [f"#,{CSV}", *lines(before=lambda n: [f"#{n}"])],
    "on its side": [
        ",".join(str(cell or "") for cell in row)
        for row in zip(["Name", *HEADER], *((f"v{i}", *run) for i, run in enumerate(RUNS)), strict=True)
    ],
    "remark under the header": [f"Name,{CSV}", "Series A,thin,steep,", *lines(before=lambda n: [f"v{n}"])],
    "types below": [CSV, "real,real,real", *lines()],
    "legend in the header": [
        "Name,P1 - width,P2 - angle,P3 - force",
        "Units,mm,deg,kN",
        *lines(before=lambda n: [f"DP {n}"]),
    ],
    "pandas index": [f",{CSV}", *lines(before=lambda n: [str(n - 1)])],
    "R row names": [" ".join(f'"{name}"' for name in HEADER), *lines(" ", "NA", before=lambda n: [f'"{n}"'])],
    "trailing delimiters": [CSV, *lines(after=lambda n: [""] * (n % 3))],
    "dropped delimiter": [CSV, *(line.rstrip(",") for line in lines())],
    "notes": [f"{CSV},Notes", *lines(after=lambda n: ['"fine; see\nthe log"' if n == 2 else ""])],
    "status": [
        f"{CSV},Status",
        *lines(missing="812.5", after=lambda n: ["ABORTED" if n == 5 else "no errors"]),
    ],
    "converged": [f"Converged,{CSV}", *lines(missing="0", before=lambda n: ["0" if n == 5 else "1"])],
    "sentinel": [CSV, *lines(missing="999999")],
    "summaries in any language": [
        f"Essai;{';'.join(HEADER)}",
        *lines(";", "", german, before=lambda n: [f"V{n}"]),
        "Ø;2,25;45;1.753,5",
        "s;0,65;13;572,7",
    ],
    "what follows a summary": [
        f",{CSV}",
        *lines(before=lambda n: [str(n)]),
        "mean,2.25,45,1753.5",
        "25%,1.5,30,1341.3",
        "At run,1,1,1",
    ],
    "means without a label": [CSV, *lines(), "", "2.25,45,1753.47"],
    "a label to the right": [f"{CSV},", *lines(after=lambda n: [""]), "2.25,45,1700,median"],
    "bounds on top": [
        f"Name,{CSV}",
        "Lower bound,1,20,",
        "Upper bound,3,60,",
        *lines(before=lambda n: [f"v{n}"]),
    ],
    "footnotes": [f"{CSV}*", *lines(), "", "* with a finer mesh, 2 mm"],
    "small table above": ["E,nu,rho", "210000,0.3,7850", "", CSV, *lines()],
    "settings beside": [f"{CSV},,,", *lines(after=lambda n: ["", "friction", "0.1"] if n < 3 else [""] * 3)],
    "header parted otherwise": [f"# {', '.join(HEADER)}", *lines(" ", "nan")],
    "remarks of many words": [
        "% Date: 2 March 2026, 10:00",
        "% width (mm)  angle (deg)  force (kN)",
        *ALIGNED,
    ],
    "aligned by tabs": ["\t".join(HEADER), *lines("\t\t", "nan")],
    "lines in quotes": [f'"{line}"' for line in [CSV, *lines()]],
    "padded by a spreadsheet": [f"{line};;" for line in [CSV, *lines()]],
    "padded with NUL": [f"{CSV}\0\0", *lines()],
    "units on a second line": ['"width\nmm"\t"angle\ndeg"\t"force\nkN"', *lines("\t")],
    "units after a slash": ["width/mm,angle/deg,force/kN", *lines()],
    "comments below the units": [
        "Long Name,width,angle,force",
        "Units,mm,deg,kN",
        "Comments,at the root,of the flank,at its peak",
        *lines(before=lambda n: [f"v{n}"]),
    ],
    "copied with row numbers": [
        "1\tName\tP1 - width\tP2 - angle\tP3 - force",
        "2\tUnits\tmm\tdeg\tkN",
        *lines("\t", before=lambda n: [str(n + 2), f"DP {n}"]),
    ],
    "legend, a line each": [*(f"# P{j} - {h}" for j, h in enumerate(HEADER, 1)), "P1,P2,P3", *lines()],
    "on its side, with a title and a column of units": [
        "Design study",
        ",Units," + ",".join(f"Scenario {n}" for n in range(1, 10)),
        *(
            ",".join(str(cell or "") for cell in row)
            for row in zip(["width", "angle", "force"], ["mm", "deg", "kN"], *RUNS, strict=True)
        ),
    ],
    "a remark tells of the failure": [
        f"{CSV},Comment",
        *lines(missing="0", after=lambda n: [{5: "did not converge", 6: "failed at the weld"}.get(n, "")]),
    ],
    "scatter": [CSV, *lines(spell=lambda value: f"{value} ± 0.5" if value > 100 else str(value))],
    "scatter in brackets": [
        "\t".join(HEADER),
        *lines("\t", spell=lambda v: f"{v} (0.5)" if v > 100 else str(v)),
    ],
    "scatter, aligned": ["  ".join(HEADER), *lines("  ", "-", lambda v: f"{v} ± 0.5" if v > 100 else str(v))],
    "in a box": [
        "┌───┬───┬───┐",
        f"│ {' ┆ '.join(HEADER)} │",
        "╞═══╪═══╪═══╡",
        *(f"│ {line} │" for line in lines(" ┆ ", "null")),
        "└───┴───┴───┘",
    ],
    "aligned, with bars": ["| " + "  ".join(HEADER) + " |", *(f"| {line} |" for line in lines("  ", "."))],
    "a wiki": [
        f"||{'||'.join(HEADER)}||",
        *(f"|{line}|".replace("2650.5", "**2650.5**") for line in lines("|", " ")),
    ],
    "sessions": [
        *(
            f"# host: node{n}\n# elapsed = {n}.5 s\n# Series: {n // 3 + 1}\n{CSV}\n" * (n % 3 == 0) + line
            for n, line in enumerate(lines())
        )
    ],
    "full-width brackets": ["width（mm）,angle（deg）,force（kN）", *lines()],
    "Tecplot": ['TITLE="cups"', "VARIABLES = " + ", ".join(f'"{h}"' for h in HEADER), *lines(" ", "nan")],
    "ditto marks": [CSV, *(f"{w if a == 30 else '〃'},{a},{f or ''}" for w, a, f in RUNS)],
    "merged cells, saved as text": [CSV, *(f"{w if a == 30 else ''},{a},{f or ''}" for w, a, f in RUNS)],
    "sections": [
        ",".join(HEADER[1:]),
        *(f"width = {w} mm\n" * (a == 30) + f"{a},{f or ''}" for w, a, f in RUNS),
    ],
    "sections with a header each": [
        f"# Width study\n# width [mm]: {w}\n{','.join(HEADER[1:])}\n" * (a == 30) + f"{a},{f or ''}"
        for w, a, f in RUNS
    ],
    "a log": [
        "Starting 9 runs",
        *(
            f"10:0{n}:07 INFO: width = {w} mm, angle: {a} deg" + f", force [kN]={f}" * bool(f)
            for n, (w, a, f) in enumerate(RUNS)
        ),
    ],
    "numbered columns": [CSV, "1,2,3", *lines()],
    "numbered in brackets, above the units": ["width,angle,force", "(1),(2),(3)", "mm,deg,kN", *lines()],
    "numbered on each page": [CSV, "1,2,3", *lines()[:4], CSV, "1,2,3", *lines()[4:]],
    "numbered above": ["0,1,2", CSV, *lines()],
    "descriptions below": [CSV, "Breite,Flankenwinkel,Kraft am Stempel", *lines()],
    "descriptions between": [
        "width,angle,force",
        "tooth width,flank angle,peak force",
        "mm,deg,kN",
        *lines(),
    ],
    "descriptions last": ["width,angle,force", "mm,deg,kN", "tooth width,flank angle,peak force", *lines()],
    "some descriptions": ["width,angle,force", "tooth width,,peak force", "mm,deg,kN", *lines()],
    "colons": [":".join(HEADER), *lines(":")],
    "colons and decimal commas": [":".join(HEADER), *lines(":", "", german)],
    "colons and spaces": [" : ".join(HEADER), *lines(" : ", "nan")],
    "tildes": ["~".join(HEADER), *lines("~")],
    "times": [f"At [hh:mm:ss],{CSV}", *lines(before=lambda n: [f"12:0{n}:30"])],
    "LaTeX": [
        r"\begin{table}\caption{Runs 1 & 2}",
        r"\begin{tabular}{@{}rr|p{2cm}@{}} \toprule",
        r"\multicolumn{2}{c}{Inputs} & Outputs \\ \cmidrule(lr){1-2}",
        r"\textbf{width} [\si{mm}] & angle~[deg] & force [kN] \\ \midrule % 1 & 2",
        *(rf"{line} \\" for line in lines(" & ", "--", lambda value: rf"${value / 10} \times 10^{{1}}$")),
        r"\bottomrule \end{tabular}\end{table}",
    ],
    "rows of LaTeX": [rf"{line}\\" for line in ["&".join(HEADER), *lines("&")]],
    "columns listed": [*(f"# Column {j}: {h}" for j, h in enumerate(HEADER, 1)), *lines(" ", "nan")],
    "columns listed from 0": ["Cups", *(f"col {j} = {h}" for j, h in enumerate(HEADER)), *lines()],
    "columns listed in a line": ["# " + ", ".join(f"{j}:{h}" for j, h in enumerate(HEADER, 1)), *lines()],
    "numbered remarks": ["# 1. mesh", "# 2. solve", "# 3. read", CSV, *lines()],
    "operator": [f"{CSV},Operator", *lines(after=lambda n: [["Ames", "Bode"][n % 2]])],
    "machine and shift": [f"{CSV},Machine No.,Tested by", *lines(after=lambda n: [str(n // 5), "AB"[n % 2]])],
    "dates": [f"When;{';'.join(HEADER)}", *lines(";", "", german, before=lambda n: [f"0{n}.02.2026"])],
}
WITHOUT_UNITS = {
    "Dakota": ["%eval_id interface width angle force", *lines(" ", "-1", before=lambda n: [str(n), "NO_ID"])],
    "LS-OPT": ["point,width,angle,force", "sk,dv,dv,rs", *lines(missing="2e30", before=lambda n: [f"1.{n}"])],
    "JMP": ["Pattern,width,angle,force", *lines(missing=".", before=lambda n: [["−+", "+0", "00"][n % 3]])],
    "Minitab": [
        "C1\tC2\tC3\tC4",
        "StdOrder\twidth\tangle\tforce",
        *lines("\t", "*", before=lambda n: [str(n)]),
    ],
    "modeFRONTIER": ["<ID>\twidth\tangle\tforce", *lines("\t", "NaN", before=lambda n: [str(n)])],
    "R, some rows": ["width\tangle\tforce", *lines("\t", "NA", before=lambda n: [str(2 * n)])],
    "pandas, printed": [
        "width angle force",
        *lines(" ", "NaN", before=lambda n: [str(n)]),
        "[9 rows x 3 columns]",
    ],
    "pandas, turned": pd.DataFrame(RUNS, columns=["width", "angle", "force"]).T.to_csv().splitlines(),
    "NumPy, with commas": ["# width angle force", *lines(",", "nan")],
    "printed NumPy values": ["width,angle,force", *lines(spell="np.float64({})".format)],
    "printed dictionaries": [str({"width": w, "angle": a, "force": f}) for w, a, f in RUNS],
    "LS-DYNA": ["$ made by a script", "$#  width  angle  force", *lines("  ", "nan")],
    "NumPy": ["# width angle force", *lines(" ", "nan", "{:.18e}".format)],
    "ARFF": [
        "% a",
        "@RELATION s",
        "@attribute 'width' real",
        "@ATTRIBUTE angle numeric",
        "@attribute force real",
        "",
        "@DATA",
        "% b",
        *lines(", ", "?"),
    ],
}


@pytest.mark.parametrize("form", WITH_UNITS)
def test_text_with_units(form):
    assert_is_the_study(read(*WITH_UNITS[form]))


@pytest.mark.parametrize("form", WITHOUT_UNITS)
def test_text_without_units(form):
    assert_is_the_study(read(*WITHOUT_UNITS[form]), units=None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end):
    text = end.join(["width [µm],angle [°],force [kN]", *lines()])
    assert_is_the_study(read_table(text.encode(encoding)), units=("µm", "°", "kN"))


def test_typographic_signs_do_not_pass_for_another_encoding():
    assert read("a,b", *(f"{i},−{i}.5" for i in range(40))).frame["b"].tolist() == [
        -i - 0.5 for i in range(40)
    ]


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods"])
def test_the_sheet_with_the_runs_is_found(form):
    runs = [["A title"], [], [None, *HEADER], *([None, *run] for run in RUNS)]
    table = read_table(workbook(form, Notes=[["Author", "me"], ["Version", 2]], Runs=runs))
    assert_is_the_study(table)
    assert (table.sheet, table.sheets, table.rows[0]) == ("Runs", ["Notes", "Runs"], 4)


def test_another_sheet_can_be_chosen_and_is_pointed_out():
    book = workbook(Small=[["a", "b"], [1, 2], [3, 5]], Runs=[HEADER, *RUNS])
    assert "also numbers in “Small”" in read_table(book).notes[0]
    assert read_table(book, sheet="Small").records() == [[1, 2], [3, 5]]


def test_a_workbooks_own_numbers_are_never_reread_with_a_decimal_comma():
    table = read_table(workbook(Runs=[["a", "b"], [1.234, "2,5"], ["2,75", "1,234"], [3.5, 7.125]]))
    assert table.records() == [[1.234, 2.5], [2.75, 1.234], [3.5, 7.125]]


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_a_merged_cell_holds_for_all_its_runs(engine):
    runs = pd.DataFrame(RUNS[1:], columns=HEADER)  # in blocks of unequal size
    runs.set_index(HEADER[:2]).to_excel(file := io.BytesIO(), engine=engine, startrow=2, startcol=1)
    np.testing.assert_array_equal(read_table(file.getvalue()).frame, runs)


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods"])
def test_a_merged_unit_holds_for_all_its_columns(form):
    rows, file = [["a", "b", "y"], ["mm", None, "kN"], [1, 2, 3]], io.BytesIO()
    if form == "xlsx":
        book = openpyxl.load_workbook(io.BytesIO(workbook(Runs=rows)))
        book["Runs"].merge_cells("A2:B2")
    elif form == "ods":
        book = opendocument.load(io.BytesIO(workbook(form, Runs=rows)))
        book.getElementsByType(ods.TableRow)[1].firstChild.setAttribute("numbercolumnsspanned", 2)
    else:
        sheet = (book := xlwt.Workbook()).add_sheet("Runs")
        for (i, j), cell in np.ndenumerate(np.array(rows)):
            if cell:
                sheet.write_merge(i, i, j, j + (cell == "mm"), cell)
    book.save(file)
    assert [column.unit for column in read_table(file.getvalue()).columns] == ["mm", "mm", "kN"]


def test_a_workbooks_numbers_keep_every_digit_also_as_names():
    values = [0.1 + 0.2, 1e-7, 1e22, -5.0, 100.0, 10.05]
    book = workbook("xls", Runs=[["x", "die", "y"], *([value, value, 1] for value in values)])
    table = read_table(book, edits={"die": Edit(kind="category")})
    assert table.frame["x"].tolist() == [float(die) for die in table.frame["die"]] == values
    assert table.frame["die"].tolist()[3:] == ["-5", "100", "10.05"]


def test_results_that_were_measured_in_every_third_run_are_not_filled_in():
    table = read(f"{CSV},wear", *lines(after=lambda n: [str(n) * (n % 3 == 1)]))
    assert table.frame["wear"].count() == 3


def test_cells_with_named_settings_do_not_make_a_table_a_log():
    table = read("mesh,t,y", *(f"size=2 order={n % 2},{n / 2},{n * n}" for n in range(6)))
    assert table.records()[5] == ["size=2 order=1", 2.5, 25]


def test_a_cell_shown_as_a_percentage_means_what_it_shows_under_a_heading_in_percent():
    rows = [[None, "share", "thinning [%]", "carbon [%]"], *([None, x, x, x] for x in (0.07, 0.125))]
    book = openpyxl.load_workbook(io.BytesIO(workbook(Notes=[["none"]], Runs=rows)))
    for cell, form in {"B2": "0%", "C2": "0%", "C3": "0.0 %", "D2": '0.00"%"'}.items():
        book["Runs"][cell].number_format = form
    book.save(file := io.BytesIO())
    assert read_table(file.getvalue()).records() == [[0.07, 7, 0.07], [0.125, 12.5, 0.125]]


def with_percentages(form, rows):
    """A workbook whose fractions are shown as percentages, on its second sheet and away from the corner."""
    rows, file = [[], *([None, *row] for row in rows)], io.BytesIO()
    cells = [(i, j, cell) for i, row in enumerate(rows) for j, cell in enumerate(row) if cell is not None]
    if form == "xls":
        book, style = xlwt.Workbook(), xlwt.easyxf(num_format_str="0.0%")
        book.add_sheet("Notes").write(2, 1, 0.5, style)
        sheet = book.add_sheet("Runs")
        for i, j, cell in cells:
            sheet.write(i, j, cell, *[style] * isinstance(cell, float))
    elif form == "xlsx":
        book = openpyxl.Workbook()
        sheet = book.create_sheet("Runs")
        for i, j, cell in cells:
            sheet.cell(i + 1, j + 1, cell).number_format = "0%" if isinstance(cell, float) else "General"
    else:
        book = opendocument.OpenDocumentSpreadsheet()
        for name, content in {"Notes": [[], [], [None, 0.5]], "Runs": rows}.items():
            book.spreadsheet.addElement(sheet := ods.Table(name=name))
            for row in content:
                sheet.addElement(line := ods.TableRow())
                for cell, same in groupby(row or [None]):
                    kind = {float: "percentage", int: "float", str: "string"}.get(type(cell))
                    value = {"valuetype": kind, "value": cell} if kind else {}
                    if kind == "string":
                        del value["value"]
                    line.addElement(made := ods.TableCell(numbercolumnsrepeated=len(list(same)), **value))
                    made.addElement(P(text=cell or ""))
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods"])
@pytest.mark.parametrize("turned", [False, True])
def test_percentages_are_read_alike_in_every_workbook(form, turned):
    runs = [[f"v{n}", n, n / 100, n / 100 if n < 13 else n] for n in range(11, 15)]
    rows = [["Name", "t [mm]", "thinning [%]", "strain [%]"], *runs]
    table = read_table(with_percentages(form, zip(*rows, strict=True) if turned else rows))
    assert table.records() == [[f"v{n}", n, n, n] for n in range(11, 15)]


def test_percentages_without_a_unit_follow_the_one_that_is_given_or_are_pointed_out():
    book = with_percentages("xls", [["t", "thinning"], [1, 0.07], [2, 0.12]])
    assert read_table(book, edits={"thinning": Edit(unit="%")}).records() == [[1, 7], [2, 12]]
    assert read_table(book, expected=[Column("thinning", "%")]).records() == [[1, 7], [2, 12]]
    assert read_table(book).records() == [[1, 0.07], [2, 0.12]]
    assert "thinning has no % in its heading" in read_table(book).notes[0]


def test_a_column_in_percent_is_named_where_the_formats_cannot_be_read(monkeypatch):
    monkeypatch.setattr(percentages, "MOST_PART_BYTES", 10)
    table = read_table(with_percentages("xlsx", [["t", "thinning [%]"], [1, 0.07], [2, 0.12]]))
    assert table.notes[0].startswith("thinning: the formats of this workbook cannot be read")


@pytest.mark.parametrize(("force", "kept"), [(2650.5, False), (2900, True)])
def test_a_row_called_max_is_a_run_if_it_has_a_result_of_its_own(force, kept):
    table = read(f"Name,{CSV}", *lines(before=lambda n: [f"v{n}"]), f"Max,3,60,{force}")
    assert len(table.frame) == len(RUNS) + kept


def test_a_centre_point_is_no_row_of_means():
    plan = [(a, b, 2 * a + 3 * b) for a in (1, 3) for b in (10, 20, 30)] + [(2, 20, 64)]
    assert read("a,b,y", *(",".join(map(str, run)) for run in plan)).records() == list(map(list, plan))


def test_a_run_that_happens_to_count_up_is_kept_and_pointed_out():
    table = read("a,b,c,y", "1,2,3,4", "2,1,3,5", "2,2,1,7", "1,1,1,3")
    assert (len(table.frame), table.notes[0][:22]) == (4, "Row 2 is read as a run")


@pytest.mark.parametrize("text", [lines(":"), ["a/b/y", *lines("/")]])
def test_a_table_that_cannot_be_split_is_refused_by_its_cause(text):
    with pytest.raises(InputError, match="reads as a single cell"):
        read(*text)


def test_a_bare_percent_sign_in_a_row_of_latex_is_no_comment():
    table = read(r"t & thinning [%] \\", r"1 & 12 \\", r"% 2 & 13 \\", r"3 & 14 \\")
    assert (table.columns[1].label, table.records()) == ("thinning [%]", [[1, 12], [3, 14]])


def test_an_operator_among_the_factors_is_one():
    table = read(f"Operator,{CSV}", *lines(before=lambda n: ["AB"[n % 2]]))
    assert table.names("input") == ["Operator", "width", "angle"]


def test_a_log_may_gain_a_column():
    table = read(LEGEND, "Name,P1,P2", "DP 0,1,10", "DP 0,2,21", LEGEND, "Name,P1,P5,P2", "DP 0,3,45,33")
    assert table.frame[["width", "angle", "force"]].fillna(0).to_numpy().tolist() == [
        [1, 0, 10],
        [2, 0, 21],
        [3, 45, 33],
    ]
    assert (table.names("input"), table.names("target")) == (["width", "angle"], ["force"])


@pytest.mark.parametrize("first", ["1.5,30,1010.5", "1.5,30,failed", "1.5,30,"])
def test_no_run_is_lost_to_a_header_that_is_not_there(first):
    table = read(first, *lines()[1:])
    assert list(table.frame) == ["Column 1", "Column 2", "Column 3"]
    assert len(table.frame) == len(RUNS)


@pytest.mark.parametrize("delimiter", ["\t", " ", ","])
def test_a_title_is_no_row_of_units(delimiter):
    table = read(f"A{delimiter}study", "A study", "", f"width{delimiter}height", f"0{delimiter}0")
    assert ([column.label for column in table.columns], table.records()) == (["width", "height"], [[0, 0]])


@pytest.mark.parametrize("result", ["failed", "cracked", "-", ""])
def test_a_failed_first_run_is_no_part_of_the_header(result):
    table = read("die,force", f"A,{result}", "B,12.5", "A,14")
    assert (list(table.frame), table.records()) == (["die", "force"], [["A", None], ["B", 12.5], ["A", 14]])


def test_gaps_between_tabs_keep_their_places():
    assert read("\ta\tb\ty", "0\t1\t\t3", "1\t\t2\t5").records() == [[0, 1, None, 3], [1, None, 2, 5]]


def test_a_unit_after_an_underscore_counts_where_it_can_mean_nothing_else():
    table = read("t_mm,F_N,rate_N_mm,cost_per_kg,force_kN,Time_req_s", "2,2,3,4,5,60", "3,1,5,7,9,70")
    assert [column.unit for column in table.columns] == ["mm", "", "", "", "kN", ""]
    assert (table.columns[0].name, table.columns[-1].role) == ("t_mm", "ignored")


def test_a_row_of_rare_units_is_no_header():
    table = read("n,C,parts", "Hübe/min,Gew.-%,Stk.", "1,2,3", "2,3,5")
    assert [column.label for column in table.columns] == ["n [Hübe/min]", "C [Gew.-%]", "parts [Stk.]"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (["speed,10,20,30", "1.5,4,5,6", "2.5,5,7,9"], ["speed", "10", "20", "30"]),
        (
            ["Geometry,Process,Result", "tooth width,punch speed,peak force", "1,2,3"],
            ["tooth width", "punch speed", "peak force"],
        ),
        (["C1,C2", "tooth width,peak force", "1,2"], ["tooth width", "peak force"]),
        (["# 1. mesh", "# 2. solve", "x1,y", "1,2"], ["x1", "y"]),
        (["m,g,h", "1,2,3", "2,3,5"], ["m", "g", "h"]),
        (["Coated,y", "Coated,2", "Bare,3"], ["Coated", "y"]),
        (["A study", "", "σ,width", "0,0"], ["σ", "width"]),
        (["Test 5,,", "m,g,h", "1,2,3", "2,3,5"], ["m", "g", "h"]),
        (["%C;%Mn;Rm", "1;2;3", "2;3;5"], ["%C", "%Mn", "Rm"]),
        (["t (min),t (max),y", "1,2,3", "2,3,5"], ["t (min)", "t (max)", "y"]),
        (["a,a,y", "1,2,3", "2,3,5"], ["a", "a 2", "y"]),
        (
            ["size,Force,,Strain,", ",min,max,min,max", "1,2,3,4,5"],
            ["size", "Force min", "Force max", "Strain min", "Strain max"],
        ),
        (
            [",,force,strain", ",,mean,mean", "t,v,,", "1,4,2,3", "2,4,3,5"],
            ["t", "v", "force mean", "strain mean"],
        ),
        (['"Höhe ""a"" <1>",x[1],x[2]', "1,2,3", "2,3,5"], ['Höhe "a" <1>', "x[1]", "x[2]"]),
        (["speed,error,failure", "1,2,3", "2,3,5"], ["speed", "error", "failure"]),
        (["Blank thickness", "1,5", "2,25"], ["Blank thickness"]),
        (["Blank thickness", "1.5"], ["Blank thickness"]),
        (["die,oil,verdict", "A,dry,good", "B,wet,bad"], ["die", "oil", "verdict"]),
        (
            ["Sheet thickness   Peak force", "1.5               20", "2.5               30"],
            ["Sheet thickness", "Peak force"],
        ),
    ],
)
def test_unusual_headers(text, names):
    assert list(read(*text).frame) == names


def test_exports_of_other_tools_give_the_clean_runs():
    clean = pd.read_csv(shared("forms/clean.csv"))
    files = [path for path in shared("forms").glob("*.*") if path.suffix not in (".md", "")]
    assert len(files) >= 13
    for path in files:
        table = read_table(path.read_bytes())
        names = table.names("input") + table.names("target")
        complete = path.name not in ("headerless.csv", "ansys_design_point_log.csv")
        np.testing.assert_array_equal(table.frame[names], clean if complete else clean.dropna(), path.name)
        assert list(table.failures) == ([6] if complete else [])
        assert names == ["X_T0_A0", "X_T0_W0", "X_T0_L0", "F_form"] or path.name == "headerless.csv"


def test_files_as_their_owners_saved_them_give_the_values_of_their_clean_twins():
    files = sorted(shared("data/as_found").glob("[a-z]*"))
    assert len(files) >= 7
    for path in files:
        found = read_table(path.read_bytes()).frame
        clean = pd.read_csv(shared(f"data/{path.stem}.csv"), dtype=str).drop(
            columns=["Hull", "Source"], errors="ignore"
        )
        assert found.shape == clean.shape
        for (_, ours), (name, theirs) in zip(found.items(), clean.items(), strict=True):
            if ours.dtype == float:
                np.testing.assert_allclose(
                    ours, pd.to_numeric(theirs, errors="coerce"), rtol=1e-12, err_msg=name
                )
            else:
                assert ours.fillna("").str.lower().tolist() == theirs.fillna("").str.lower().tolist(), name
