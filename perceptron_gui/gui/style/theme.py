"""Colours, fonts and the style sheet, for widgets and plots alike."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QColor, QFont, QFontInfo, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from perceptron_gui.views import styles

# The colours that widgets share with the plots.
INK, MUTED, FAINT, PAPER = styles.INK, styles.MUTED, styles.FAINT, styles.PAPER
ACCENT, ACCENT_PALE = styles.ACCENT, styles.ACCENT_PALE
WRONG, GOOD, WARNING, TEST, PROOF = styles.WRONG, styles.GOOD, styles.WARNING, styles.TEST, styles.PROOF
# The colours of widgets alone: backgrounds and borders.
GROUND, LINE, GRID = "#f3f4f8", "#d5d9e2", "#e6e8ef"
ACCENT_GROUND, TARGET_GROUND, GOOD_GROUND, WRONG_GROUND = "#edeafd", "#fdf1dc", "#dff3e7", "#fbe3e5"
# Code always names a colour by its value in the light theme. This maps those values to the dark theme's.
_DARK = styles.DARK | {GROUND: "#161820", LINE: "#434859", GRID: "#303442", ACCENT_GROUND: "#33305a"}
_DARK |= {TARGET_GROUND: "#4a3b1f", GOOD_GROUND: "#1f4532", WRONG_GROUND: "#552a30"}


class Look(NamedTuple):
    dark: bool = False
    zoom: float = 1.0  # of text, lines and markers
    least: int = 0  # pixels of the smallest text


_USUAL_TEXT = 13  # pixels
look = Look()
system_zoom = 1.0


def shade(ink: str) -> str:
    """The current theme's version of a colour, which is given by its light-theme value."""
    return _DARK.get(ink, ink) if look.dark else ink


def colour(ink: str, alpha: int = 255) -> QColor:
    found = QColor(shade(ink))
    found.setAlpha(alpha)
    return found


def tint(ink: str) -> QColor:
    """A pale mix of a colour with the background. It is opaque, because that is faster to fill than transparency."""
    return on_paper(ink, 0.11 if look.dark else 0.095)


def on_paper(ink: str, share: float) -> QColor:
    """The opaque colour that this share of the ink makes on the background."""
    pairs = zip(bytes.fromhex(shade(PAPER)[1:]), bytes.fromhex(shade(ink)[1:]), strict=True)
    red, green, blue = (round(under + share * (over - under)) for under, over in pairs)
    return QColor(red, green, blue)


def font(pixels: int) -> QFont:
    found = QApplication.font()
    found.setPixelSize(max(look.least, round(pixels * look.zoom)))
    return found


def icon_path(name: str) -> str:
    return Path(str(resources.files("perceptron_gui_resources") / "icons" / f"{name}.svg")).as_posix()


def icon(name: str) -> QIcon:
    return QIcon(icon_path(name)) if name else QIcon()


def install(app: QApplication) -> None:
    global system_zoom
    system_zoom = min(max(QFontInfo(app.font()).pixelSize() / _USUAL_TEXT, 1.0), 2.0)
    app.setStyle("Fusion")
    app.setWindowIcon(icon("app"))
    _apply(app)


def change(new: Look) -> None:
    """Switch to another look. The palette is set directly, because Qt's colour scheme does nothing on bare X11."""
    global look
    app = QApplication.instance()
    if new != look and isinstance(app, QApplication):
        look = new
        _apply(app)


@contextmanager
def styled_afterwards(app: QApplication) -> Iterator[None]:
    """For building the window. Under a style sheet, Qt styles a widget again each time that it gets a new ancestor."""
    app.setStyleSheet("")
    yield
    _apply(app)


def _apply(app: QApplication) -> None:
    app.setFont(font(_USUAL_TEXT))
    palette, role = QPalette(colour(PAPER), colour(GROUND)), QPalette.ColorRole
    for roles, ink in (
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText, role.ToolTipText), INK),
        ((role.Base, role.ToolTipBase), PAPER),
        ((role.Highlight,), ACCENT_PALE),
        ((role.Accent, role.Link), ACCENT),
        ((role.PlaceholderText,), MUTED),
    ):
        for each in roles:
            palette.setColor(each, colour(ink))
            if ink == INK:
                palette.setColor(QPalette.ColorGroup.Disabled, each, colour(FAINT))
    app.setPalette(palette)
    sheet = re.sub(r"#[0-9a-f]{6}\b", lambda ink: shade(ink[0]), _style_sheet())
    app.setStyleSheet(re.sub(r"font-size: (\d+)", lambda size: f"font-size: {font(int(size[1])).pixelSize()}", sheet))


