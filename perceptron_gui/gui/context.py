"""The parts of one window that hold its state. Panels read them, and send them intents."""

from PySide6.QtCore import QObject, Signal

from perceptron_gui.core import compare
from perceptron_gui.core.project import Pin
from perceptron_gui.gui.diagnoser import Diagnoser
from perceptron_gui.gui.document import Document
from perceptron_gui.gui.editor import Editor
from perceptron_gui.gui.jobs import Jobs
from perceptron_gui.gui.playback import Playback


class Context(QObject):
    changed = Signal()  # the document, the frame or the diagnosis
    informed = Signal(str)
    refused = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document(self)
        self.jobs = Jobs(self)
        self.playback = Playback(self.document, self.jobs, self)
        self.diagnoser = Diagnoser(self.playback, self.jobs, self)
        self.editor = Editor(self.document, self.playback, self)
        for signal in (self.document.changed, self.playback.changed, self.diagnoser.changed):
            signal.connect(self.changed)
        for signal in (self.document.refused, self.playback.refused, self.jobs.failed):
            signal.connect(self.refused)

    @property
    def pins(self) -> dict[str, Pin]:
        pins = self.document.project.pins
        return compare.named(pins, self.document.settings) if pins else {}

    def close(self) -> None:
        self.playback.close()
        self.jobs.close()
