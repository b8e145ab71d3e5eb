"""The layers of the data plot: its points, and all that a run draws over and under them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.models.model import Model
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.support import Bools, Floats, Ints, Progress, shorten
from perceptron_gui.explain.summary import class_targets
from perceptron_gui.session.sketching import inside
from perceptron_gui.views import annotations, bias_variance, styles
from perceptron_gui.views.annotations import Extras
from perceptron_gui.views.layers import (
    NOWHERE,
    Area,
    Axis,
    Chart,
    Form,
    Image,
    Layer,
    Lines,
    Marks,
    Pixels,
    Text,
    drawn,
)
from perceptron_gui.views.network.diagram import unit_name
from perceptron_gui.views.network.pictures import response
from perceptron_gui.views.scene import Scene
from perceptron_gui.views.styles import MarkerStyle, Shade, class_rgb

MOST_MARKERS = 6000
_CHUNK_ROWS = 100_000  # between chunks, other threads can run and the work can be cancelled
POINTS_Z = 10
_MOST_KEYS = 10
TEST_KEY = Marks(NOWHERE, MarkerStyle(9, styles.PAPER, styles.MUTED), name="hollow: test")
ALPHA_KEY = Marks(NOWHERE, MarkerStyle(11, styles.MUTED), name="size: α")
# The place in the order of painting of each of `styles.ANNOTATION_LINES`, unless it is 14.
_Z = {"other runs": 2, "first-layer unit": 13, "current": 15, "before it": 15, "threshold": 16, "its line": 17, "w": 21}


def axes(scene: Scene, rect: Rect) -> Chart:
    (x, y), (x_scale, y_scale) = scene.labels, scene.scales
    is_class = not scene.by_score and bool(scene.data.classes) and len(scene.data.features) == 1
    return Chart(rect, Axis(x, scale=x_scale), Axis(y, is_class, y_scale))


def points(scene: Scene, shown: Ints, held_out: Ints | None) -> list[Layer]:
    """`shown` indexes `scene.xy`, and `held_out` has the ids of the test rows."""
    importance = scene.importance
    sizes = styles.point_sizes(len(shown), None if importance is None else importance[shown])
    places = np.column_stack([scene.xy[0][shown], scene.xy[1][shown]])
    return by_marker(places, scene.codes(shown), scene.hollow(held_out, shown), sizes, scene.data.names)


def by_marker(places: Floats, codes: Ints, hollow: Bools, sizes: Floats, names: tuple[str, ...]) -> list[Layer]:
    """A layer for each style of marker, which a painter draws in one call. Test points are on top."""
    order = np.lexsort((sizes, codes, hollow))
    places, kinds = places[order], np.array([codes, sizes, hollow], np.int64)[:, order]
    starts = np.flatnonzero(np.diff(kinds, prepend=-1).any(axis=0)).tolist()
    layers: list[Layer] = []
    for start, end in pairwise([*starts, len(places)]):
        code, size, is_test = kinds[:, start].tolist()
        marker, name = styles.class_marker(code, size, bool(is_test)), names[code] if names else "samples"
        layers.append(Marks(places[start:end], marker, name=name, listed=False, z=POINTS_Z))
    return layers


def class_keys(names: tuple[str, ...], tested: set[int]) -> Iterator[Layer]:
    """The legend's entry for each class, and another for those whose codes are among the `tested`."""
    for code, name in enumerate(names or ("samples",)):
        yield Marks(NOWHERE, styles.class_marker(code, 11), name=shorten(name, 22))
        if code in tested:
            yield Marks(NOWHERE, styles.class_marker(code, 11, hollow=True), name=f"{shorten(name, 22)} (test)")


def signed_class_keys(names: tuple[str, ...], settings: Settings) -> list[Layer]:
    """For a presentation: the first classes, each with the y that stands for it."""
    targets = class_targets(settings.loss, len(names))
    texts = [shorten(name, 24) + (f" ({y})" if y else "") for name, y in zip(names, targets, strict=True)]
    texts = texts[:_MOST_KEYS] or ["samples"]
    keys: list[Layer] = [Marks(NOWHERE, styles.class_marker(code, 11), name=text) for code, text in enumerate(texts)]
    more = Lines([], styles.BAND_EDGE._replace(alpha=0), name=f"and {len(names) - _MOST_KEYS} more")
    return [*keys, more] if len(names) > _MOST_KEYS else keys


