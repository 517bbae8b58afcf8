"""One black square of known size, stored in each way that a PDF can hold it."""

import io
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from cogdraw.core.errors import InputError
from cogdraw.inputs import load

A4 = 595.44, 841.68
#: At 100 dpi.
SCAN_PX = 827, 1169
SQUARE_PX, SQUARE_MM2, SQUARE_PT2 = 200**2, 50.8**2, 144**2
WHOLE = f"q {A4[0]} 0 0 {A4[1]} 0 0 cm /X0 Do Q"
STROKES = "200 300 144 144 re f"
FORM = f"/Subtype/Form/BBox[0 0 {A4[0]} {A4[1]}]"


def _scan(size=SCAN_PX, paper=250):
    pixels = np.full(size[::-1], paper, np.uint8)
    pixels[400:600, 300:500] = 0
    return pixels


def _stream(keys, data):
    return f"<<{keys}/Length {len(data)}>>stream\n".encode() + data + b"\nendstream"


def _image(pixels, **options):
    Image.fromarray(pixels).save(jpeg := io.BytesIO(), "JPEG", quality=90, **options)
    space = "RGB" if pixels.ndim == 3 else "Gray"
    keys = f"/Width {pixels.shape[1]}/Height {pixels.shape[0]}/ColorSpace/Device{space}/BitsPerComponent 8"
    return _stream(f"/Subtype/Image{keys}/Filter/DCTDecode", jpeg.getvalue())


def _mask(pixels):
    keys = (
        f"/Subtype/Image/Width {pixels.shape[1]}/Height {pixels.shape[0]}/ImageMask true/Filter/FlateDecode"
    )
    return _stream(keys, zlib.compress(np.packbits(pixels > 128, axis=1).tobytes()))


def _form(content):
    return _stream(FORM, content.encode())


def _pdf(content, *objects, keys="", size=A4):
    """The objects are numbered from 5, and named from X0."""
    names = "".join(f"/X{index} {index + 5} 0 R" for index in range(len(objects)))
    page = f"/MediaBox[0 0 {size[0]} {size[1]}]/Contents 4 0 R/Resources<</XObject<<{names}>>>>{keys}"
    bodies = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R{page}>>".encode(),
        _stream("", content.encode()),
        *objects,
    ]
    file, table = b"%PDF-1.6\n", f"xref\n0 {len(bodies) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        table += f"{len(file):010} 00000 n \n"
        file += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    return (
        file
        + f"{table}trailer<</Root 1 0 R/Size {len(bodies) + 1}>>\nstartxref\n{len(file)}\n%%EOF\n".encode()
    )


def _strips(points_per_px):
    width, height = (side * points_per_px for side in SCAN_PX)
    strips, content, top = np.array_split(_scan(), 16), "", height
    for index, strip in enumerate(strips):
        top -= len(strip) * points_per_px
        content += f"q {width:.2f} 0 0 {len(strip) * points_per_px:.2f} 0 {top:.2f} cm /X{index} Do Q "
    return _pdf(content, *map(_image, strips), size=(width, height))


def _annotated(kind, share=1, appearance=STROKES, *objects):
    box = f"[0 0 {A4[0] * share} {A4[1] * share}]"
    form = _stream(f"{FORM}/Resources<</XObject<</X1 6 0 R>>>>", appearance.encode())
    return _pdf(
        "", form, *objects, keys=f"/Annots[<</Type/Annot/Subtype/{kind}/F 4/Rect{box}/AP<</N 5 0 R>>>>]"
    )


def _on_desk():
    pixels = np.full(SCAN_PX[::-1], 150, np.uint8)
    pixels[200:-200, 150:-150] = _scan(paper=225)[200:-200, 150:-150]
    return pixels


def _camera():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLength] = 4.2
    return exif


