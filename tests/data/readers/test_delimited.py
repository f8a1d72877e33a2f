import csv
import gzip
import io
import unicodedata

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from elmbench.data import limits
from elmbench.data.readers import fields, grid
from elmbench.errors import DataError

CLEAN = "site,load,depth,y\nSüd,1.5,7,10\nOst,-2.25,3,30.5\nSüd,0.5,4,20\n"
HEADER, _, BODY = CLEAN.partition("\n")
SEEDED = {"derandomize": True, "deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}

SAME_IN_SILENCE = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", "  ").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "windows": CLEAN.replace("\n", "\r\n") + "\x1a",
    "doubled carriage return": CLEAN.replace("\n", "\r\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-32": CLEAN.encode("utf-32"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "title": "Tests of March, 2024\n\n" + CLEAN,
    "padded title": "Tests,,,\n,,,\n" + CLEAN,
    "export details": "Exported by,lab\nRows,3\n" + CLEAN,
    "title above spaces": "Tests of 3 rods\n" + CLEAN.replace(",", " "),
    "group names": "where,measured,,\n" + CLEAN,
    "comments": "# made by a script\n" + CLEAN.replace("Ost", "# second day\nOst"),
    "names in a comment": "# " + CLEAN,
    "names in a comment above spaces": "# rods\n# " + CLEAN.replace(",", " "),
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,\n  \n"),
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},\n" for line in CLEAN.splitlines()),
    "separator ends the header": f"{HEADER},\n{BODY}",
    "separator ends the rows": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "quotes": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
}
SAME_WITH_A_WARNING = {
    "read as cp1252": CLEAN.encode("cp1252"),
    "or utf-16-le": CLEAN.encode("utf-16-be"),
    "row of units": f"{HEADER}\n,kN,m,MPa\n{BODY}",
    "a total or a note ('Total')": CLEAN + "Total,-0.25,14,60.5\n",
    "a total or a note ('Source": CLEAN + "\nSource: our lab\n",
    "a total or a note ('```')": f"```csv\n{CLEAN}```\n",
    "is read as the header": "a,b,c,d\n" + CLEAN,
    "read as row names": f"{HEADER}\n" + "".join(f'"{n}",{row}\n' for n, row in enumerate(BODY.split(), 1)),
    "no name and few values": CLEAN.replace("\n", ",\n").replace("30.5,", "30.5,check this"),
}


def assert_is_clean(dataset):
    assert dataset.inputs.tolist() == [[1, 1.5, 7], [0, -2.25, 3], [1, 0.5, 4]]
    assert (dataset.target.tolist(), dataset.levels) == ([10, 30.5, 20], {0: ("Ost", "Süd")})


@pytest.mark.parametrize("form", SAME_IN_SILENCE)
def test_other_forms_read_as_the_clean_file(read, form):
    dataset = read(SAME_IN_SILENCE[form])
    assert_is_clean(dataset)
    assert (dataset.input_names, dataset.warnings) == (("site", "load", "depth"), ())


@pytest.mark.parametrize("warning", SAME_WITH_A_WARNING)
def test_doubtful_forms_read_as_the_clean_file_with_a_warning(read, warning):
    dataset = read(SAME_WITH_A_WARNING[warning])
    assert_is_clean(dataset)
    assert dataset.input_names == ("site", "load", "depth")
    assert [warning in text for text in dataset.warnings] == [True]


def test_no_header(read):
    assert_is_clean(read(BODY))
    assert read(BODY).input_names == ("column1", "column2", "column3")
    assert read(BODY, columns=list("abcd"), target="d").input_names == ("a", "b", "c")
    assert "`skip_rows: 1`" in read(f"Rods\n{BODY}").warnings[0]


def test_a_first_row_with_gaps_is_data(read):
    assert read(",,1\n4,2,3\n3,4,5\n", missing="impute").target.tolist() == [1, 3, 5]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("% fat,y\n1,2\n3,4\n", "% fat"),
        ("# of rooms,y\n1,2\n3,4\n", "# of rooms"),
        ("#\ty\n1\t2\n3\t4\n", "#"),
        ("lot,y\nlot 5,2\nlot 6,4\n", "lot"),
        ("lot y\na 2,0\nb 4,0\n", "lot"),
        ("Na,y\n1,2\n3,4\n", "Na"),
        ("mass (kg, net);y\n1;2\n3;4\n", "mass (kg, net)"),
        ("Fly ash   y\n1         2\n3         4\n", "Fly ash"),
        ('"two\nlines",y\n1,2\n3,4\n', "two lines"),
        ("lot\ty\nlot 5\t2\n# 6\t4\n", "lot"),
    ],
)
def test_awkward_names_and_values(read, text, first):
    dataset = read(text)
    assert (dataset.input_names, dataset.target.tolist()) == ((first,), [2, 4])