def regions(rings: dict[int, list[Floats]], names: tuple[str, ...]) -> Iterator[Layer]:
    for code, own in rings.items():
        yield Area(own, styles.class_colour(code), is_ground=True, name=names[code], listed=False, z=-10)


def annotation(name: str, lines: list[Floats]) -> Lines:
    form = Form.ARROW if name == "w" else Form.PLAIN
    return Lines(lines, styles.ANNOTATION_LINES[name], form, name=name, z=_Z.get(name, 14))


def run(
    scene: Scene,
    extras: Extras,
    rect: Rect,
    pixel: Floats,
    *,
    shade: Shade = str,
    in_print: bool = False,
    moving: bool = False,
) -> list[Layer]:
    """Everything but the points. `pixel` is a pixel's width and height in the plot's units.

    A figure, which is `in_print`, lists the pins and the updated point; the window names them elsewhere. If it is
    `moving`, the names hold for every update.
    """
    layers: list[Layer] = []
    if scene.model:
        layers += _model(scene, extras, rect, shade, moving=moving)
    lines = annotations.lines(scene, extras, rect) | {"w": annotations.weight_vector(scene, extras, pixel)}
    layers += [annotation(name, lines[name]) for name in styles.ANNOTATION_LINES if lines.get(name)]
    layers.append(Lines(scene.residuals(rect), styles.RESIDUAL, Form.HAIRS, name="residual", z=3))
    layers += _rivals(scene, extras, rect, listed=in_print)
    if extras.fits and not scene.by_score:
        layers += bias_variance.layers(extras.fits, rect)
    ring = styles.misclassified_ring(len(scene.data))
    layers.append(Marks(annotations.misclassified(scene, extras.threshold), ring, name="misclassified", z=19))
    layers.append(Marks(annotations.proof(scene, extras), styles.PROOF_MARKER, name="proof", z=8))
    places, name = annotations.updated(scene, extras.asked)
    marker = styles.UPDATED_POINT if name else styles.UPDATED_BATCH
    layers.append(Marks(places, marker, name=name if name and not moving else "this update", listed=in_print, z=23))
    if name and not in_print:
        layers.append(Text(name, tuple(places[0]), styles.ACCENT, lift=17, z=24))
    return drawn(layers)


def boundaries(scene: Scene, extras: Extras, rect: Rect) -> list[Layer]:
    """For a thumbnail: only the lines of the run and its rivals, and the classes' regions."""
    layers = _rivals(scene, extras, rect, listed=False)
    if scene.model:
        shapes = scene.shapes(rect)
        layers += [Lines(shapes.lines, styles.BOUNDARY, z=20), *regions(shapes.regions, scene.data.names)]
    return layers


def _rivals(scene: Scene, extras: Extras, rect: Rect, *, listed: bool) -> list[Layer]:
    layers: list[Layer] = []
    for (name, pin), style in zip(extras.pins.items(), styles.PINNED_BOUNDARIES, strict=False):
        layers.append(Lines(scene.outline(pin.model, rect), style, name=name, listed=listed, z=2))
    return layers + lanes(scene, extras.lanes, rect)


def _model(scene: Scene, extras: Extras, rect: Rect, shade: Shade, *, moving: bool) -> Iterator[Layer]:
    assert scene.model
    shapes = scene.shapes(rect)
    yield Lines(shapes.lines, styles.BOUNDARY, name=annotations.line_name(scene, moving=moving), z=20)
    bands = annotations.bands(scene, extras, rect)
    for each in bands:
        yield Area(each.rings, each.colour, name="margin", listed=False, z=1)
        yield Lines(each.edges, styles.BAND_EDGE._replace(colour=each.colour), name="margin", listed=False, z=1)
    if any(each.edges for each in bands):
        yield Lines([NOWHERE], styles.BAND_EDGE, name="margin")  # one entry serves the bands of every colour
    if len(within := annotations.ringed(scene, extras)):
        yield Marks(within, styles.margin_ring(len(scene.data)), name="within margin", z=18)
    if extras.unit and (pixels := response(scene, rect, extras.unit, shade)) is not None:
        name = shorten(unit_name(scene.model, extras.unit), 24)
        yield Image(rect, pixels, colour=styles.POSITIVE_WEIGHT, name=name, z=-10)
    elif (pixels := scene.shading(rect)) is not None:
        yield Image(rect, pixels, name="probability", listed=False, z=-10)
    else:
        yield from regions(shapes.regions, scene.data.names)