_SCAN = _image(_scan())
_BACKGROUND = _image(np.full((585, 414), 245, np.uint8))
_HALF = A4[0] / 2, A4[1] / 2
_SECOND = WHOLE.replace("X0", "X1")
#: The file, and the square's area in its pixels and in square millimetres.
_CASES = {
    "plain": (_pdf(WHOLE, _SCAN), SQUARE_PX, SQUARE_MM2),
    "padded": (_pdf(WHOLE, _SCAN) + bytes(70_000), SQUARE_PX, SQUARE_MM2),
    "rotated": (_pdf(WHOLE, _SCAN, keys="/Rotate 90"), SQUARE_PX, SQUARE_MM2),
    "placed sideways": (
        _pdf(f"0 {A4[0]} -{A4[1]} 0 {A4[1]} 0 cm /X0 Do", _SCAN, size=A4[::-1]),
        SQUARE_PX,
        SQUARE_MM2,
    ),
    "cropped": (_pdf(WHOLE, _SCAN, keys="/CropBox[50 150 550 750]"), SQUARE_PX, SQUARE_MM2),
    "in a form": (_pdf("/X1 Do", _SCAN, _form(WHOLE)), SQUARE_PX, SQUARE_MM2),
    "shrunk in a form": (_pdf(".9 0 0 .9 30 40 cm /X1 Do", _SCAN, _form(WHOLE)), SQUARE_PX, None),
    "shrunk to a scanner's dpi in two forms": (
        _pdf(".8 0 0 .8 0 0 cm /X2 Do", _SCAN, _form(WHOLE), _form(".625 0 0 .625 0 0 cm /X1 Do")),
        SQUARE_PX,
        None,
    ),
    "strips": (_strips(0.72), SQUARE_PX, SQUARE_MM2),
    "strips on a large page": (_strips(0.75), SQUARE_PX, None),
    "layers": (_pdf(f"{WHOLE} {_SECOND}", _BACKGROUND, _mask(_scan())), SQUARE_PX, SQUARE_MM2),
    "one picture on another": (_pdf(f"{WHOLE} {_SECOND}", _BACKGROUND, _SCAN), None, None),
    "with a logo": (_pdf(f"{WHOLE} 40 0 0 40 9 9 cm /X1 Do", _SCAN, _BACKGROUND), SQUARE_PX, SQUARE_MM2),
    "pasted small": (_pdf("149 0 0 210 90 90 cm /X0 Do", _SCAN), SQUARE_PX, None),
    "photo with margins": (
        _pdf(f"{A4[0]} 0 0 777.6 0 30 cm /X0 Do", _image(_scan((827, 1080)))),
        SQUARE_PX,
        None,
    ),
    "photo of a desk": (_pdf(WHOLE, _image(_on_desk())), SQUARE_PX, None),
    "photo with its metadata": (_pdf(WHOLE, _image(_scan(), exif=_camera())), SQUARE_PX, None),
    "scan in larger units": (
        _pdf(f".5 0 0 .5 0 0 cm {WHOLE}", _SCAN, keys="/UserUnit 2", size=_HALF),
        SQUARE_PX,
        SQUARE_MM2,
    ),
    "strokes": (_pdf(STROKES), SQUARE_PT2, SQUARE_MM2),
    "strokes in larger units": (
        _pdf("90 90 72 72 re f", keys="/UserUnit 2.0", size=_HALF),
        SQUARE_PT2,
        SQUARE_MM2,
    ),
    "units by reference": (
        _pdf("90 90 72 72 re f", b"2", keys="/UserUnit 5 0 R", size=_HALF),
        SQUARE_PT2,
        SQUARE_MM2,
    ),
    "strokes cropped": (_pdf(STROKES, keys="/CropBox[100 200 500 600]"), SQUARE_PT2, SQUARE_MM2),
    "strokes on a canvas": (_pdf(STROKES, size=(1024, 768)), SQUARE_PT2, None),
    "strokes shrunk": (_pdf(".7 0 0 .7 0 0 cm /X0 Do", _form(STROKES)), None, None),
    "ink annotation": (_annotated("Ink"), SQUARE_PT2, SQUARE_MM2),
    "signature field": (_annotated("Widget/FT/Sig/T(a)"), None, SQUARE_MM2),
    "fitted to a field": (_annotated("Widget/FT/Sig/T(a)", 0.5), None, None),
    "picture in a stamp": (_annotated("Stamp", 0.6, _SECOND, _SCAN), SQUARE_PX, None),
}


def _read(tmp_path, content):
    (tmp_path / "page.pdf").write_bytes(content)
    return load.read_page(tmp_path / "page.pdf", 1)


@pytest.mark.parametrize("name", _CASES)
def test_an_area_is_right_or_empty(tmp_path, name):
    content, pixels, mm2 = _CASES[name]
    page = _read(tmp_path, content)
    area = np.count_nonzero(page.grey < 128)
    assert area > 1000
    assert (page.file_px_per_px and area * page.file_px_per_px) == (
        pixels and pytest.approx(pixels, rel=0.03)
    )
    assert (page.mm_per_px and area * page.mm_per_px**2) == (mm2 and pytest.approx(mm2, rel=0.03))
    assert page.photo == (name == "photo with its metadata")
    assert page.colour is None


@pytest.mark.parametrize(
    "content",
    [_pdf(WHOLE, _SCAN)[:5000] + bytes(70_000), _pdf(STROKES) + b"9 0 obj\n<</Type/Annot/Subtype/Ink"],
    ids=["filled with zeros", "in a later edit"],
)
def test_a_cut_file_is_refused(tmp_path, content):
    with pytest.raises(InputError, match="truncated"):
        _read(tmp_path, content)


@pytest.mark.parametrize("keys", ["", "/Rotate 90/CropBox[50 150 550 750]"])
def test_an_empty_field_changes_nothing_on_a_scan(tmp_path, keys):
    field = "/Annots[<</Type/Annot/Subtype/Widget/FT/Tx/T(a)/F 4/Rect[60 160 300 190]/AP<</N 6 0 R>>>>]"
    plain, with_field = (
        _read(tmp_path, _pdf(WHOLE, _SCAN, _form(""), keys=keys + more)) for more in ("", field)
    )
    assert np.array_equal(plain.grey, with_field.grey)
    assert (with_field.file_px_per_px, with_field.mm_per_px) == (plain.file_px_per_px, plain.mm_per_px)


def test_colour_is_kept_from_a_scan_and_from_strokes_on_a_grey_one(tmp_path):
    ticked = np.dstack([_scan()] * 3)
    assert _read(tmp_path, _pdf(WHOLE, _image(ticked))).colour is None
    ticked[:60, :60] = 255, 0, 0
    for content in (_pdf(WHOLE, _image(ticked)), _pdf(f"{WHOLE} 1 0 0 rg 0 800 42 42 re f", _SCAN)):
        page = _read(tmp_path, content)
        assert page.colour.shape == (*page.grey.shape, 3)
        assert page.colour[20, 20].tolist() == pytest.approx([255, 0, 0], abs=4)
