from datetime import date

import pytest
import xlsxwriter

from cogdraw.core.errors import UsageError
from cogdraw.tables.table import read_table


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (42, "0000", "0042"),
        (123456, "0000", "123456"),
        (42, '"P-"000', "P-042"),
        (42, r"\S0", "S42"),
        (10042, r"00\-0000", "01-0042"),
        (42, "[Blue]#000;[Red]-000", "042"),
        (42, "General", "42"),
        (42, "@", "42"),
        (-7, "000", "-7"),
        (72, '0" years"', "72"),
        (1200, "#,##0.00", "1200"),
        (72.6, "00", "72.6"),
        ("007", "General", "007"),
        (date(2015, 3, 4), "mm/dd/yy", "2015-03-04"),
    ],
)
def test_an_identifier_is_read_as_shown_and_a_quantity_by_its_value(tmp_path, value, number_format, text):
    with xlsxwriter.Workbook(tmp_path / "table.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["file", "value"])
        sheet.write(1, 1, value, book.add_format({"num_format": number_format}))
    assert read_table(tmp_path / "table.xlsx", ["file"]).rows[0].cells["value"] == text


def test_stray_cells_are_passed_over(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "table.xlsx") as book:
        book.add_chartsheet().set_chart(chart := book.add_chart({"type": "line"}))
        chart.add_series({"values": "=Sheet1!A1:A2"})
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["file", "value"])
        sheet.write_row(1, 0, ["a.png", 1, "a note"])
        sheet.write_formula("B3", "=1/0", None, "#DIV/0!")
        sheet.write("XFD1048576", "x")
    (row,) = read_table(tmp_path / "table.xlsx", ["file"]).rows
    assert (row.number, row.cells) == (2, {"file": "a.png", "value": "1"})


@pytest.mark.parametrize(
    ("content", "cause"), [(b"PK\x03\x04cut", "damaged"), (b"\xd0\xcf\x11\xe0", "old xls")]
)
def test_a_workbook_that_cannot_be_read_names_the_cause(tmp_path, content, cause):
    (tmp_path / "table.xlsx").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        read_table(tmp_path / "table.xlsx", ["file"])