def lanes(scene: Scene, models: tuple[Model | None, ...], rect: Rect) -> list[Layer]:
    """Each contender's boundary. A race has one legend for all its plots."""
    return [
        Lines(scene.outline(model, rect), style, name="contender", listed=False, z=20)
        for model, style in zip(models, styles.contender_lines(len(models)), strict=False)
    ]


def compared(scene: Scene, theirs: Model | None, ours: Model | None, visited: Ints | None) -> Chart:
    """Check my work: a student's boundary and ours, and the row whose update is in question."""
    rect, layers = scene.bounds(), list[Layer]()
    for model, style, name, z in ((theirs, styles.STUDENTS_BOUNDARY, "yours", 21), (ours, styles.BOUNDARY, "ours", 20)):
        if model:
            with np.errstate(all="ignore"):
                lines = scene.outline(model, rect)
            layers.append(Lines(lines, style, name=name if lines else f"{name} (not in view)", z=z))
    if visited is not None and len(visited) == 1:
        layers.append(Marks(scene.places(visited), styles.UPDATED_POINT, name="this update", listed=False, z=23))
    return axes(scene, rect).plus(layers)


@dataclass(frozen=True, eq=False)
class Density:
    rect: Rect
    rows: Ints  # without an image, every visible row; with one, a row from each cell that has points
    image: Pixels | None  # None if markers will do


def density(scene: Scene, rect: Rect, size: tuple[int, int], shade: Shade, progress: Progress) -> Density:
    """Count the points in a grid of `size` cells over `rect`.

    A cell's colour is the mean of its points' class colours. Its opacity grows with the count, from a minimum that
    keeps a single point visible.
    """
    (width, height), (x, y), codes, classes = size, scene.xy, scene.data.values, len(scene.data.names) or 1
    colours = np.array([class_rgb(code, shade) for code in range(classes)])
    counts, row_of_cell = np.zeros(width * height * classes, np.int64), np.full(width * height, -1)
    visible_rows, visible_count = [], 0
    for start in range(0, len(x), _CHUNK_ROWS):
        progress(start / len(x))
        part = slice(start, start + _CHUNK_ROWS)
        rows = start + inside(x[part], y[part], rect)
        across = ((x[rows] - rect.left) * ((width - 1e-6) / (rect.right - rect.left))).astype(np.int64)
        up = ((y[rows] - rect.bottom) * ((height - 1e-6) / (rect.top - rect.bottom))).astype(np.int64)
        cells = up * width + across
        row_of_cell[cells] = rows
        bins = cells * classes + (codes[rows].astype(np.int64) if classes > 1 else 0)
        counts += np.bincount(bins, minlength=len(counts))
        if (visible_count := visible_count + len(rows)) <= MOST_MARKERS:
            visible_rows.append(rows)
    if visible_count <= MOST_MARKERS:
        return Density(rect, np.concatenate(visible_rows), None)
    filled = np.flatnonzero(row_of_cell >= 0)
    class_counts = counts.reshape(-1, classes)[filled]
    total = class_counts.sum(axis=1)
    image = np.zeros((width * height, 4), np.uint8)
    image[filled, :3] = class_counts @ colours / total[:, None]
    image[filled, 3] = 130 + 125 * np.log(total) / np.log(total.max() + 1)
    return Density(rect, row_of_cell[filled], image.reshape(height, width, 4))


def crowd(density: Density) -> list[Layer]:
    """Points that are too many for markers, if they are."""
    if density.image is None:
        return []
    return [Image(density.rect, density.image, smooth=False, name="points", listed=False, z=POINTS_Z)]
