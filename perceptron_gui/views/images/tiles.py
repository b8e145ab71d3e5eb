"""Pictures and weights as small images, and their places in a grid."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.data.drawing import hand_of
from perceptron_gui.core.data.images import ImageForm
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats
from perceptron_gui.views.layers import Form, Image, Layer, Lines
from perceptron_gui.views.styles import FAINT, INK, NEGATIVE_WEIGHT, POSITIVE_WEIGHT, LineStyle, Shade

_EDGE = LineStyle(FAINT, alpha=130)


def box(left: float, top: float, width: float, height: float) -> Rect:
    return Rect(left, left + width, top + height, top)


def grid(count: int, form: ImageForm, room: Rect, gap: float, label: float) -> list[Rect]:
    """The largest tiles that fit, in reading order, each with `label` pixels below it."""
    across, down, aspect = room.right - room.left, room.bottom - room.top, form.height / form.width

    def width(columns: int) -> float:
        return min((across + gap) / columns - gap, (down / math.ceil(count / columns) - label - gap) / aspect)

    columns = max(range(count, 0, -1), key=width, default=1)
    columns = math.ceil(count / math.ceil(count / columns)) if count else 1  # as even as the same rows allow
    side, step = max(2, width(columns)) if count else 0, across / columns
    step = min(step, 1.5 * side + gap)
    left, tall = room.left + (across - columns * step + step - side) / 2, side * aspect
    top = room.top + (down - math.ceil(count / columns) * (tall + label + gap)) / 2
    places = (divmod(at, columns) for at in range(count))
    return [box(left + column * step, top + row * (tall + label + gap), side, tall) for row, column in places]


def of_rows(data: Dataset, rows: Floats, places: list[Rect], shade: Shade) -> list[Layer]:
    """Ink on paper, whichever of them has the higher value."""
    hand = hand_of(data)
    return _tiles(data, ((rows - hand.paper) / (hand.ink - hand.paper)).clip(0, 1), places, shade(INK), shade(INK))


def of_weights(data: Dataset, weights: Floats, places: list[Rect], shade: Shade) -> list[Layer]:
    """On one scale, which a few outlying weights do not set."""
    sizes = np.sort(np.abs(weights.ravel()[:: 1 + 2 * (weights.size // 4000)]))
    full = sizes[len(sizes) * 199 // 200] or np.abs(weights).max() or 1.0
    return _tiles(data, weights / full, places, shade(NEGATIVE_WEIGHT), shade(POSITIVE_WEIGHT))


def outlines(places: list[Rect]) -> Floats:
    """(4 × places, 2, 2): their sides."""
    corners = np.array([place.corners for place in places]).reshape(-1, 4, 2)
    return np.stack([corners, np.roll(corners, 1, axis=1)], axis=2).reshape(-1, 2, 2)


def _tiles(data: Dataset, levels: Floats, places: list[Rect], below: str, above: str) -> list[Layer]:
    """A level of ±1 is opaque."""
    assert data.image
    shades = (np.fmax(np.fmin(data.image.grids(levels)[:, ::-1], 1), -1) * 255 + 255.5).astype(np.int16)
    pixels = _palette(below, above).take(shades)[..., None].view(np.uint8)
    images = [Image(place, each, smooth=False) for place, each in zip(places, pixels, strict=True)]
    return [*images, Lines(outlines(places), _EDGE, Form.HAIRS)] if places else []


@lru_cache(maxsize=8)
def _palette(below: str, above: str) -> NDArray[np.uint32]:
    """For the levels from −255 to 255, each colour's four bytes as one number."""
    colours = [[*bytes.fromhex((above if level > 0 else below)[1:]), abs(level)] for level in range(-255, 256)]
    return np.array(colours, np.uint8).view(np.uint32)[:, 0]
