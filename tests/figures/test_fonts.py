import io

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from PIL import Image

from perceptron_gui.cli.main import main
from perceptron_gui.figures.style import families


@pytest.fixture
def installed(monkeypatch):
    """The machine's font files. matplotlib starts out knowing only its own."""
    paths, manager = [], font_manager.fontManager
    monkeypatch.setattr(manager, "ttflist", [font for font in manager.ttflist if "mpl-data" in font.fname])
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    return paths


def font_with(character, path):
    """Write a font in which the character is a solid triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 900))
    pen.lineTo((1000, 0))
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "one"])
    font.setupCharacterMap({ord(character): "one"})
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "one": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "one": (1000, 0)})
    font.setupHorizontalHeader(ascent=900, descent=-100)
    font.setupNameTable({"familyName": path.stem, "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def test_a_font_installed_after_matplotlib_made_its_list_is_used(installed, tmp_path):
    def drawn():
        assert main(["train", str(tmp_path / "pets.csv"), "--plot", str(tmp_path / "f.png"), "--dpi", "50"]) == 0
        return Image.open(io.BytesIO((tmp_path / "f.png").read_bytes())).tobytes()

    (tmp_path / "pets.csv").write_text("a,b,pet\n3,3,猫\n4,3,猫\n1,1,dog\n", "utf-8")
    boxes = drawn()
    assert families("猫") == ["DejaVu Sans"]
    (tmp_path / "Broken.ttf").write_text("not a font")
    installed += [font_with("猫", tmp_path / "Cats.ttf"), font_with("ก", tmp_path / "Thai.ttf")]
    installed.append(str(tmp_path / "Broken.ttf"))
    assert families("猫 é") == ["DejaVu Sans", "Cats"]
    assert families("猫ก") == ["DejaVu Sans", "Cats", "Thai"]
    assert drawn() != boxes
