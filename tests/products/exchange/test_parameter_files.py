import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from products.errors import InputError
from products.exchange import SYSTEMS, NamedDesign, read_parameter_file, write_parameter_files
from products.exchange.spelling import identifiers, si_unit
from products.reading import Column
from tests.shared_data import shared

TOOTH = [Column("X_T0_A0", "deg"), Column("X_T0_W0", "mm")]
MIXED = [
    *TOOTH,
    Column("hold", "kN"),
    Column("µ", "-"),
    Column("gap", "µm"),
    Column("steel", kind="category"),
]
DESIGN = {"X_T0_A0": 52.5, "X_T0_W0": 2.5, "hold": 80.0, "µ": 0.08, "gap": 40.0, "steel": "DC04"}


def written(system, parameters=MIXED, designs=(("First", DESIGN),)):
    return write_parameter_files(SYSTEMS[system], "Cup", parameters, [NamedDesign(*each) for each in designs])


def read(text, parameters=TOOTH, encoding="utf-8"):
    content = text if isinstance(text, bytes) else text.encode(encoding)
    return read_parameter_file(content, "tooth.txt", parameters)


@pytest.mark.parametrize(
    ("system", "name", "lines"),
    [
        (
            "catia",
            "Cup_First_CATIA_V5.txt",
            [
                "PartNumber\tX_T0_A0 (deg)\tX_T0_W0 (mm)\thold (kN)\tmu\tgap (mm)\tsteel",
                "First\t52.5\t2.5\t80\t0.08\t0.04\tDC04",
            ],
        ),
        (
            "solidworks",
            "Cup_First_SolidWorks.txt",
            ['"X_T0_A0" = 52.5deg', '"X_T0_W0" = 2.5mm', '"hold" = 80 \'kN', '"mu" = 0.08', '"gap" = 0.04mm',
             '\'category "steel" = DC04'],
        ),
        (
            "nx",
            "Cup_First_NX.exp",
            ["[Degrees]X_T0_A0=52.5", "[MilliMeter]X_T0_W0=2.5", "hold=80 // kN", "mu=0.08",
             "[MilliMeter]gap=0.04", '(String) steel="DC04"'],
        ),
    ],
)  # fmt: skip
def test_each_system_gets_its_own_form(system, name, lines):
    download = written(system)
    assert (download.name, download.content.decode()) == (name, "\r\n".join([*lines, ""]))


def test_a_set_is_one_table_or_a_file_for_each_design():
    designs = [("../a", DESIGN), ("../a", DESIGN | {"X_T0_W0": 3})]
    assert [d.values["X_T0_W0"] for d in read(written("catia", designs=designs).content).designs] == [2.5, 3]
    with zipfile.ZipFile(io.BytesIO(written("nx", designs=designs).content)) as archive:
        assert archive.namelist() == ["1_a.exp", "2_a.exp"]
        assert read(archive.read("2_a.exp")).designs[0].values["X_T0_W0"] == 3


def test_names_in_a_design_table_neither_run_in_excel_nor_add_rows():
    content = written("catia", designs=[("=1+1\r\nx\ty", DESIGN | {"steel": "@SUM(1)"})]).content.decode()
    assert content.splitlines()[1:] == ["'=1+1 x y\t52.5\t2.5\t80\t0.08\t0.04\t'@SUM(1)"]
    assert read(content, MIXED).designs == [("=1+1 x y", DESIGN | {"steel": "@SUM(1)"})]


