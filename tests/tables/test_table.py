import csv
import tempfile
from datetime import date
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from cogdraw.tables import cells
from cogdraw.tables.table import read_table


def _saved(rows, delimiter=",", encoding="utf-8", ending="\r\n"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        with path.open("w", newline="", encoding=encoding) as file:
            csv.writer(file, delimiter=delimiter, lineterminator=ending).writerows([("file", "value"), *rows])
        return read_table(path, ["file"])


_TEXT = st.text('ab07 ,;|"\té', max_size=12).map(lambda text: f"a{text}b")


@given(
    st.lists(st.tuples(_TEXT, _TEXT), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_a_table_comes_back_as_it_was_saved(rows, delimiter, encoding, ending):
    assert [tuple(row.cells.values()) for row in _saved(rows, delimiter, encoding, ending).rows] == rows


@given(st.lists(st.integers(-99_999, 99_999), min_size=1, max_size=8), st.sampled_from(".,"))
def test_numbers_with_either_decimal_sign(hundredths, sign):
    table = _saved([("a", f"{number / 100:.2f}".replace(".", sign)) for number in hundredths])
    assert cells.numbers(table, "value") == [number / 100 for number in hundredths]


@given(
    st.lists(st.dates(date(1970, 1, 1), date(2060, 1, 1)), max_size=8),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%Y", "%d-%b-%y", "%B %d, %Y", "%Y%m%d"]),
)
def test_one_plain_date_settles_its_column(days, form):
    days = [*days, date(2015, 3, 25)]
    assert cells.dates(_saved([("a", day.strftime(form)) for day in days]), "value", None) == days
