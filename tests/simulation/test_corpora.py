import numpy as np
import pytest

from cogdraw.simulation.corpora import samples

SEVEN = '.SEGMENT CHARACTER 0 ? "7"\n.PEN_DOWN\n0 0\n60 0\n20 90\n.PEN_UP\n'


def test_some_writers_are_held_out(tmp_path):
    (tmp_path / "UJIpenchars-w01.txt").write_text(SEVEN)
    (tmp_path / "UJIpenchars-w11.txt").write_text(SEVEN.replace('"7"', '"1"'))
    ((trained, (stroke,)),), ((held_out, _),) = (samples(tmp_path, held) for held in (False, True))
    assert (trained, held_out) == ("7", "1")
    assert (stroke[0], stroke[-1]) == (0, 20 + 90j)


def test_a_scanned_digit_becomes_its_middle_line(tmp_path):
    y, x = np.indices((32, 32))
    ring = np.abs(np.hypot(x - 16, y - 16) - 10) < 3
    rows = ["".join(map(str, row)) for row in ring.astype(int)]
    (tmp_path / "optdigits-orig.tra").write_text("\n".join(["entwidth = 32", *rows, " 0"]))
    ((digit, strokes),) = samples(tmp_path, False)
    assert digit == "0"
    assert np.abs(np.concatenate(strokes) - 17 - 17j) == pytest.approx(10, abs=1.5)
