"""Choosing one of a network's weights by its layer, its unit and what it multiplies."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from perceptron_gui.core.support.text import shorten, superscript
from perceptron_gui.core.training.network import Place
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.gui.widgets.basic import Choice, row


class WeightChooser(QFrame):
    def __init__(self, chosen: Callable[[int], object]) -> None:
        """`chosen` is given the weight's flat index."""
        super().__init__()
        self._chosen = chosen
        self._shown: tuple[Problem, int] | None = None
        self.layer = Choice("Layer", "The layer of the unit that the weight feeds.", self._picked)
        self.unit = Choice("Unit", "The unit that the weight feeds.", self._picked)
        self.source = Choice("Input", "What the weight multiplies.", self._picked)
        self.setLayout(row(self.layer, self.unit, self.source, spacing=4))

    def show_weight(self, problem: Problem, index: int) -> None:
        if self._shown == (problem, index) or not problem.network:
            return
        self._shown, shapes = (problem, index), problem.network.shapes
        layer, unit, source = problem.network.place(index)
        units, width = shapes[layer]
        if layer:
            names = [f"h{superscript(layer)}[{at}]" for at in range(1, width)]
        else:
            names = [shorten(name, 24) for name in problem.pipeline.term_names(problem.data.features)]
        self.layer.offer({at: f"Layer {at + 1}" for at in range(len(shapes) - 1)} | {len(shapes) - 1: "Output"}, layer)
        self.unit.offer({at: f"unit {at + 1}" for at in range(units)}, unit)
        self.source.offer({0: "bias"} | {at: f"from {name}" for at, name in enumerate(names, 1)}, source)

    def _picked(self, _: object) -> None:
        if self._shown and (network := self._shown[0].network):
            units, width = network.shapes[self.layer.value]
            place = Place(self.layer.value, min(self.unit.value, units - 1), min(self.source.value, width - 1))
            self._chosen(network.index(place))
