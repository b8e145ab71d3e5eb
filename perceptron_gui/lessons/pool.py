"""Layers and charts as the page's script reads them. `page/types.js`, in the resources, describes each field."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats, Ints, number, shorten
from perceptron_gui.views.layers import Area, Axis, Bars, Chart, Image, Layer, Lines, Marks, Text, keys
from perceptron_gui.views.styles import LineStyle, MarkerStyle
from perceptron_gui.views.ticks import log_ticks

SIDE = 2000  # places are whole numbers from 0 to this, across and down a plot
_SMOOTH_SIDE = 32  # pixels that are kept of a smooth image's side


class Pool:
    """Each distinct value is stored once, and others refer to it by its number. It is compressed as it grows."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._compressor, self._packed = zlib.compressobj(9), bytearray()

    def add(self, value: object) -> int:
        line = json.dumps(value, separators=(",", ":"), allow_nan=False)
        if line not in self._numbers:
            self._numbers[line] = len(self._numbers)
            self._packed += self._compressor.compress(f"{line}\n".encode())
        return self._numbers[line]

    @property
    def content(self) -> bytes:
        return bytes(self._packed + self._compressor.copy().flush())

    def chart(self, chart: Chart, caption: str = "", aspect: float = 0, *, is_diagram: bool = False) -> int:
        """An `aspect` of 0 fills its room. A diagram has no axes, and is laid out in pixels."""
        layers = [self._layer(each, chart) for each in sorted(chart.layers, key=lambda each: each.z)]
        legend = [
            (shorten(name, 60), self._look(each)) for name, each in keys(chart.layers).items() if name != "contender"
        ]
        titles = [shorten(each.title, 60) for each in (chart.x, chart.y)]
        axes = None if is_diagram else {"titles": titles, "ticks": ticks(chart)}
        frame = {"axes": axes, "aspect": aspect, "width": chart.rect.right if is_diagram else 0}
        return self.add({"frame": self.add(frame), "layers": layers, "legend": self.add(legend), "caption": caption})

    def _layer(self, layer: Layer, chart: Chart) -> int:
        shape: dict[str, Any] = {"paths": [_steps(each, chart) for each in paths_of(layer) if len(each)]}
        if isinstance(layer, Image):
            stride = -(-len(layer.pixels) // _SMOOTH_SIDE) if layer.smooth else 1
            pixels = layer.pixels[::-1][stride // 2 :: stride, stride // 2 :: stride]
            planes = np.diff(pixels.transpose(2, 0, 1).ravel(), prepend=np.uint8(0))  # which compresses far better
            shape["image"] = self.add({"width": pixels.shape[1], "steps": base64.b64encode(planes.tobytes()).decode()})
        return self.add(shape | {"look": self._look(layer)} | ({"text": layer.text} if isinstance(layer, Text) else {}))

    def _look(self, layer: Layer) -> int:
        look: dict[str, Any]
        match layer:
            case Marks():
                look = {"marker": _marker(layer.style)}
            case Lines():
                look = {"line": _line(layer.style), "marker": layer.marker and _marker(layer.marker)}
            case Area() | Bars():
                look = {"fill": layer.colour, "opacity": round(layer.opacity, 2)}
            case Image():
                look = {"fill": layer.colour, "smooth": layer.smooth, "line": layer.border and _line(layer.border)}
            case Text():
                look = {"font": {name: getattr(layer, name) for name in ("colour", "size", "lift", "align", "room")}}
        return self.add(look | {"later": layer.name == "later"})


def _line(style: LineStyle) -> dict[str, Any]:
    return {"colour": style.colour, "width": round(style.width, 1), "dash": style.dash.name, "alpha": style.alpha}


def _marker(style: MarkerStyle) -> dict[str, Any]:
    return style._asdict() | {"shape": style.shape.name}


def paths_of(layer: Layer) -> list[Floats]:
    match layer:
        case Marks():
            return [layer.places]
        case Lines() | Area():
            return list(layer.lines if isinstance(layer, Lines) else layer.rings)
        case Bars():
            bars = zip(layer.edges, layer.edges[1:], layer.heights, strict=False)
            return [Rect(left, right, 0, height).corners for left, right, height in bars]
        case Image():
            return [np.array([[layer.rect.left, layer.rect.top], [layer.rect.right, layer.rect.bottom]])]
    return [np.array([layer.place])]


def on_plot(places: Floats, chart: Chart) -> Ints:
    """From the top left corner."""
    left, right, bottom, top = chart.rect
    with np.errstate(all="ignore"):
        x, y = np.asarray(places, np.float64).T
        if chart.y.floor is not None:
            y, bottom, top = np.log10(y), np.log10(bottom), np.log10(top)
        shares = np.column_stack([(x - left) / (right - left), (top - y) / (top - bottom)])
    return np.asarray(np.rint(SIDE * np.nan_to_num(shares, nan=-50).clip(-50, 50)), np.int64)


def _steps(places: Floats, chart: Chart) -> list[int]:
    """Each place as its offset from the one before."""
    return list(np.diff(on_plot(places, chart), axis=0, prepend=0).ravel().tolist())


def ticks(chart: Chart, most: int = 7) -> list[list[tuple[int, str]]]:
    """For each axis, the places and the labels."""
    rect, found = chart.rect, []
    for way, (axis, low, high) in enumerate(((chart.x, *rect[:2]), (chart.y, *rect[2:]))):
        marked = dict(_values(axis, low, high, most))
        places = on_plot(np.tile(np.array([*marked])[:, None], 2), chart)[:, way].tolist()
        found.append([(at, text) for at, text in zip(places, marked.values(), strict=True) if 0 <= at <= SIDE])
    return found


def _values(axis: Axis, low: float, high: float, most: int) -> list[tuple[float, str]]:
    if axis.floor is not None:
        low, high, floor = np.log10([low, high, axis.floor])
        return [(10**power, text) for power, text in log_ticks(low, high, most, floor if axis.has_zero else None)]
    if axis.scale:
        return axis.scale.ticks(low, high, most)
    from matplotlib.ticker import MaxNLocator  # slow to load

    values = MaxNLocator(most, steps=[1, 2, 5, 10], integer=axis.counts).tick_values(low, high)
    return [(value, number(value * (abs(value) > 1e-9 * (high - low)), 10)) for value in values]
