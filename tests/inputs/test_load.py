import sys

import numpy as np
import pytest
from PIL import ExifTags, Image

import cogdraw
from cogdraw.inputs import load
from cogdraw.page.formats import raster
from tests.drawings import clock, png_claiming, save


def _results(path):
    return list(cogdraw.score_files("clock", path))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "PDF", "HEIF"])
def test_a_file_is_known_by_its_content(tmp_path, kind):
    raster._enable_heic()
    path = save(clock(), tmp_path / "scan.dat", format=kind)
    assert load.kind_of(path) == kind
    assert [result.shulman for result in _results(tmp_path)] == [5]


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
def test_each_page_gets_a_row(tmp_path, kind):
    rest = [Image.fromarray(clock(hands=())), Image.new("L", (300, 300), 255)]
    path = save(clock(), tmp_path / "pages", format=kind, save_all=True, append_images=rest)
    assert [(r.page, r.shulman) for r in _results(path)] == [(1, 5), (2, 3), (3, None)]
    assert cogdraw.score("clock", path, page=2).shulman == 3
    with pytest.raises(cogdraw.UsageError, match="3 pages"):
        cogdraw.score("clock", path)


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG", "WEBP"])
@pytest.mark.parametrize(
    ("orientation", "stored"), [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (5, "TRANSPOSE"), (6, "ROTATE_90")]
)
def test_exif_orientation_is_applied_once(tmp_path, kind, orientation, stored):
    upright, exif = clock()[:, 30:-30], Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(upright).transpose(Image.Transpose[stored]).save(tmp_path / "turned", kind, exif=exif)
    grey = load.read_page(tmp_path / "turned", 1).grey
    assert np.abs(grey.astype(int) - upright).mean() < 2


@pytest.mark.parametrize(("orientation", "shape"), [(1, (204, 408)), (6, (408, 204))])
def test_a_fax_gets_square_pixels(tmp_path, orientation, shape):
    Image.new("1", (408, 98), 1).save(tmp_path / "fax.tif", dpi=(204, 98), tiffinfo={274: orientation})
    assert load.read_page(tmp_path / "fax.tif", 1).grey.shape == shape


def test_white_strokes_on_a_clear_canvas_are_seen():
    canvas = np.full((600, 600, 4), 255, np.uint8)
    canvas[..., 3] = 255 - clock()
    assert cogdraw.score("clock", canvas).shulman == 5


@pytest.mark.parametrize(
    "convert",
    [lambda a: a / 255, lambda a: a.astype(np.uint16) * 16, lambda a: a > 128, lambda a: a.astype(int)],
)
def test_arrays_of_any_range_are_read(convert):
    assert cogdraw.score("clock", convert(clock())).shulman == 5


def test_an_array_that_is_no_picture_is_refused():
    with pytest.raises(cogdraw.InputError, match=r"shaped \(3, 40, 40\)"):
        cogdraw.score("clock", np.zeros((3, 40, 40)))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "BMP", "TIFF", "PDF"])
@pytest.mark.parametrize("kept", [0.02, 0.5, 0.9])
def test_a_truncated_file_is_never_scored(tmp_path, kind, kept):
    path = save(clock(), tmp_path / "truncated", format=kind)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    (result,) = _results(path)
    assert result.status == "error"
    assert "truncated" in result.message
    assert result.shulman is None


@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_a_truncated_tiff_keeps_its_whole_pages_and_names_the_loss(tmp_path, compression):
    rest = [Image.fromarray(clock(1)), Image.fromarray(clock(2))]
    path = save(
        clock(), tmp_path / "truncated.tif", save_all=True, append_images=rest, compression=compression
    )
    path.write_bytes(path.read_bytes()[: int(0.5 * path.stat().st_size)])
    first, *lost = _results(path)
    assert first.shulman == 5
    assert {result.status for result in lost} == {"error"}


_ENCRYPTED = b"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj
4 0 obj<</Filter/Standard/V 1/R 2/P -4/O(aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa)/U(bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb)>>endobj
trailer<</Root 1 0 R/Encrypt 4 0 R/ID[(a)(a)]>>
%%EOF"""


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"BMI,age\n22,80\n", "not a PNG"),
        (png_claiming(12_000), "12000 x 12000"),
        (png_claiming(90_000), "too large"),
        (_ENCRYPTED, "encrypted"),
    ],
    ids=["empty", "text", "oversized", "vast", "encrypted"],
)
def test_a_bad_file_names_its_cause_and_the_batch_goes_on(clock_file, content, cause):
    clock_file.with_name("bad.png").write_bytes(content)
    bad, good = _results(clock_file.parent)
    assert (bad.status, good.status) == ("error", "ok")
    assert cause in bad.message


def test_heic_without_the_extra_says_how_to_get_it(tmp_path, monkeypatch):
    (tmp_path / "photo.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(40))
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    raster._enable_heic.cache_clear()
    assert "[heic]" in _results(tmp_path)[0].message


def test_every_format_sample_gives_a_row(data):
    results = _results(data / "image-formats")
    assert len({result.file for result in results if result.status == "review"}) == 208
    assert {result.status for result in results} == {"review", "absent"}


@pytest.mark.parametrize("big", [False, True])
@pytest.mark.parametrize(
    ("mode", "compression"), [("L", "raw"), ("L", "tiff_lzw"), ("1", "group4"), ("I;16B", "raw")]
)
def test_any_page_of_a_tiff_is_read_by_itself(tmp_path, mode, compression, big):
    def write(widths):
        first, *rest = (Image.new(mode, (width, 8), "white") for width in widths)
        options = {"compression": compression, "big_tiff": big and mode != "I;16B" and compression == "raw"}
        first.save(tmp_path / "pages.tif", save_all=True, append_images=rest, **options)

    for widths in ([9, 20, 31, 42], [50, 40, 30]):  # The second takes the place of the first.
        write(widths)
        assert load.count_pages(tmp_path / "pages.tif") == len(widths)
        pages = [load.read_page(tmp_path / "pages.tif", number).grey for number in (3, 1, 2)]
        assert [(page.shape[1], page.min()) for page in pages] == [(widths[n], 255) for n in (2, 0, 1)]


def test_a_long_pdf_that_is_replaced_is_read_anew(tmp_path):
    for level in (40, 200):
        first, *rest = (Image.new("L", (8 + number, 8), level) for number in range(210))
        first.save(tmp_path / "long.pdf", save_all=True, append_images=rest, resolution=300)
        for number in (150, 151, 3, 210, 152):
            grey = load.read_page(tmp_path / "long.pdf", number).grey
            assert (grey.shape[1], grey[4, 4]) == pytest.approx((7 + number, level), abs=1)
