"""Choosing the terms that a model learns from: a toggle for each usual one, and the check of typed ones."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QGridLayout, QPushButton

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.features import terms
from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.terms import Term
from perceptron_gui.core.support import SettingError
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import button, tooltip
from perceptron_gui.gui.widgets.layouts import Card
from perceptron_gui.session.events import editing
from perceptron_gui.views.styles import class_rgb

_LABELS = ("x₁", "x₂", "x₁²", "x₂²", "sin x₁", "sin x₂", "x₁x₂")
_USUAL = terms.parse("x1, x2, x1^2, x2^2, sin(x1), sin(x2), x1*x2", ("x1", "x2"))
_SIDE = 20  # of a picture, in pixels
_CHECKED_ROWS = 2_000  # the worker checks every row; this many can be checked at once


def check_terms(text: str, data: Dataset) -> None:
    """Raises InputError if the terms cannot be read, or have no value at some point."""
    pipeline = Pipeline(terms=terms.parse(text, data.features))
    pipeline.check_terms(data.X[:: 1 + len(data) // _CHECKED_ROWS], data.features)


class TermToggles(Card):
    """For data with two features. They show the terms in use, however those were chosen."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        self.buttons: dict[str, QPushButton] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        for at, (text, term) in enumerate(zip(_LABELS, _USUAL, strict=True)):
            toggle = self.buttons[text] = button(text, text, partial(self._toggle, term), "term", checkable=True)
            toggle.setIcon(_picture(term))
            toggle.setIconSize(QSize(_SIDE, _SIDE))
            grid.addWidget(toggle, *divmod(at, 2))

    def refresh(self) -> None:
        features = self._store.state.data.features
        if len(features) == 2:
            chosen = self._chosen()
            for toggle, term in zip(self.buttons.values(), _USUAL, strict=True):
                toggle.setChecked(term in chosen)
                toggle.setToolTip(tooltip(f"Learn from {terms.name(term, features)}."))

    def _chosen(self) -> list[Term]:
        """Each with its factors in order, so that x2*x1 is x1*x2."""
        settings, features = self._store.state.settings, self._store.state.data.features
        chosen: Sequence[Term]
        try:
            chosen = terms.parse(settings.terms, features) if settings.terms else Pipeline(settings.degree).factors(2)
        except SettingError:  # they name a feature that has since been renamed
            chosen = ()
        return [tuple(sorted(term)) for term in chosen if term]

    def _toggle(self, term: Term) -> None:
        store, chosen = self._store, self._chosen()
        if term in chosen:
            chosen.remove(term)
        else:
            chosen.append(term)
        chosen.sort(key=lambda each: _USUAL.index(each) if each in _USUAL else len(_USUAL))
        if not chosen:
            self.refresh()
            store.refuse("A model needs at least one term. Turn another on first.")
        elif chosen == list(_USUAL[:2]):
            store.do(editing.set_settings, {"terms": None, "degree": 1})
        else:
            store.do(editing.set_settings, {"terms": terms.written(chosen, store.state.data.features), "degree": 1})


def _picture(term: Term) -> QIcon:
    """The term around the origin: in the second class's colour where it is positive, and the first's where negative."""
    side = 2 * _SIDE  # sharp on a dense screen too
    x, y = np.meshgrid(np.linspace(-5, 5, side), np.linspace(5, -5, side))
    values = terms.values([term], np.column_stack([x.ravel(), y.ravel()]))
    strength = np.abs(values) / np.abs(values).max()
    rgba = np.hstack([np.where(values > 0, class_rgb(1), class_rgb(0)), 255 * strength**0.7]).astype(np.uint8)
    return QIcon(QPixmap.fromImage(QImage(rgba.data, side, side, QImage.Format.Format_RGBA8888).copy()))
