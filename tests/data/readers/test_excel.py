import datetime
import io
import re
import struct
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
    assert read(workbook(data=rows)).dates == {0: True}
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


def zipped(parts):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return stream.getvalue()


def with_results(*results, prefix=False, recalculate=True):
    """A workbook whose last targets are formulas with these stored results."""
    book = zipfile.ZipFile(io.BytesIO(xlsx(data=[*ROWS, *[["a", 1, "=B2*2"]] * len(results)])))
    parts = {name: book.read(name).decode() for name in book.namelist()}
    sheet = parts["xl/worksheets/sheet1.xml"]
    for result in results:
        sheet = re.sub("<v ?/>|<v></v>", f"<v>{result}</v>", sheet, count=1)
    if prefix:
        sheet = re.sub(r"<(/?)(?=\w)", r"<\1x:", sheet).replace("xmlns=", "xmlns:x=")
    parts["xl/worksheets/sheet1.xml"] = sheet
    flag = f'<calcPr fullCalcOnLoad="{recalculate:d}"/>'
    parts["xl/workbook.xml"] = re.sub("<calcPr[^>]*>", flag, parts["xl/workbook.xml"])
    return zipped(parts)


@pytest.mark.parametrize(("result", "prefix"), [(0, False), (0, True), ("", True)])
def test_a_formula_that_a_script_never_worked_out_is_refused(refusal, result, prefix):
    assert "cell C5: the formula has no saved result" in refusal(with_results(result, result, prefix=prefix))


def test_a_result_that_really_is_zero_is_kept(read):
    assert read(with_results(0, 0, recalculate=False)).target[3:].tolist() == [0, 0]
    assert read(with_results(0, 7, prefix=True)).target[3:].tolist() == [0, 7]


def xls_with_error(error, formula=False):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for number, row in enumerate([["x", "y"], [1, 2], [3, 5], [4]]):
        for position, cell in enumerate(row):
            sheet.write(number, position, cell)
    if formula:
        sheet.write(3, 1, xlwt.Formula("1/0"))
    else:
        sheet.row(3).set_cell_error(1, error)
    book.save(stream := io.BytesIO())
    no_result = b"\x03\0\0\0\0\0\xff\xff"
    return stream.getvalue().replace(no_result, bytes([2, 0, error]) + no_result[3:])


def xlsb_with_error(error, formula=False):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def text(word):
        return struct.pack("<I", len(word)) + word.encode("utf-16-le")

    fault = (11, bytes([error]) + bytes(10)) if formula else (3, bytes([error]))
    numbers = [(5, struct.pack("<d", number)) for number in (1, 2, 3, 5, 4)]
    sheet = record(129) + record(148, struct.pack("<4I", 0, 3, 0, 1)) + record(145)
    for index, (kind, value) in enumerate([(6, text("x")), (6, text("y")), *numbers, fault]):
        sheet += b"" if index % 2 else record(0, struct.pack("<I", index // 2) + bytes(13))
        sheet += record(kind, struct.pack("<2I", index % 2, 0) + value)
    entry = record(156, struct.pack("<2I", 0, 1) + text("rId1") + text("data"))
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    return zipped(
        {
            "_rels/.rels": link.format(f"{kinds}/officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": record(131) + record(143) + entry + record(144) + record(157) + record(132),
            "xl/_rels/workbook.bin.rels": link.format(f"{kinds}/worksheet", "worksheets/sheet1.bin"),
            "xl/worksheets/sheet1.bin": sheet + record(146) + record(130),
        }
    )


def ods_with_error(error, formula=False):
    cell = '<table:table-cell {}office:value-type="{}" {}><text:p>{}</text:p></table:table-cell>'.format
    cells = [cell("", "string", "", name) for name in "xy"]
    cells += [cell("", "float", f'office:value="{number}"', number) for number in (1, 2, 3, 5, 4)]
    marks = 'office:string-value="" calcext:value-type="error"'
    cells.append(
        cell('table:formula="of:=1/0" ' * formula, "string", marks, {7: "#DIV/0!", 42: "#N/A"}[error])
    )
    rows = "".join(f"<table:table-row>{cells[at]}{cells[at + 1]}</table:table-row>" for at in (0, 2, 4, 6))
    content = f'<office:document-content><table:table table:name="data">{rows}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"{content}</office:document-content>",
        }
    )


@pytest.mark.parametrize("formula", [False, True])
@pytest.mark.parametrize("with_error", [xls_with_error, xlsb_with_error, ods_with_error])
def test_an_error_is_no_missing_value_in_any_workbook(read, refusal, with_error, formula):
    division_by_zero, not_available = 7, 42
    assert "row 4: '#DIV/0!' in column 'y'" in refusal(with_error(division_by_zero, formula))
    assert read(with_error(not_available, formula)).target.tolist() == [2, 5]
