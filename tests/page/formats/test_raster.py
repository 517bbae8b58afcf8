import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, TiffImagePlugin

from cogdraw.inputs import load
from cogdraw.page.formats import raster

A4_AT_150_DPI = 1240, 1754
RED, HIGHLIGHTER = (200, 40, 40), (250, 245, 170)


def _read(tmp_path, image, kind="JPEG", **options):
    image.save(tmp_path / "page", kind, **options)
    return load.read_page(tmp_path / "page", 1)


def _sheet(size=A4_AT_150_DPI, paper=(250, 250, 250), mark=None):
    image = Image.new("RGB", size, paper)
    ImageDraw.Draw(image).ellipse((200, 200, 600, 600), outline="black", width=4)
    if mark:
        ImageDraw.Draw(image).line((90, 100, 170, 100), mark, width=9)
    return image


def _on_desk(size):
    image = Image.new("RGB", size, (110, 110, 110))
    image.paste(_sheet((size[0] * 3 // 4, size[1] * 3 // 4)), (100, 100))
    return image


def _shaded(size):
    light = np.linspace(0.8, 1, size[0])[:, None]
    return Image.fromarray((np.asarray(_sheet(size)) * light).astype(np.uint8))


def _with_black_margin():
    image = _sheet((1275, 1754))
    image.paste("black", (0, 1650, 1275, 1754))
    return image


@pytest.mark.parametrize(
    ("make", "trusted"),
    [
        pytest.param(_sheet, True, id="a sheet"),
        pytest.param(lambda: _sheet(paper=(200, 190, 150)), True, id="a tinted sheet"),
        pytest.param(_with_black_margin, True, id="Letter on a longer glass"),
        pytest.param(lambda: _sheet((900, 750)), True, id="a crop"),
        pytest.param(lambda: _on_desk(A4_AT_150_DPI), False, id="a desk the size of a sheet"),
        pytest.param(lambda: _on_desk((1000, 1200)), False, id="a desk"),
        pytest.param(lambda: _shaded((900, 750)), False, id="uneven light"),
        pytest.param(lambda: _sheet((900, 750), (190, 190, 190)), False, id="grey paper"),
        pytest.param(lambda: _sheet((1200, 1600)), False, id="a sensor's shape"),
        pytest.param(lambda: _sheet((707, 1000)), False, id="a resized sheet"),
        pytest.param(lambda: _sheet((3000, 700)), False, id="longer than a scanner"),
    ],
)
def test_a_dpi_is_believed_only_of_a_scan(tmp_path, make, trusted):
    image = make()
    page = _read(tmp_path, image, dpi=(150, 150))
    width_mm = page.mm_per_px and page.mm_per_px * page.grey.shape[1]
    assert width_mm == (pytest.approx(image.width * 25.4 / 150, rel=0.002) if trusted else None)


@pytest.mark.parametrize(("orientation", "shape"), [(1, (297, 215)), (6, (215, 297))])
def test_a_fax_has_its_papers_size(tmp_path, orientation, shape):
    page = _read(
        tmp_path, Image.new("L", (1728, 1146), 210), "TIFF", dpi=(204, 98), tiffinfo={274: orientation}
    )
    assert [side * page.mm_per_px for side in page.grey.shape] == pytest.approx(shape, abs=1)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_camera_is_known_by_its_lens_and_not_by_its_make(tmp_path, kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Make] = "Canon"
    assert not _read(tmp_path, _sheet((700, 650)), kind, exif=exif).photo
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.ExposureTime] = 0.01
    page = _read(tmp_path, _sheet((700, 650)), kind, exif=exif, dpi=(300, 300))
    assert (page.photo, page.mm_per_px) == (True, None)


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("JPEG", "RGB", {"quality": 95}),
        ("JPEG", "RGB", {"keep_rgb": True}),
        ("JPEG", "CMYK", {}),
        ("TIFF", "RGB", {}),
        ("TIFF", "RGBA", {}),
        ("PNG", "P", {}),
    ],
)
@pytest.mark.parametrize("mark", [RED, HIGHLIGHTER])
def test_a_small_mark_keeps_its_colour_and_its_place(tmp_path, kind, mode, options, mark):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    stored = _sheet((1760, 700), mark=mark).transpose(Image.Transpose.ROTATE_90)
    page = _read(tmp_path, stored.convert(mode, palette=Image.Palette.ADAPTIVE), kind, exif=exif, **options)
    assert (page.colour.shape, page.colour.dtype) == ((*page.grey.shape, 3), np.uint8)
    assert page.colour[91, 118].tolist() == pytest.approx(mark, abs=12)


@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_black_ink_on_tinted_paper_has_no_colour(tmp_path, mode):
    assert _read(tmp_path, _sheet(paper=(250, 245, 232)).convert(mode)).colour is None


def test_the_hidden_colour_of_a_clear_canvas_is_not_shown():
    canvas = np.full((200, 200, 4), (0, 255, 0, 0), np.uint8)
    canvas[50:60] = *RED, 255
    colour = raster.page_of_array(canvas).colour
    assert (tuple(colour[0, 0]), tuple(colour[55, 0])) == ((255, 255, 255), RED)


def test_a_jpegs_grey_is_the_one_that_it_stores(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (90, 120, 3), np.uint8)
    page = _read(tmp_path, Image.fromarray(noise))
    with Image.open(tmp_path / "page") as image:
        image.draft("L", None)
        assert np.array_equal(page.grey, image)


@pytest.mark.parametrize(
    ("tags", "widths"),
    [
        ([{}, {254: 1}], [10]),
        ([{254: 1}, {254: 0}], [11]),
        ([{254: 2}, {254: 3}, {254: 2}, {255: 2}, {254: 4}], [10, 12]),
        ([{254: 1}, {254: 1}], [10, 11]),
    ],
    ids=["after", "before", "between pages", "nothing else"],
)
def test_a_tiffs_thumbnail_is_not_a_page(tmp_path, tags, widths):
    path = tmp_path / "pages.tif"
    with TiffImagePlugin.AppendingTiffWriter(path, new=True) as file:
        for width, info in enumerate(tags, 10):
            Image.new("L", (width, 8)).save(file, "TIFF", tiffinfo=info)
            file.newFrame()
    numbers = range(1, load.count_pages(path) + 1)
    assert [load.read_page(path, number).grey.shape[1] for number in numbers] == widths


@pytest.mark.parametrize(("dtype", "black"), [("<u2", 65535), (">u2", 65535), ("<u2", 4095), ("<f4", 1)])
def test_a_deep_tiff_whose_zero_is_white_is_read_as_a_positive(tmp_path, dtype, black):
    darkness = np.full((40, 40), 0.02)
    darkness[10:14] = 0.8
    path = tmp_path / "deep.tif"
    Image.fromarray((darkness * black).astype(dtype)).save(path, tiffinfo={262: 0})
    grey = load.read_page(path, 1).grey
    assert [grey[0, 0], grey[12, 0]] == pytest.approx([255, 52], abs=1)
