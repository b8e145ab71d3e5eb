"""Finds fonts for names that matplotlib's own font cannot write, such as Chinese ones."""

from contextlib import suppress
from pathlib import Path

from matplotlib import font_manager

_USUAL = "DejaVu Sans"
# Tried first. Before matplotlib 3.11, the file with all of Noto's CJK fonts is known by its first, the Japanese one.
_PREFERRED = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "Noto Sans CJK JP")


def families(text: str) -> list[str]:
    """The usual font, and then as many of the installed ones as it takes to write `text`."""
    found = [_USUAL]
    missing = _missing(_USUAL, {each for each in text if each.isprintable() and not each.isascii()})
    for name in _installed() if missing else ():
        if (left := _missing(name, missing)) != missing:
            found.append(name)
            missing = left
        if not missing:
            break
    return found


def _installed() -> list[str]:
    """The families with a plain upright face, best first. matplotlib lists fonts once, so newer ones are added."""
    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError, ValueError):  # a damaged font, or one of bitmaps
            manager.addfont(path)
    manager.ttflist = [font for font in manager.ttflist if Path(font.fname).exists()]
    names = {font.name for font in manager.ttflist if font.style == "normal" and font.weight in (400, "normal")}
    names = {name for name in names if "lastresort" not in name.lower().replace(" ", "")}  # it has only boxes
    others = sorted(names - set(_PREFERRED), key=lambda name: ("Sans" not in name, name))
    return [*(name for name in _PREFERRED if name in names), *others]


def _missing(family: str, characters: set[str]) -> set[str]:
    try:
        path = font_manager.findfont(font_manager.FontProperties(family=[family]), fallback_to_default=False)
        font = font_manager.get_font(path)
    except (OSError, RuntimeError, ValueError):
        return characters
    return {each for each in characters if not font.get_char_index(ord(each))}
