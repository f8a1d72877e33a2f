import datetime
import io
import zipfile

import openpyxl
import pytest
import xlwt

ROWS = [["site", "load", "y"], ["b", 1.234, 10], ["a", 0.25, 30.5], ["b", -7, 20]]


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def xls(**sheets):
    book = xlwt.Workbook()
    date_style = xlwt.easyxf(num_format_str="YYYY-MM-DD")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        sheet.visibility = int(name == "hidden")
        for number, row in enumerate(rows):
            for position, cell in enumerate(row):
                sheet.write(
                    number,
                    position,
                    cell,
                    date_style if isinstance(cell, datetime.date) else xlwt.Style.default_style,
                )
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.fixture(params=[xlsx, xls])
def workbook(request):
    return request.param


SAME = {
    "plain": {"data": ROWS},
    "title and margins": {
        "data": [["Rods"], [], *([None, *row] for row in ROWS[:2]), [], *([None, *r] for r in ROWS[2:])]
    },
    "other sheets": {"notes": [["Version", 2]], "empty": [], "data": ROWS, "hidden": ROWS},
    "numbers as text": {"data": [[str(cell) for cell in row] for row in ROWS]},
    "a decimal comma among stored numbers": {"data": [*ROWS[:2], ["a", "0,25", "30,5"], ROWS[3]]},
    "units and a total": {"data": [ROWS[0], [None, "kN", "MPa"], *ROWS[1:], ["Total", None, 60.5]]},
    "a remark in the margin": {"data": [*ROWS[:3], [*ROWS[3], None, "check this"]]},
}


@pytest.mark.parametrize("form", SAME)
def test_forms_of_a_sheet(read, workbook, form):
    dataset = read(workbook(**SAME[form]))
    assert (dataset.input_names, dataset.target.tolist()) == (("site", "load"), [10, 30.5, 20])
    assert dataset.inputs.tolist() == [[1, 1.234], [0, 0.25], [1, -7]]


def test_several_sheets_of_data_need_a_choice(read, refusal, workbook):
    content = workbook(first=ROWS, second=[*ROWS, ["a", 1, 2]])
    assert "`sheet: first` (--read sheet=first)" in refusal(content)
    assert [read(content, sheet=sheet).rows for sheet in ("SECOND", 1)] == [4, 3]
    assert "Did you mean 'second'" in refusal(content, sheet="secnod")


def test_dates_and_booleans_are_not_taken_for_their_stored_numbers(read, workbook):
    rows = [["day", "ok", "y"], [datetime.date(1970, 1, 3), True, 1], [datetime.date(1970, 2, 1), False, 2]]
    assert read(workbook(data=rows)).input_names == ("ok",)
    assert read(workbook(data=rows), numeric="day").inputs.tolist() == [[2, 1], [31, 0]]


def test_a_stray_cell_is_named_with_its_sheet_and_row(refusal, workbook):
    content = workbook(notes=[], data=[[], *ROWS, ["a", "#DIV/0!", 1]])
    assert "sheet 'data', row 6: '#DIV/0!'" in refusal(content)


def test_a_formula_without_a_result_is_no_missing_value(refusal):
    assert "cell B5: the formula has no saved result" in refusal(xlsx(data=[*ROWS, ["a", "=B2*2", 1]]))


def test_faults_on_another_sheet_or_in_a_dropped_column_do_no_harm(read):
    data = [[*row, extra] for row, extra in zip(ROWS, ["ratio", 1, "#DIV/0!", 2], strict=True)]
    dataset = read(xlsx(notes=[["=1+1", "#REF!"]], data=data), drop="ratio")
    assert dataset.target.tolist() == [10, 30.5, 20]


def test_durations_are_days(read):
    rows = [["took", "y"], [datetime.timedelta(hours=30), 1], [datetime.timedelta(hours=6), 2]]
    assert read(xlsx(data=rows)).inputs.tolist() == [[1.25], [0.25]]


def test_a_strict_workbook(read):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(xlsx(data=ROWS))) as usual, zipfile.ZipFile(stream, "w") as strict:
        for name in usual.namelist():
            part = usual.read(name)
            for kind in (b"spreadsheetml", b"officeDocument"):
                part = part.replace(
                    b"schemas.openxmlformats.org/%s/2006" % kind, b"purl.oclc.org/ooxml/" + kind
                )
            strict.writestr(name, part)
    assert read(stream.getvalue()).target.tolist() == [10, 30.5, 20]