@pytest.mark.parametrize(
    ("text", "message", "keys"),
    [
        ("400,410,y\n1,2,3\n4,5,6\n", "`header: true` (--read header=true)", {"header": True}),
        ("0,1,2\n1.5,2.5,3\n4.5,5.5,6\n", "counts up by one", {"header": True}),
        ("site,2019,2020\na,1.5,3\nb,4.5,6\n", "counts up by one", {"header": True}),
        ("0,1,2,3\n1.5,2.5,3.5,6\n", "counts up by one", {"header": False}),
        ("lot 1,3\nlot 4,6\n", "--read separator=comma", {"separator": "comma"}),
        ("x:y\n1:3\n4:6\n", "--read separator=", {"separator": ":"}),
        ("Rods,March\n1,2,9,3\n4,5,9,6\n", "`skip_rows: 1`", {"skip_rows": 1}),
        ("x,y\n1,3\n4,6\n7", "line 4: has 1 field", {"skip_footer": 1}),
    ],
)
def test_an_ambiguous_file_is_refused_until_a_key_settles_it(read, refusal, text, message, keys):
    assert message in refusal(text)
    dataset = read(text, **keys)
    assert (dataset.target.tolist(), dataset.warnings) == ([3, 6], ())


def test_a_last_row_named_like_a_total_can_be_kept(read):
    assert read("stat,y\nlow,1\nmid,2\nmax,4\n", skip_footer=0).rows == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("word", ["Δt", "→", "µm", "Я", "价格", "Łódź", "Ø", "charset=cp1252 é"])
def test_short_tables_in_any_script_keep_their_words(read, word, encoding):
    dataset = read(f"{word},y\n{word},2\n€,4\n".encode(encoding))
    assert (set(dataset.levels[0]), dataset.warnings) == ({unicodedata.normalize("NFKC", word), "€"}, ())


def test_a_named_encoding(read, refusal):
    content = "вес,y\n1,2\n3,4\n".encode("cp1251")
    assert read(content, encoding="cp1251").input_names == ("вес",)
    assert "line 1: the text is not utf-8" in refusal(content, encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n3,4,5\n6,7\n", "line 3: has 3 fields, but the header has 2"),
        ("x,y\n1,5,2\n3,5,4\n9,5,1\n", "such as a decimal comma"),
        ("1 2 3\n4 5\n6 7 8\n", "line 2: has 2 fields"),
        ('x,y\n1,2\n"3,4\n5,6\n', "line 3: a quote is opened"),
        ("x,y\noops,2\n3,4\n5,6\n", "line 2: 'oops'"),
        ("s,y\na,oops\nb,2\nc,3\n", "line 2: 'oops'"),
        ('Title\n\ns,y\n"a\nb",1\n\nc,2\nd,oops\n', "line 8: 'oops'"),
        ("1\n1,", "only one column"),
        ("x,y\n", "no rows of data"),
        ("\n \n", "no rows of data"),
    ],
)
def test_a_fault_is_named_with_its_line(refusal, text, message):
    assert message in refusal(text)


def test_a_file_longer_than_the_sample_and_the_chunks(read, refusal):
    rows = [f"{row % 7},{row}.5\n" for row in range(4500)]
    rows[4200] = "0,1,,\n"
    assert read("".join(rows[1:])).target[-1] == 4499.5
    rows[4300] = "late,1\n"
    assert "line 4301: 'late'" in refusal("".join(rows))