@settings(max_examples=60)
@given(
    system=st.sampled_from(list(SYSTEMS)),
    names=st.lists(
        st.text("aAz1_ -=\"'()/\\`,;αü@", min_size=1, max_size=6), min_size=3, max_size=3, unique=True
    ),
    numbers=st.lists(st.floats(-1e9, 1e9).map(lambda x: round(x, 12)), min_size=2, max_size=2),
    unit=st.sampled_from(["", "-", "mm", "in", "deg", "%", "°C", "N/mm²", "W/(m*K)", "wt%"]),
    category=st.text("aZ1 ,;'\"/\\ü=-", min_size=1, max_size=8)
    .map(lambda text: " ".join(text.split()))
    .filter(bool),
)
def test_what_is_written_reads_back_exactly(system, names, numbers, unit, category):
    parameters = [Column(names[0], unit), Column(names[1], "mm"), Column(names[2], kind="category")]
    design = dict(zip(names, [*numbers, category], strict=True))
    back = read(written(system, parameters, [("One", design)]).content, parameters)
    assert (back.system, back.designs[0].values) == (system, design)


@pytest.mark.parametrize(
    "text",
    [
        "PartNumber\tX_T0_A0 (deg)\tX_T0_W0 (in)\r\nA\t45\t0.1\r\n",
        "PartNumber\tX_T0_A0\tX_T0_W0\r\nA\t45deg\t2,54mm\r\n",
        "X_T0_A0 (deg)\tX_T0_W0 (mm)\n45\t2,54\n\n\t\n",
        "`Part1\\Zahn ä\\X_T0_A0` (deg)\t`Pad.1\\Length` (mm)\tPart1\\X_T0_W0(m)\n45\t7\t0.00254\n",
        "PartNumber\tA\nX_T0_A0 (deg)\t45\nX_T0_W0 (mm)\t2.54\nnote\tfine\n",
        "X_T0_A0 [deg];X_T0_W0 [mm]\n45;2,54\n",
        '"X_T0_A0"= 45deg \'flänk\r\n\r\n"X_T0_W0"= 0.1in\r\n"D1@S1"= "b"/2\r\n\'"X_T0_W0" = 9mm\r\n',
        '"X_T0_A0" = 45°\n"X_T0_W0" = 2,54 mm',
        "// Version:  3\n[Degrees]X_T0_A0=45 // Flänke\n[Inch]X_T0_W0=0.1\n[MilliMeter]p7=X_T0_W0*2\n",
        '[degrees]X_T0_A0=45\n(Number) [mm]X_T0_W0 = 2.54\n(String) note="a = b"\n//[mm]X_T0_W0=9\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_people_save_them_give_the_same_design(text, encoding):
    found = read(text, encoding=encoding)
    assert [design.values for design in found.designs] == [{"X_T0_A0": 45, "X_T0_W0": 2.54}]
    assert not found.notes


def test_a_design_table_may_be_a_workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in (["PartNumber", "X_T0_A0 (deg)", "X_T0_W0 (mm)"], ["A", 45, 2.5], ["B", 50, 3]):
        book.active.append(row)
    book.save(content)
    assert read(content.getvalue()).designs[1] == ("B", {"X_T0_A0": 50, "X_T0_W0": 3})


def test_the_sample_design_table_is_read():
    designs = read(shared("forms/catia_design_table.txt").read_bytes()).designs
    assert (len(designs), designs[1]) == (12, ("TOOTH_02", {"X_T0_A0": 52.5, "X_T0_W0": 2.75}))


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("[NewtonPerSquareMilliMeter]p=300", "GPa", 0.3),
        ("[MilliNewton]p=5000", "N", 5),
        ('"p" = 80 \'kN', "N", 80_000),
        ("p=80 // kN", "N", 80_000),
        ("p=80 // at the flange", "N", 80),
        ("PartNumber\tp (1/min)\nA\t120", "Hz", 2),
        ("[Celsius]p=20", "K", 293.15),
        ("[Radian]p=1", "deg", 57.295779513082),
        ("PartNumber\tp (N_m2)\nA\t2e6", "MPa", 2),
        ("PartNumber\tp (Kdeg)\nA\t300", "°C", 26.85),
    ],
)
def test_the_systems_own_unit_names_are_converted(text, unit, value):
    assert read(text, [Column("p", unit)]).designs[0].values == {"p": pytest.approx(value)}


