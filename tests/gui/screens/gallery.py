"""`make gallery`: each example's picture, from its finished run."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from perceptron_gui.catalog.examples import EXAMPLES, picture_name
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.gui.app import application
from perceptron_gui.gui.lecture.gallery import PICTURE
from perceptron_gui.gui.stage.thumbnails import picture
from perceptron_gui.session.arrangement import Pane
from perceptron_gui.session.events import documents, transport, viewing
from perceptron_gui.session.tasks import Task
from perceptron_gui.views import bias_variance
from perceptron_gui.views.layers import Chart
from perceptron_gui.views.network import gradients
from perceptron_gui.views.thumbnails import plane_of, thumbnail
from perceptron_gui.views.weights.paths import fixed_weights
from perceptron_gui.views.weights.surface import surface
from tests.session.world import World

FOLDER = Path(__file__).parents[3] / "resources" / "perceptron_gui_resources" / "gallery"
ASPECT = PICTURE.width() / PICTURE.height()


def chart_of(example):
    world = World()
    world.do(documents.open_document, example.document(example.project(), ""))
    world.do(transport.seek, 10**9)
    world.do(viewing.look_at, example.rect or world.screen.scene.bounds())
    is_contours = Pane.CONTOURS in example.arrangement.stage
    pane = Pane.CONTOURS if is_contours else example.arrangement.stage[0]
    chart = thumbnail(pane, world.screen, ASPECT, size=0.7)
    if found := world.state.result(Task.GRADIENTS):
        chart = gradients.chart(found, 0)
        lines = [
            replace(each, lines=[line * (1, 0) + np.log10(line[:, 1:]) * (0, 1) for line in each.lines])
            for each in chart.layers[:-1]
        ]
        return Chart(Rect(*chart.rect[:2], *np.log10(chart.rect[2:])), chart.x, chart.y, lines)
    if world.screen.extras.fits:
        chart = chart.plus(bias_variance.layers(world.screen.extras.fits, chart.rect))
    if is_contours:
        frame, pair = plane_of(world.state)
        chart = chart.plus(surface(frame.problem, fixed_weights(frame), pair, chart.rect, lambda _: None).layers)
    return chart


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    FOLDER.mkdir(exist_ok=True)
    for old in FOLDER.glob("*.png"):
        old.unlink()
    for name, example in EXAMPLES.items():
        picture(chart_of(example), PICTURE, 2).save(str(FOLDER / picture_name(name)))
