"""A network's pages with their controls."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtWidgets import QLineEdit, QSizePolicy, QStackedLayout

from perceptron_gui.core.models.family import View
from perceptron_gui.core.support import InputError, number
from perceptron_gui.core.support.limits import HIDDEN_LAYERS
from perceptron_gui.core.training.problem import Problem
from perceptron_gui.gui.network.canvas import NetworkCanvas
from perceptron_gui.gui.network.pages import UnfoldingPage, WeightTable, type_weight
from perceptron_gui.gui.plotting.legend import Legend
from perceptron_gui.gui.plotting.plot import Plot
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.style import theme
from perceptron_gui.gui.widgets.basic import Choice, Paragraph, button, label, named, show_if, tab_only
from perceptron_gui.gui.widgets.layouts import StageCard, framed, row
from perceptron_gui.gui.widgets.typed import typed_number
from perceptron_gui.session.arrangement import Page, Pane
from perceptron_gui.session.events import editing, viewing
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.tasks import Task
from perceptron_gui.views.layers import Layer
from perceptron_gui.views.network import gradients
from perceptron_gui.views.network.diagram import KEYS, as_trained, unit_name
from perceptron_gui.views.network.hidden_space import HiddenSpace

_MOST_LIVE_WEIGHTS = 2_000  # a larger network takes turns with the other panels in a fast run


class NetworkPanel(StageCard):
    def __init__(self, store: Store, show_working: Callable[[], None]) -> None:
        super().__init__(store)
        self._problem: Problem | None = None  # of the last refresh
        self._measured: Problem | None = None  # whose gradients are drawn
        self.canvas, self.table = NetworkCanvas(store), WeightTable(store)
        self.hidden = Plot("Hidden space", left=50, grid="")  # a grid would be confused with the mesh
        self.unfolding, self.gradients = UnfoldingPage(store), Plot("Gradients of the layers", left=58, grid="y")
        tip = "Train the same network with the other kind of unit too, and draw its lines dashed."
        self.rival = button("", tip, store.doing(viewing.toggle, "compares_activations"), "small", checkable=True)
        self._space: HiddenSpace | None = None
        self._placeholder = label(style="muted", wrap=True, centred=True)
        self._stack = QStackedLayout()
        for page in (self._placeholder, self.canvas, self.unfolding, self.gradients, self.hidden, self.table):
            self._stack.addWidget(page)
        tip = "The diagram, an update part by part, each layer's gradient, the last layer's view, or the weights."
        self.pages = Choice("Network view", tip, lambda page: store.do(viewing.choose, page=page), "small").fitted()
        self.fewer = button("−", "Remove the last hidden layer.", store.doing(editing.remove_layer), "round")
        self.more = button("+", "Add a hidden layer.", store.doing(editing.add_layer), "round")
        self._layers = label(style="muted")
        tip = "On the data plot, draw where each first-layer unit's score is 0."
        self.lines = button("Lines", tip, store.doing(viewing.toggle, "show_unit_lines"), "small", checkable=True)
        self.caption, self.legend = Paragraph("muted"), Legend()
        self._name, self.weight = label(style="strong"), QLineEdit()
        self.weight.setObjectName("small")
        named(self.weight, "Selected weight", "Type a weight, and training starts again from it.")
        self._typing = object()  # all that is typed at one go is one step of Undo
        self.weight.textEdited.connect(self._follow_typing)
        self.weight.editingFinished.connect(self._typed)
        self.weight.returnPressed.connect(self.weight.clearFocus)  # so that Space and the arrows drive the run again
        self._edited: int | None = None  # the weight that the field shows
        self.working = button("Working", "Show how an update changes this weight.", show_working, "small")
        self._selection = framed(row(self._name, self.weight, self.working, None))
        for each in (self.fewer, self.more, self.lines, self.working):
            tab_only(each)
        self._foot = framed(row((self.caption, 1), self._selection))
        self._foot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._shape = framed(row(self.fewer, self._layers, self.more, spacing=4))
        head = row(self.pages, None, self._shape, self.unfolding.controls, None, self.lines, self.rival, spacing=4)
        self.fill(head, (self._stack, 1), self.legend, self._foot, spacing=3, margins=(10, 8, 8, 4))
        self.canvas.pointed.connect(self.refresh)
        self.canvas.typing_wanted.connect(self._start_typing)
        store.watch(self._move, lambda s: (s.state.frame, s.state.rect), while_shown=self, in_every_frame=True)
        store.watch(self.refresh, while_shown=self)

    @property
    def _pages(self) -> list[Page]:
        return [page for page in Page if page is not Page.HIDDEN_SPACE or View.HIDDEN in self._store.state.views]

    @property
    def page(self) -> Page:
        return self._store.state.view.page if self._store.state.view.page in self._pages else Page.DIAGRAM

    def refresh(self) -> None:
        if not self.isVisible():
            return
        store, zoom = self._store, theme.look.zoom
        layers, frame = len(store.state.settings.hidden or ()), store.state.frame
        self._problem = frame.problem if frame else None
        self.pages.offer({page: page.value for page in self._pages}, self.page)
        is_unfolded = store.state.unfolded is not None
        self.unfolding.controls.setVisible(is_unfolded)
        show_if(not is_unfolded, self._shape, self._foot)
        self.legend.setVisible(not is_unfolded and self.page is not Page.WEIGHTS)
        self.rival.setVisible(self.page is Page.GRADIENTS)
        self._layers.setText("1 layer" if layers == 1 else f"{layers} layers")
        self.more.setEnabled(layers < HIDDEN_LAYERS)
        self.lines.setChecked(store.state.view.show_unit_lines)
        has_plane = Pane.DATA in store.state.stage and not store.screen.scene.by_score
        self.lines.setVisible(self.page is Page.DIAGRAM and has_plane)
        self._foot.setMinimumHeight(round(24 * zoom))
        self.weight.setFixedWidth(round(84 * zoom))
        for sign in (self.fewer, self.more):
            sign.setFixedSize(round(19 * zoom), round(19 * zoom))
        if frame is None or store.state.is_racing or frame.model is None or View.NETWORK not in frame.problem.views:
            diverged = frame and frame.model is None
            waiting = "The network appears once there are points to train on."
            self._placeholder.setText("The weights have grown too large to show." if diverged else waiting)
            self._stack.setCurrentWidget(self._placeholder)
            self._selection.hide()
            self.caption.show_text("")
            return
        keys: Sequence[Layer] = KEYS
        if is_unfolded:
            self._stack.setCurrentWidget(self.unfolding)
            self.unfolding.refresh()
        elif self.page is Page.GRADIENTS:
            self._show_gradients(frame)
            keys = self.gradients.layers
        elif self.page is Page.HIDDEN_SPACE and View.HIDDEN in frame.problem.views:
            self._stack.setCurrentWidget(self.hidden)
            self._space = HiddenSpace.of(frame)
            self.hidden.show_chart(self._space.chart)
            keys = self.hidden.layers
        elif self.page is Page.WEIGHTS:
            self._stack.setCurrentWidget(self.table)
            self.table.show_model(as_trained(frame))
        else:
            self._stack.setCurrentWidget(self.canvas)
            screen, selected = store.screen, store.state.view.selected_weight
            self.canvas.show_network(screen.run_scene, screen.rect, screen.extras.unit, selected)
        self._show_foot(frame)
        self.legend.show_keys(keys, self.page)

    def _show_gradients(self, frame: Frame) -> None:
        """They are found when the run is at rest. Meanwhile the last ones stay, if they are of this network."""
        state = self._store.state
        self._stack.setCurrentWidget(self.gradients)
        self.rival.setText("Beside sigmoids" if frame.settings.activation == "relu" else "Beside ReLU")
        self.rival.setChecked(state.view.compares_activations)
        if found := state.result(Task.GRADIENTS):
            self._measured = frame.problem
            self.gradients.show_chart(gradients.chart(found, frame.state.updates))
        elif self._measured is not frame.problem:
            self.gradients.show_layers([])

    def _move(self) -> None:
        """Between refreshes, keep the pictures or the points in step with the data plot."""
        frame = self._store.state.frame
        if self.isVisible() and frame and frame.problem is not self._problem:  # the mouse must not find old units
            self.refresh()
        if not (self.isVisible() and frame and frame.model and View.NETWORK in frame.problem.views):
            return
        if frame.playing and frame.problem.size > _MOST_LIVE_WEIGHTS:
            return
        if self.canvas.isVisible():
            self.canvas.show_pictures(self._store.screen.run_scene, self._store.screen.rect)
        elif self.hidden.isVisible() and View.HIDDEN in frame.problem.views:
            self.hidden.show_chart(HiddenSpace.of(frame).chart)

    def _show_foot(self, frame: Frame) -> None:
        network = frame.problem.network
        assert network
        index = self._store.state.view.selected_weight if self.page in (Page.DIAGRAM, Page.WEIGHTS) else None
        self._selection.setVisible(index is not None)
        self.caption.setVisible(index is None)
        if index is None:
            return self.caption.show_text(self._caption(frame))
        self._name.setText(network.place(index).name())
        if index != self._edited or not self.weight.hasFocus():
            self._edited = index
            self.weight.setText(number(frame.kept[index], 5))

    def _caption(self, frame: Frame) -> str:
        model, screen, edge = frame.model, self._store.screen, self.canvas.hovered_edge
        assert model
        units = f"Weights are for x in {frame.settings.units} units." if frame.settings.scale else ""
        if self.page is Page.HIDDEN_SPACE and self._space:
            return " ".join(self._space.sentences)
        if self.page is Page.WEIGHTS:
            return f"Type a weight, and training starts from these. {units}"
        if self.page is Page.GRADIENTS:
            return "Pause to bring these up to date." if frame.playing else gradients.CAPTION
        if self.page is Page.BACKPROPAGATION:
            if frame.settings.has_threshold_units:
                return "A step has no gradient to send back."
            waiting = "Pause to see an update part by part." if frame.playing else frame.withheld
            return waiting or "Press Step, and the next update unfolds here part by part."
        if edge is not None and (network := frame.problem.network):
            return f"{network.place(edge).name()} = {number(frame.kept[edge], 5)}. Click to select it."
        if unit := screen.extras.unit:
            name = unit_name(model, unit)
            return f"Showing {name}. Click to select its bias." if unit.layer else f"The input {name}"
        if screen.scene.plane.hidden:
            return "Pictures are slices through the means."
        has_numbers = self.canvas.diagram and self.canvas.diagram.has_numbers
        return units if units and has_numbers else "Point at a unit, or click an edge."

    def _start_typing(self) -> None:
        self.weight.setFocus()
        self.weight.selectAll()

    def _follow_typing(self, text: str) -> None:
        """Units that are set by hand have no run to lose, so the regions follow each key."""
        if self._store.state.settings.has_threshold_units and self._edited is not None:
            with suppress(InputError):
                self._store.do(editing.type_weight, self._edited, typed_number(text), self._typing)

    def _typed(self) -> None:
        self._typing = object()
        if self.weight.isModified():
            self.weight.setModified(False)
            if self._edited is not None and self._edited == self._store.state.view.selected_weight:
                type_weight(self._store, self._edited, self.weight.text())
        if not self.weight.hasFocus():
            self.refresh()
