"""`python docs/make_report_pictures.py` redraws the README's picture and that of `archive.md`."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

from cogdraw.inputs.load import read_page
from cogdraw.packet.declaration import PACKET

IMAGES = Path(__file__).with_name("images")
_SHOWN = "P02_month12.pdf"
_GROUND, _MARGIN_PX = "#f3f4f6", 14


def _beside_its_sheet(card: Image.Image) -> Image.Image:
    sheet = Image.fromarray(read_page(PACKET.examples / _SHOWN, 1).grey)
    sheet = ImageOps.contain(sheet, (card.height, card.height), Image.Resampling.LANCZOS)
    both = Image.new("RGB", (sheet.width + _MARGIN_PX + card.width, card.height), _GROUND)
    both.paste(sheet)
    both.paste(card, (sheet.width + _MARGIN_PX, 0))
    return ImageOps.expand(both, _MARGIN_PX, _GROUND)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        shutil.copytree(PACKET.examples, Path(folder, "examples", "packet"))
        command = "score packet examples/packet --pattern {participant}_{visit} --scales moca_visuospatial --report ."
        subprocess.run([sys.executable, "-m", "cogdraw", *command.split()], cwd=folder, check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1150, "height": 820})
        page.goto(Path(folder, "index.html").as_uri())
        page.screenshot(path=IMAGES / "report.jpg", quality=85)
        card = page.locator("article", has_text=_SHOWN).screenshot()
        _beside_its_sheet(Image.open(io.BytesIO(card))).save(IMAGES / "scored.jpg", quality=88)


if __name__ == "__main__":
    main()