WORDS = st.sampled_from(["red", "Süd", "two words", "a,b", "a;b", 'say "x"', "it's"])
NUMBERS = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False),
    st.integers(-(10**6), 10**6).map(lambda cents: cents / 100),
    st.integers(-999, 99_999),
)


@settings(max_examples=250, **SEEDED)
@given(
    data=st.data(),
    is_text=st.lists(st.booleans(), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    top=st.sampled_from(["nothing", "header", "title"]),
    gap=st.sampled_from(["?", "NA", ""]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_random_tables_in_random_dialects_read_back_equal(
    read, data, is_text, separator, decimal, line_end, encoding, top, gap, quoting
):
    row = st.tuples(*(WORDS if text else NUMBERS for text in is_text), NUMBERS)
    # The first row shows the decimal mark, without which some tables are rightly refused.
    rows = [
        ["red" if text else 0.5 for text in is_text] + [2.5],
        *data.draw(st.lists(row, min_size=2, max_size=8)),
    ]
    rows[-1] = [None, *rows[-1][1:]]

    def spell(cell):
        if cell is None:
            return gap or ("?" if separator == " " else "")
        return cell if isinstance(cell, str) else repr(cell).replace(".", decimal)

    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows({"title": [["Results"], []]}.get(top, []))
    writer.writerows([[f"in {n}" for n in "abcd"[: len(is_text)]] + ["out"]] * (top != "nothing"))
    writer.writerows(map(spell, row) for row in rows)
    truly_ambiguous = (separator, decimal, top) == (" ", ",", "nothing")
    keys = {"separator": separator} if truly_ambiguous else {}
    dataset = read(stream.getvalue().encode(encoding), missing="impute", **keys)

    assert dataset.target.tolist() == [row[-1] for row in rows]
    for position, column in enumerate(dataset.inputs.T):
        levels = dataset.levels.get(position)
        cells = [
            None if np.isnan(value) else levels[int(value)] or None if levels else value for value in column
        ]
        assert cells == [row[position] for row in rows]
    assert len(dataset.input_names) == len(is_text)


@settings(max_examples=300, **SEEDED)
@given(
    st.lists(st.sampled_from([*'12,;. \t\n\n"#%-?ax:{}', "1,2\n", "3 4\n", "@attribute a real\n", "@data\n"]))
)
def test_any_text_gives_a_table_or_a_message(read, pieces):
    try:
        dataset = read("".join(pieces))
    except DataError as error:
        assert "data.csv" in str(error)
    else:
        assert np.isfinite(dataset.inputs).all()
        assert np.isfinite(dataset.target).all()


@pytest.mark.parametrize("name", ["SD", "Max", "Min", "Count", "Total"])
def test_a_row_that_is_only_named_like_a_statistic_is_data(read, name):
    assert read(f"who,x,y\nAl,10,1\nBo,30,9\nCy,20,5\n{name},25,7\n").target.tolist() == [1, 9, 5, 7]


@pytest.mark.parametrize("name", ["Average", "Max"])
def test_a_category_named_like_a_statistic_is_data_though_it_comes_close(read, name):
    y = {"Average": 10.2, "Max": 14.5}[name]
    dataset = read(f"grade,y\nGood,15\n{name},10\nPoor,5\nGood,10\n{name},{y}\n")
    assert (dataset.target.tolist(), dataset.warnings) == ([15, 10, 5, 10, y], ())


def test_a_short_table_of_such_names_is_all_data(read):
    assert read("who,x,y\nMin,3,27\nMax,5,32\nSD,2,14\nMin,4,3\n").target.tolist() == [27, 32, 14, 3]


def test_a_total_above_notes_is_left_out(read):
    dataset = read(CLEAN + "Total,-0.25,14,60.5\n,,,\nNotes,,,\nAll values in kN,,,\n")
    assert_is_clean(dataset)
    assert "lines 5 to 8: skipped" in dataset.warnings[0]


def test_subtotals_do_not_pass_in_silence(read):
    dataset = read("g,x,y\nA,1,2\nA,2,5\nTotal,3,7\nB,4,1\nB,7,3\nTotal,11,4\n")
    assert "line 7: 'Total' is read as data" in dataset.warnings[0]


@pytest.mark.parametrize(
    "row", ["Average,,2,3.3", "North,mean,2,3.3", "North total,,6,10", ",Subtotal:,6,10"]
)
def test_a_subtotal_between_blocks_gets_a_warning(read, row):
    north, south = "North,a,1,2\nNorth,b,2,7\nNorth,a,3,1\n", "South,a,4,1\nSouth,b,7,3\n"
    warning = read(f"g,k,x,y\n{north}{row}\n{south}").warnings[0]
    assert "line 5" in warning and "seems to sum up the rows above it" in warning


def test_a_category_called_average_is_no_subtotal(read):
    rows = zip(["Good", "Poor", "Average"] * 3, [9, 1, 3, 8, 2, 7, 7, 3, 1], strict=True)
    assert read("grade,y\n" + "".join(f"{grade},{y}\n" for grade, y in rows)).warnings == ()


@pytest.mark.parametrize(
    "units",
    ["TS,V,degC,degC\n,Min,Avg,Avg", "TS,Volts,Deg C,%\n,Smp,Avg,Max", ",mV,hPa,W/m^2\n,,,Avg", "-,V,K,°C"],
)
@pytest.mark.parametrize("keys", [{}, {"skip_rows": 1}])
def test_a_loggers_names_stand_above_its_rows_of_units(read, units, keys):
    dataset = read(f"TOA5,S,L\nsite,Volt,Air,Water\n{units}\na,12,0.5,3\nb,11,7.5,1\n", **keys)
    assert (dataset.input_names, dataset.target.tolist()) == (("site", "Volt", "Air"), [3, 1])


@pytest.mark.parametrize("between", ["a,y\n", ",\nSouth,\na,y\n", "\nSouth\na,Y\n"])
def test_a_repeated_header_is_named(refusal, between):
    message = refusal(f"North,\na,y\n1,2\n3,5\n{between}4,1\n6,2\n")
    assert f"line {4 + len(between.splitlines())}: repeats the header of line 2" in message


def test_a_header_repeated_in_another_order_is_named(refusal):
    assert "may repeat the header" in refusal("a,y\n1,2\n3,5\ny,a\n4,1\n6,2\n")


@pytest.mark.parametrize(
    "text",
    [
        "a,speed,\n7,4,1\n2,5,5\n3,6,9\n",
        "speed,,y\n4,1,0.5\n5,25,2\n6,9,1\n",
        "a,speed,\n7,4,\n2,5,\n3,6,5\n",
        "speed,y,\n4,1,7\n-5,5,2\n6,9,3\n",
    ],
    ids=["last", "in the middle", "mostly whole", "the rest shifted"],
)
def test_a_number_split_at_its_decimal_comma_is_refused(refusal, text):
    assert "a decimal comma may have split a number in two" in refusal(text)


def test_an_unnamed_index_is_no_split_number(read):
    assert read(",a,y\n0,4,1\n1,5,5\n").target.tolist() == [1, 5]


def test_a_note_is_found_below_a_column_that_starts_with_a_gap(read):
    dataset = read("x,z,y\nNA,1,2\n3,4,5\n6,2,9\nNotes,,\n", missing="impute")
    assert dataset.target.tolist() == [2, 5, 9]


@pytest.mark.parametrize("rows_above", [0, 400])
def test_ditto_marks_between_spaces_join_no_rows(read, rows_above):
    dataset = read("x site y\n" + "7 A 1\n" * rows_above + '1 A 2.5\n2 " 3.5\n3 " 4.5\n4 B 5.5\n')
    assert dataset.target[rows_above:].tolist() == [2.5, 3.5, 4.5, 5.5]


def test_real_statistics_are_left_out_below_such_a_row(read):
    dataset = read("who,x,y\nAl,10,1\nBo,30,9\nSD,20,5\nMean,20,5\nSD,10,4\n")
    assert dataset.target.tolist() == [1, 9, 5]
    assert "lines 5 to 6: skipped" in dataset.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "a b  y\n------\n1    2\n3    4\n",
        "====  ===\na b   y\n====  ===\n1     2\n3     4\n====  ===\n",
        "| a b | y |\n|:----|--:|\n| 1 | 2 |\n| 3 | 4 |\n",
    ],
)
def test_rulers_are_passed_over(read, text):
    dataset = read(text)
    assert (dataset.input_names, dataset.target.tolist(), dataset.warnings) == (("a b",), [2, 4], ())


@pytest.mark.parametrize(("record", "lines"), [("5 8 7\n2 6\n", 2), ("5 8 7\n1 1 3\n2\n", 3)])
def test_wrapped_records_are_named_as_the_cause(refusal, record, lines):
    assert f"wrapped over {lines} lines" in refusal("Pump trials.\n\n" + record * 9)


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", "   "])
@pytest.mark.parametrize("quotes_matter", [False, True])
def test_blocks_of_a_long_file_read_alike_however_they_are_split(
    read, refusal, monkeypatch, separator, quotes_matter
):
    monkeypatch.setattr(grid, "BLOCK_ROWS", 50)
    monkeypatch.setattr(fields, "BLOCK_ROWS", 50)
    values = np.random.default_rng(0).standard_normal(700)
    values[[20, 500]] = np.nan
    sites = ["a", "b"] * 350
    sites[400] = '"b"'
    if quotes_matter:
        sites[349] = sites[450] = '"c d"' if separator.isspace() else '"c\nd"'
    texts = [repr(value).replace(".", "," if separator == ";" else ".") for value in values.tolist()]
    lines = [separator.join(row) for row in zip(sites, texts, map(str, range(700)), strict=True)]
    lines[600] += "\n"
    dataset = read("\n".join(lines), missing="impute")
    np.testing.assert_array_equal(dataset.inputs[:, 1], values)
    assert [dataset.levels[0][int(code)] for code in dataset.inputs[:, 0]] == [
        site.strip('"').replace("\n", " ") for site in sites
    ]
    line = "\n".join(lines[:651]).count("\n") + 1
    assert f"line {line}: 'oops'" in refusal("\n".join(lines).replace(texts[650], "oops"))


@pytest.mark.parametrize("separator", [",", " ", "^", "]", "\\", "§"])
def test_quotes_keep_a_separator_and_an_empty_field(read, separator):
    for site, levels in (("", ("", "b")), (f"a{separator}c", (f"a{separator}c", "b"))):
        rows = [['"site"', "x", "y"], ['"b"', "1", "2"], [f'"{site}"', "3", "4"]]
        dataset = read("\n".join(map(separator.join, rows)), separator=separator, missing="impute")
        assert (dataset.levels, dataset.target.tolist()) == ({0: levels}, [2, 4])


def test_a_later_block_may_be_wider(read, monkeypatch):
    monkeypatch.setattr(fields, "BLOCK_ROWS", 2)
    assert read("x,y\n1,2\n3,5\n4,7,,\n6,1\n").target.tolist() == [2, 5, 7, 1]


def test_empty_rows_do_not_count_towards_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    for name in ("x", '"x, mm"'):
        assert read(f"{name},y\n1,2\n3,5\n" + ",\n" * 20).rows == 2


@pytest.mark.parametrize("line", ["", "# station 12, see the log"])
def test_the_separator_is_found_below_thousands_of_blanks_or_comments(read, line):
    assert read(f"{line}\n" * 5_000 + CLEAN).fingerprint == read(CLEAN).fingerprint


@pytest.mark.parametrize("separator", [",", " "])
@pytest.mark.parametrize("name", ["x", '"x, mm"'])
def test_a_line_of_any_white_space_is_blank(read, separator, name):
    blanks = [*"\t\v\f\x1f\x85\u00a0\u2003\u202f\u3000", f"{separator}\u3000"]
    lines = [f"{name}{separator}y", f"1{separator}2", *blanks, f"3{separator}5"]
    dataset = read("\n".join(lines))
    assert dataset.target.tolist() == [2, 5]
    assert not dataset.warnings
