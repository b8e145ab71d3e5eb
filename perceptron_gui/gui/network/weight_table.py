"""A network's weights as a table to type in, one layer at a time."""

from PySide6.QtCore import QModelIndex

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support.errors import InputError
from perceptron_gui.core.support.text import number
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Card, Choice, column
from perceptron_gui.gui.widgets.grid import Fields
from perceptron_gui.gui.widgets.typed import typed_number
from perceptron_gui.session.events import editing, viewing
from perceptron_gui.views.network.diagram import Unit, bias_index, layer_sizes, unit_name


def type_weight(store: Store, index: int, text: str) -> bool:
    """Returns False if the text is refused."""
    try:
        return store.do(editing.type_weight, index, typed_number(text))
    except InputError as error:
        store.refuse(str(error))
        return False


class WeightTable(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        self._model: Model | None = None
        self.layer = Choice("Layer", "The layer whose weights are shown.", lambda _: store.redraw(), "small")
        self.fields = Fields("The layer's weights", "Each row is a unit. Type a weight to try it.", 76, self._typed)
        self.fields.cells.fixed_columns = 1
        self.fields.on_choice(self._select)
        self.setLayout(column(self.layer, self.fields, spacing=4))

    def show_model(self, model: Model) -> None:
        self._model, last = model, len(model.layers)
        names = {layer: f"Into hidden layer {layer}" for layer in range(1, last)}
        self.layer.offer(names | {last: "Into the output"}, self.layer.value)
        layer = self.layer.value
        W = model.layers[layer - 1]
        sources = model.terms if layer == 1 else [f"unit {at}" for at in range(1, W.shape[1])]

        def cell(place: int, at: int) -> str:
            if at:
                return number(W[place, at - 1], 5)
            return unit_name(model, Unit(layer, place)) if layer == last else f"unit {place + 1}"

        self.fields.show_cells(["", "bias", *sources], len(W), cell)

    def _index(self, place: int, at: int) -> int:
        assert self._model
        return bias_index(layer_sizes(self._model), Unit(self.layer.value, place)) + at - 1

    def _select(self, cell: QModelIndex) -> None:
        if cell.column():
            self._store.do(viewing.choose, selected_weight=self._index(cell.row(), cell.column()))

    def _typed(self, place: int, at: int, text: str) -> bool:
        return type_weight(self._store, self._index(place, at), text)
