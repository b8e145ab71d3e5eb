"""The project's slides, in the sidebar. It appears with the first of them."""

from perceptron_gui.catalog.examples import EXAMPLES
from perceptron_gui.core.support.text import shorten
from perceptron_gui.gui.store import Store
from perceptron_gui.gui.widgets.basic import Card, Choice, button, column, label, row
from perceptron_gui.session.events import slides
from perceptron_gui.session.saved import Saved

_EXAMPLE_NAMES = {each.note: name for name, each in EXAMPLES.items()}


def _name(slide: Saved) -> str:
    project = slide.project
    example = _EXAMPLE_NAMES.get(project.note, project.resolved.loss.label)
    moment = f"degree {project.resolved.degree}" if "degree" in slide.arrangement.controls else ""
    moment = moment or f"update {slide.run.shown.updates if slide.run else 0:,}"
    moment = "experiment" if slide.experiments else "race" if project.race else moment
    first_line = next(iter(project.own_note.splitlines()), "")
    return shorten(first_line, 26) or f"{shorten(example, 24 - len(moment))}, {moment}"


class SlidesPanel(Card):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "")
        on = store.doing
        self.choice = Choice("Slide", "Page Down and Page Up go through the slides.", store.taking(slides.show))
        self.add = button("Add", "Make a slide of what is on screen. (Ctrl+M)", on(slides.add), "small")
        tip = "Have this slide open at the update, and with the pictures, that are on screen."
        self.retake = button("Retake", tip, on(slides.retake), "small")
        self.earlier = button("↑", "Move this slide earlier.", on(slides.move, -1), "small")
        self.later = button("↓", "Move this slide later.", on(slides.move, 1), "small")
        self.delete = button("Delete", "Delete this slide. Undo brings it back.", on(slides.delete), "small")
        buttons = row(self.add, self.retake, self.earlier, self.later, self.delete, None, spacing=3)
        self.setLayout(column(label("Slides", "heading"), self.choice, buttons, 8, spacing=4))
        store.watch(self._refresh, lambda screen: (screen.state.slides, screen.state.visit))

    def _refresh(self) -> None:
        every, at = self._store.state.slides, self._store.state.slide_at
        names = {place: f"{place + 1}. {_name(slide)}" for place, slide in enumerate(every)}
        self.choice.offer({None: "My project", **names}, at)
        self.retake.setEnabled(at is not None)
        self.delete.setEnabled(at is not None)
        self.earlier.setEnabled(bool(at))
        self.later.setEnabled(at is not None and at + 1 < len(every))
        self.setVisible(bool(every))
