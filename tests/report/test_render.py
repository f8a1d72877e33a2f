import csv
import io
import re

import pandas as pd
import pytest

from elmbench.report.tables import escape
from elmbench.report.tables.render import render
from elmbench.report.tables.table import Entry, Table, wrapped
from tests.report.made_up import FORMULA, MARKUP


def labelled(label):
    return Table(
        label, [label, "n"], [[Entry(label), Entry("1.0", bold=True)]], spans=[("s", 1)], notes=[label]
    )


def test_latex_keeps_markup_as_text():
    assert escape.latex(MARKUP) == (
        r"\textless{}b\textgreater{}a\_b\textless{}/b\textgreater{} \& 5\% \textbar{} \$x\$"
    )
    assert escape.latex("\\input{x}\n模--") == r"\textbackslash{}input\{x\} {[}U+6A21{]}-{}-"
    source = render([labelled(MARKUP)], "latex")
    assert not re.search(r"(?<!\\)[%$_]|[<>|]", source)
    assert [line.count(" & ") for line in source.splitlines() if line.endswith(r"\\")] == [1, 1, 1]


def test_markdown_keeps_markup_as_text():
    text = render([labelled(MARKUP)], "markdown")
    assert text.count(r"&lt;b&gt;a_b&lt;/b&gt; &amp; 5% \| \$x\$") == 4
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in text.splitlines() if line.startswith("|")} == {3}


@pytest.mark.parametrize(
    ("note", "expected"), [("- x", r"\- x"), ("1. x", r"1\. x"), ("# x", r"\# x"), ("1.5 x", "1.5 x")]
)
def test_a_markdown_note_starts_no_list_or_heading(note, expected):
    assert render([labelled(note)], "markdown").splitlines()[-1] == expected


def test_text_shows_a_label_as_it_is_but_for_control_codes():
    assert render([labelled(MARKUP)], "text").count(MARKUP) == 4
    assert "\x1b" not in render([labelled("a\x1b[2Jb")], "text")


@pytest.mark.parametrize("label", [FORMULA, "+A1", "-1+1", "@SUM(A1)", " =1", "\t=1"])
def test_a_spreadsheet_runs_no_label(label):
    text = escape.csv_text(pd.DataFrame({label: [label], "n": [-0.1]}))
    assert list(csv.reader(io.StringIO(text))) == [[f"'{label}", "n"], [f"'{label}", "-0.1"]]


def test_wrapping_keeps_numbers_on_the_first_line_and_moves_the_rules():
    rows = [[Entry("one two"), Entry("1")], [Entry("three"), Entry("2")]]
    table = wrapped(Table("", ["a", "b"], rows, breaks={1}), 5)
    assert [[entry.text for entry in row] for row in table.rows] == [
        ["one", "1"],
        ["two", ""],
        ["three", "2"],
    ]
    assert table.breaks == {2}


def test_a_large_latex_table_is_divided_and_loses_no_value():
    values = [[f"{row}.{column:04}" for column in range(24)] for row in range(400)]
    rows = [list(map(Entry, ["label", *row])) for row in values]
    spans = [(f"span {number}", 3) for number in range(8)]
    source = render([Table("Title", ["Name", *"abc" * 8], rows, spans=spans, notes=["Note"])], "latex")
    assert sorted(re.findall(r"\d+\.\d{4}", source)) == sorted(value for row in values for value in row)
    assert max(map(len, re.findall(r"begin\{tabular\}\{(\w+)\}", source))) < 12
    assert set(re.findall(r"multicolumn\{(\d+)\}", source)) == {"3"}
    assert (source.count("Title"), source.count("Note"), r"\clearpage" in source) == (1, 1, True)


def test_long_notes_move_the_last_rows_of_a_full_page_to_another():
    rows = [[Entry("a"), Entry("1")]] * 42
    short, long = (Table("t", ["x", "y"], rows, notes=["a note"] * lines) for lines in (2, 12))
    assert [render([table], "latex").count(r"\begin{table}") for table in (short, long)] == [1, 2]


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("İzmir", r"\.{I}zmir"),
        ("I\N{COMBINING DOT ABOVE}zmir", r"\.{I}zmir"),
        ("Λ-ELM", r"$\Lambda$-ELM"),
        ("£ €", r"\pounds{} €"),
        ("Iași Rīga Işık", "Iași Rīga Işık"),
        ("Śląsk", r"Śl{\fontencoding{T1}\selectfont ą}sk"),
        ("Mỹ Việt", r"M\~{y} Vi\d{\^{e}}t"),
        ("ά", r"$\acute{\alpha}$"),
        ("ℓ₂\N{NO-BREAK SPACE}ﬁt⁴", r"$\ell$\textsubscript{2} fit\textsuperscript{4}"),
        ("＼input％---", r"\textbackslash{}input\%-{}-{}-"),
    ],
)
def test_latex_sets_letters_and_signs_that_need_no_package(text, source):
    assert escape.latex(text) == source


def test_latex_has_every_greek_letter():
    letters = "".join(chr(code) for code in range(ord("Α"), ord("ώ") + 1) if chr(code).isalpha())
    assert "U+" not in escape.latex(letters)
