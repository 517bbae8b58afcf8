"""A site's LabelImg boxes, in Pascal VOC or YOLO format, beside its pictures."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Box
from cogdraw.inputs.find import inputs_below
from cogdraw.learning.dataset import Dataset, Item

_SIDES = {
    "circle": 0,
    "triangle": 3,
    "quadrilateral": 4,
    "quadrangle": 4,
    "quad": 4,
    "rectangle": 4,
    "diamond": 4,
    "pentagon": 5,
    "hexagon": 6,
    "heptagon": 7,
    "octagon": 7,
}


@dataclass(frozen=True)
class Marked:
    sides: int
    #: In shares of the picture's width and height.
    box: Box


@dataclass(frozen=True)
class Annotation:
    figures: tuple[Marked, ...]
    #: The boxes that lie where two others meet.
    overlaps: tuple[Marked, ...]

    @property
    def passes(self) -> bool:
        return [m.sides for m in self.figures] == [5, 5] and [m.sides for m in self.overlaps] == [4]


def _voc(path: Path) -> list[tuple[str, Box]]:
    root = ElementTree.fromstring(path.read_bytes())
    width, height = (float(root.findtext(f"size/{side}", "")) for side in ("width", "height"))
    found = []
    for thing in root.iter("object"):
        left, top, right, bottom = (
            float(thing.findtext(f"bndbox/{edge}", "")) for edge in ("xmin", "ymin", "xmax", "ymax")
        )
        found.append(
            (thing.findtext("name", ""), Box(left / width, top / height, right / width, bottom / height))
        )
    return found


def _yolo(path: Path) -> list[tuple[str, Box]]:
    names = [
        line for line in path.with_name("classes.txt").read_text("utf-8-sig").splitlines() if line.strip()
    ]
    found = []
    for line in filter(str.strip, path.read_text("utf-8-sig").splitlines()):
        index, x, y, width, height = map(float, line.split())
        found.append((names[int(index)], Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)))
    return found


def annotation_of(picture: Path) -> Annotation | None:
    path = next(
        (
            p
            for p in (picture.with_suffix(".xml"), picture.with_suffix(".txt"))
            if p.is_file() and p != picture
        ),
        None,
    )
    if path is None:
        return None
    try:
        named = _voc(path) if path.suffix == ".xml" else _yolo(path)
    except (ElementTree.ParseError, ValueError, IndexError, ZeroDivisionError, OSError) as error:
        raise UsageError(
            f"{path} is not a LabelImg file that can be read ({error}). Save it again in LabelImg"
        ) from None
    marked = []
    for name, box in named:
        sides = _SIDES.get(name.strip().casefold().removesuffix("s"))
        if sides is None:
            raise UsageError(f"{path}: a box is called {name!r}. Call it one of: {', '.join(_SIDES)}")
        if not (-0.05 < box.left < box.right < 1.05 and -0.05 < box.top < box.bottom < 1.05):
            raise UsageError(f"{path}: the box of a {name} is empty or off the picture. Draw it again")
        marked.append(Marked(sides, box))

    def lies_in(inner: Marked, outer: Marked) -> bool:
        return (
            inner.box.area < 0.7 * outer.box.area and inner.box.shared_area(outer.box) > 0.75 * inner.box.area
        )

    # A failed copy may have only one of its figures boxed.
    shared = [m for m in marked if any(lies_in(m, a) and lies_in(m, b) for a, b in combinations(marked, 2))]
    shared = shared or [
        m for m in marked if any(lies_in(m, other) and m.box.area < 0.3 * other.box.area for other in marked)
    ]
    return Annotation(tuple(m for m in marked if m not in shared), tuple(shared))


def read_folder(folder: Path) -> Dataset | None:
    """Pictures side by side with their boxes, each labelled by the rule. None if they are sorted into folders."""
    files = [file for file in inputs_below(folder).files if Path(file).parent == folder]
    if not files:
        return None
    annotations = {file: annotation_of(Path(file)) for file in files}
    items = tuple(
        Item(file, 1, int(found.passes)) for file, found in annotations.items() if found is not None
    )
    if not items:
        raise UsageError(
            f"no picture in {folder} has a LabelImg file (.xml or .txt) of the same name beside it"
        )
    unboxed = len(files) - len(items)
    return Dataset(items, notes=(f"Pictures with no boxes, left out: {unboxed}.",) if unboxed else ())
