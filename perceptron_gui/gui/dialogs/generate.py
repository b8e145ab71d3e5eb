"""The dialog for generating synthetic data, with a preview."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from perceptron_gui.catalog.synthetic import FIELDS, Recipe, generate
from perceptron_gui.core.geometry.boundaries import Plane
from perceptron_gui.gui.data_plot.points import Points
from perceptron_gui.gui.dialogs.base import Dialog, NumberField, form
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.widgets.basic import Choice, label
from perceptron_gui.gui.widgets.layouts import column, framed, row
from perceptron_gui.views.annotations import target_line
from perceptron_gui.views.data_plot import annotation
from perceptron_gui.views.scene import Scene

_MOST_PREVIEW_POINTS = 2000
# For each field of Recipe: its label, minimum, maximum, step and tooltip.
_FIELDS = {
    "size": ("Points", 4, 10_000_000, 50, "How many points to make."),
    "noise": ("Noise", 0, 5, 0.05, "The deviation of the random jitter. The shapes span about 8 units."),
    "classes": ("Classes", 2, 8, 1, "How many classes to make."),
    "margin": ("Margin", 0.01, 3, 0.05, "The distance from the separating line to the nearest points."),
    "outliers": ("Outlier share", 0, 0.5, 0.05, "The share of samples that lie far above the rest."),
    "gap": ("Gap", -15, 100, 0.5, "Between the semicircles. Below 0, no line separates them."),
    "flip": ("Flipped share", 0, 1, 0.05, "The share of the labels that are made wrong."),
    "seed": ("Seed", 0, 2**31 - 1, 1, "The same seed makes the same points."),
}


class GenerateDialog(Dialog):
    def __init__(self, parent: QWidget, recipe: Recipe, chosen: Callable[[Recipe], object]) -> None:
        super().__init__(parent, "Generate data", "Generate")
        self.shape = Choice("Shape", "The kind of data to make.", lambda _: self._preview())
        self.shape.offer({name: name for name in FIELDS}, recipe.shape)
        self._form = form([("Shape", self.shape)])
        self.fields: dict[str, NumberField] = {}
        for name, (title, low, high, step, tip) in _FIELDS.items():
            field = self.fields[name] = NumberField(title, tip, (low, high), step, getattr(recipe, name))
            field.textChanged.connect(self._preview)
            self._form.addRow(title, field)
        self.note = label(style="muted", wrap=True)
        self._form.addRow(self.note)
        self._plot = Plot("Preview", left=30)
        self._plot.setMinimumSize(360, 330)
        self._points = Points(self._plot)
        card = framed(column(self._plot, margins=(4, 4, 4, 4)), "card")
        self.fill(row(self._form, card, spacing=14), self.buttons(), spacing=12)
        self.accepted.connect(lambda: chosen(self.recipe))
        self._preview()

    @property
    def recipe(self) -> Recipe:
        return Recipe(shape=self.shape.value, **{name: field.value for name, field in self.fields.items()})  # type: ignore[arg-type]

    def _preview(self) -> None:
        recipe = self.recipe
        for name, field in self.fields.items():
            self._form.setRowVisible(field, name in {"size", "seed", *FIELDS[recipe.shape]})
        problem = next((field.problem for field in self.fields.values() if field.problem and not field.isHidden()), "")
        self.note.setText(problem)
        self.ok.setEnabled(not problem)
        data = generate(replace(recipe, size=min(recipe.size, _MOST_PREVIEW_POINTS)))
        scene = Scene(data, Plane.through(data, (0, 1)))
        self._plot.show_rect(scene.bounds())
        self._points.show_points(scene, None)
        self._plot.show_layers([annotation("target", target_line(scene, scene.bounds()))])