def _style_sheet() -> str:
    down, tick = icon_path("down"), icon_path("tick")
    return f"""
    QWidget {{ font-size: 13px; }}
    #welcome {{ color: {MUTED}; font-size: 14px; background: {PAPER}; padding: 10px; }}
    QMenuBar {{ background: {PAPER}; border-bottom: 1px solid {GRID}; padding: 2px 4px; }}
    QMenuBar::item {{ padding: 4px 10px; border-radius: 4px; }}
    QMenuBar::item:selected {{ background: {ACCENT_GROUND}; color: {INK}; }}
    #card {{ background: {PAPER}; border: 1px solid {GRID}; border-radius: 8px; }}
    #note {{ background: {ACCENT_GROUND}; border-radius: 8px; margin-bottom: 8px; }}
    QMenu {{ background: {PAPER}; border: 1px solid {LINE}; }}
    QMenu::item:selected {{ background: {ACCENT_GROUND}; color: {INK}; }}
    QMenu::item:disabled {{ color: {FAINT}; }}
    #bar {{ background: {PAPER}; border-top: 1px solid {GRID}; }}
    #heading {{ color: {MUTED}; font-weight: bold; font-size: 12px; }}
    #strong {{ font-weight: bold; }}
    #muted {{ color: {MUTED}; font-size: 12px; }}
    #error {{ color: {WRONG}; }}
    #working {{ background: {GROUND}; border-radius: 6px; padding: 7px 9px; }}
    QScrollArea, #contents {{ background: transparent; border: none; }}
    QPushButton, QComboBox, QLineEdit {{
        background: {PAPER}; border: 1px solid {LINE}; border-radius: 6px; padding: 5px 9px; }}
    QAbstractItemView QLineEdit, QAbstractItemView QComboBox {{ border-radius: 0; padding: 0 3px; }}
    QPushButton:hover, QComboBox:hover {{ border-color: {FAINT}; }}
    QPushButton:pressed {{ background: {GRID}; }}
    QPushButton:checked {{ background: {ACCENT_GROUND}; border-color: {ACCENT}; }}
    QPushButton:focus, QComboBox:focus, QLineEdit:focus {{ border-color: {ACCENT}; outline: 0; }}
    QTableView::item:focus {{ border: 1px solid {ACCENT}; background: {ACCENT_GROUND}; color: {INK}; }}
    QPushButton[menu="true"] {{ padding-right: 22px; }}
    QPushButton::menu-indicator {{
        image: url("{down}"); width: 10px; height: 10px; subcontrol-position: right center; right: 7px; }}
    #primary {{ background: {ACCENT}; border-color: {ACCENT}; color: {PAPER}; font-weight: bold; padding: 7px 16px; }}
    #primary:hover, #primary:focus {{ border-color: {INK}; }}
    #primary:disabled {{ background: {ACCENT_PALE}; border-color: {ACCENT_PALE}; }}
    #flat, #row {{ background: transparent; border-color: transparent; text-align: left; }}
    #flat {{ color: {MUTED}; padding: 3px 2px; }}
    #flat:hover, #flat:focus {{ color: {ACCENT}; }}
    #row:hover, #row:focus {{ border-color: {LINE}; }}
    #row:checked {{ background: {ACCENT_GROUND}; border-color: {ACCENT}; }}
    #round {{ padding: 0; border-radius: 6px; color: {MUTED}; }}
    #round:hover {{ color: {ACCENT}; border-color: {ACCENT}; }}
    #round:disabled {{ color: {LINE}; }}
    #small {{ padding: 2px 7px; font-size: 12px; }}
    #small[menu="true"] {{ padding-right: 22px; }}
    #corner {{ padding: 2px; background: transparent; border-color: transparent; }}
    #corner:hover, #corner:focus {{ border-color: {ACCENT}; }}
    #thumbnail {{ padding: 0; border-color: {GRID}; border-radius: 8px; }}
    #thumbnail:hover, #thumbnail:focus {{ border-color: {ACCENT}; }}
    #term {{ padding: 2px 6px; text-align: left; }}
    QComboBox {{ padding-right: 2px; combobox-popup: 0; }}
    QComboBox::drop-down {{ border: none; width: 18px; }}
    QComboBox::down-arrow {{ image: url("{down}"); width: 10px; }}
    QComboBox QAbstractItemView {{ border: 1px solid {LINE}; background: {PAPER}; outline: 0;
        selection-background-color: {ACCENT_GROUND}; selection-color: {INK}; }}
    QCheckBox::indicator, QListView::indicator {{
        width: 14px; height: 14px; border: 1px solid {FAINT}; border-radius: 4px; background: {PAPER}; }}
    QCheckBox::indicator:checked, QListView::indicator:checked {{
        background: {ACCENT}; border-color: {ACCENT}; image: url("{tick}"); }}
    QSlider {{ min-height: 20px; }}
    QSlider::groove {{ height: 6px; border-radius: 3px; background: {GRID}; }}
    QSlider::sub-page {{ border-radius: 3px; background: {ACCENT}; }}
    QSlider::handle {{
        width: 14px; margin: -6px 0; border: 2px solid {ACCENT}; border-radius: 9px; background: {PAPER}; }}
    QSlider::handle:disabled {{ border-color: {LINE}; }}
    QTableView {{ background: {PAPER}; border: none; outline: 0; gridline-color: {GRID};
        selection-background-color: {ACCENT_GROUND}; selection-color: {INK}; }}
    QHeaderView {{ background: {PAPER}; }}
    QHeaderView::section {{ background: {PAPER}; color: {MUTED}; border: none; padding: 2px 3px; }}
    QListWidget, QPlainTextEdit, QTextBrowser {{
        border: 1px solid {LINE}; border-radius: 6px; padding: 3px; background: {PAPER}; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 8px; }}
    QScrollBar:horizontal {{ height: 8px; }}
    QScrollBar::handle {{ background: {LINE}; border-radius: 4px; min-height: 24px; min-width: 24px; }}
    QScrollBar::handle:vertical {{ min-width: 0; }}
    QScrollBar::handle:horizontal {{ min-height: 0; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page, QSplitter::handle {{ background: transparent; }}
    QProgressBar {{ border: none; border-radius: 3px; background: {GRID}; max-height: 6px; }}
    QProgressBar::chunk {{ border-radius: 3px; background: {ACCENT}; }}
    QToolTip {{ background: {PAPER}; color: {INK}; border: 1px solid {LINE}; padding: 4px; }}
    """
