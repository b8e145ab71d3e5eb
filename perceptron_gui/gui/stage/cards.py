"""The card that shows each pane. Most are built when they are first wanted, so that the window opens sooner."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from perceptron_gui.core.models.family import View
from perceptron_gui.core.support import Floats
from perceptron_gui.figures.picture import Picture
from perceptron_gui.gui.data_plot.card import DataCard
from perceptron_gui.gui.error_plot import CurvesCard, DegreesCard, ErrorCard
from perceptron_gui.gui.experiments.card import ExperimentCard
from perceptron_gui.gui.inspector.tabs import Inspector
from perceptron_gui.gui.io.exporting import Exporting
from perceptron_gui.gui.network.panel import NetworkPanel
from perceptron_gui.gui.race import RaceTable
from perceptron_gui.gui.sidebar.lists import ComparePanel
from perceptron_gui.gui.stage.confusion import ConfusionCard
from perceptron_gui.gui.stage.contours import ContoursCard, PathsCard
from perceptron_gui.gui.stage.images import PadCard, PicturesCard
from perceptron_gui.gui.stage.neuron import NeuronCard
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.layouts import StageCard
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.tasks import Task

C = TypeVar("C", bound=StageCard)


def _lazy(kind: Callable[[Store], C]) -> cached_property[C]:
    return cached_property(lambda cards: kind(cards._store))


class Cards:
    contours, neuron, confusion = _lazy(ContoursCard), _lazy(NeuronCard), _lazy(ConfusionCard)
    pictures, pad, degrees = _lazy(PicturesCard), _lazy(PadCard), _lazy(DegreesCard)
    race_curves, race_paths = _lazy(CurvesCard), _lazy(PathsCard)

    def __init__(self, store: Store, exporting: Exporting, compare: ComparePanel, show_working: Callable[[], None]):
        self._store, self._compare, self._show_working = store, compare, show_working
        self.data, self.curve = DataCard(store), ErrorCard(store)
        self.inspector, self.experiment = Inspector(store, exporting.predictions), ExperimentCard(store, exporting)
        self.data.probed.connect(self._probe)

    @cached_property
    def network(self) -> NetworkPanel:
        return NetworkPanel(self._store, self._show_working)

    @cached_property
    def race_table(self) -> RaceTable:
        return RaceTable(self._store, self._compare.choose_race, self._compare.pin)

    def of(self, pane: Pane) -> StageCard:
        state = self._store.state
        match pane:
            case Pane.DATA:
                return self.pictures if state.project.data.image else self.data
            case Pane.PAD:
                return self.pad
            case Pane.CURVE if Task.DEGREES in state.requests:
                return self.degrees
            case Pane.CURVE:
                return self.race_curves if state.is_racing else self.curve
            case Pane.CONTOURS:
                return self.race_paths if state.is_racing else self.contours
            case Pane.NEURON:
                return self.network if View.NETWORK in state.views else self.neuron
            case Pane.CONFUSION:
                return self.confusion
            case Pane.EXPERIMENT:
                return self.experiment
            case Pane.WORKING:
                return self.race_table if state.is_racing else self.inspector

    def _probe(self, features: Floats | None) -> None:
        if "neuron" in vars(self):
            self.neuron.probe(features)

    def picture(self) -> Picture:
        """What the cards show, for a figure."""
        screen, equal = self._store.screen, self.data.canvas.equal_axes
        frame, race = screen.scene.frame, screen.state.transport.race
        scene, rect, extras = screen.scene, screen.rect, screen.extras
        if race:
            pair = self.race_paths.pair if "race_paths" in vars(self) else None
            return Picture(scene, rect, self.race_curves.view, extras, pair, 0, equal, race)
        pair = self.contours.pair_for(frame) if frame and "contours" in vars(self) else None
        output = self.inspector.output_class(frame)
        return Picture(scene, rect, self.curve.view, extras, pair, output, equal, None, screen.state.arrangement)