def test_a_length_without_a_unit_is_taken_in_the_parts_and_noted():
    found = read('"X_T0_W0" = 2.5\n"X_T0_A0" = 45deg')
    assert found.designs == [("tooth", {"X_T0_W0": 2.5, "X_T0_A0": 45})]
    assert found.notes == ["The file gives no unit for X_T0_W0 [mm]; the part's unit was assumed."]


@pytest.mark.parametrize("text", ['"gap" = 0.04', "gap=0.04", "PartNumber\tgap\nA\t0.04"])
@pytest.mark.parametrize("unit", ["µm", "m", "rad"])
def test_a_bare_number_is_not_taken_in_a_unit_that_no_one_draws_in(text, unit):
    with pytest.raises(InputError, match=rf"Give gap \[{unit}\] a unit"):
        read(text, [Column("gap", unit)])


def test_a_name_in_another_case_is_passed_over_only_beside_the_right_one():
    assert read('"X_T0_W0" = 2mm\n"x_t0_w0" = 3mm').designs[0].values == {"X_T0_W0": 2}
    for text in '"X_T0_A0" = 45deg\n"x_t0_w0" = 3mm', "X_T0_A0 (deg)\tx_t0_w0 (mm)\n45\t3":
        with pytest.raises(InputError, match="has x_t0_w0, but this part spells it X_T0_W0"):
            read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"X_T0_W0" = "base" + 1', "Row 1, X_T0_W0: .* in place of a formula"),
        ('"X_T0_W0" = 2mm + 1mm', "formula"),
        ('"X_T0_W0" = 2 * "base"', "formula"),
        ("[MilliMeter]X_T0_W0=5/2", "formula"),
        ("[MilliMeter]X_T0_W0=5-2", "formula"),
        ("x=1\n[Kilogram]X_T0_W0=2", "Row 2, X_T0_W0: .* different things"),
        ('"X_T0_W0" = 1,250mm', "could mean"),
        ('"X_T0_W0" = 2mm\n"X_T0_W0" = 3mm', "Row 2 gives X_T0_W0 a second"),
        ("PartNumber\tX_T0_W0 (mm)\nA\t2\nB\t7\t2\n", "Row 3 has more cells"),
        ("PartNumber\tX_T0_W0 (mm)\n", "no value for any"),
        ('"width" = 2mm', "no value for any .* X_T0_A0 and X_T0_W0"),
        ("X_T0_W0 (mm)\n" + "2\n" * 10_001, "10,000 designs"),
        (b"\x00\x01\x02\x80" * 9, "neither a workbook nor text"),
        (b"", "empty"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_what_cannot_be_read_for_certain_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@settings(max_examples=100)
@given(
    st.lists(st.sampled_from(["X_T0_W0", '"', "=", "2", ",", "\t", "\n", "[mm]", " (mm)", "'", "//", "e9"]))
)
def test_any_text_is_read_or_refused(pieces):
    try:
        designs = read("".join(pieces)).designs
    except InputError as error:
        assert error.field == "file"  # noqa: PT017
    else:
        assert all(isinstance(value, float) for design in designs for value in design.values.values())


def test_identifiers_stay_distinct_and_keep_their_case():
    names = ["a b", "a_b", "α (top)", "Δt", "Größe", "2nd", "d", "D", "%"]
    assert [identifiers(names)[name] for name in names] == [
        *("a_b_2", "a_b", "alpha_top", "Deltat", "Grosse", "p_2nd", "d", "D", "p")
    ]


@pytest.mark.parametrize(
    ("unit", "si"),
    [("kN", ("N", 1000, 0)), ("N/mm²", ("Pa", 1e6, 0)), ("°C", ("K", 1, 273.15)), ("%", None), ("HV", None)],
)
def test_units_have_their_si_form(unit, si):
    assert si_unit(unit) == si
