"""An experiment as a histogram, as curves with their spread, and in words. The screen and the figures draw these."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from perceptron_gui.core.experiments.design import VARIABLE, Design, value_text
from perceptron_gui.core.experiments.results import CONVERGED, DIVERGED, REFUSED, Results, Statistics
from perceptron_gui.core.geometry.boundaries import Rect
from perceptron_gui.core.support import Floats, Ints, count, number, shorten
from perceptron_gui.views.layers import Area, Axis, Bars, Chart, Layer, Lines, Marks, upright
from perceptron_gui.views.styles import ACCENT, INK, PAPER, TEST, Dash, LineStyle, MarkerStyle, class_colour
from perceptron_gui.views.ticks import Powers, Values

_PARTS = {"train": "Training", "test": "Test"}
_DECADES = 100  # values that differ by this factor need a log axis
_ROUNDING = 1e-18  # of the largest mean: a squared error below it is that of an exact fit
_MOST_BARS, _MOST_DOTS = 40, 1500
_HIGHEST = 1e150  # a larger value is drawn here, so that the axes' own arithmetic stays finite


def usual_measure(results: Results) -> str:
    """The test error. Without one, how long the runs took if all converged, and otherwise how well they did."""
    if "test_error" in results.measures:
        return "test_error"
    return "updates" if results.tallies[:, CONVERGED].sum() == results.done else "train_error"


def measure_name(design: Design, measure: str) -> str:
    part, _, quantity = measure.partition("_")
    return f"{_PARTS[part]} {_quantity_name(design, quantity)}" if quantity else measure.capitalize()


def _quantity_name(design: Design, quantity: str) -> str:
    """A squared error is twice the loss, and a penalty adds to the loss, so each has a name of its own."""
    if quantity == "error":
        return "error" if design.has_classes else "MSE"
    return "unpenalised loss" if quantity == "data_loss" and design.is_penalised else "loss"


def axis_title(design: Design, measure: str, *, both: bool = False) -> str:
    """With `both`, for an axis that has the training and the test rows' curves."""
    name = _quantity_name(design, measure.partition("_")[2]) if both else _in_a_sentence(design, measure)
    return name + (" (share wrong)" if design.has_classes and measure.endswith("error") else "")


def _in_a_sentence(design: Design, measure: str) -> str:
    name = measure_name(design, measure)
    return name[0].lower() + name[1:]


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats  # (bars + 1,)
    heights: Ints  # (bars,)
    runs: Ints  # from the lowest value to the highest, and so bar by bar
    mean: float | None
    is_log: bool = False  # the edges are then powers of ten

    @staticmethod
    def of(results: Results, group: int, measure: str) -> "Histogram":
        runs, values = results.measured(group, measure)
        if not len(runs):
            return Histogram(np.array([0.0, 1.0]), np.zeros(1, np.int64), runs, None)
        values = np.minimum(values, _HIGHEST)
        # Otherwise half of the runs would be in the first bar.
        is_log = bool(0 < _DECADES * values.min() < values.max() > _MOST_BARS * np.median(values))
        places = np.log10(values) if is_log else values
        edges = _edges(places)
        return Histogram(edges, np.histogram(places, edges)[0], runs[np.argsort(values)], float(values.mean()), is_log)

    @property
    def rect(self) -> Rect:
        pad = (self.edges[-1] - self.edges[0]) * {1: 1, 2: 0.25, 3: 0.1}.get(len(self.heights), 0.03)
        top = 1.08 * max(1, int(self.heights.max()))
        return Rect(float(self.edges[0] - pad), float(self.edges[-1] + pad), 0.0, top)

    def chart(self, design: Design, measure: str) -> Chart:
        layers: list[Layer] = [Bars(self.edges, self.heights, ACCENT, 2 / 3, name="runs", listed=False, z=1)]
        if self.mean is not None:
            style = LineStyle(INK, 1.4, Dash.DASHED)
            place = np.log10(self.mean) if self.is_log else self.mean
            layers.append(Lines(upright([place], self.rect), style, name=f"mean {number(self.mean)}", z=2))
        x = Axis(axis_title(design, measure), counts=measure in ("updates", "epochs"))
        x = Axis(f"{x.title} (log scale)", scale=Powers()) if self.is_log else x
        return Chart(self.rect, x, Axis("runs", counts=True), layers)

    def run_at(self, x: float, y: float) -> int | None:
        """A bar is a stack of its runs. A place above a bar counts as its top, since a rare run's bar is tiny."""
        bar = int(np.searchsorted(self.edges, x, "right")) - 1
        if not 0 <= bar < len(self.heights) or not self.heights[bar]:
            return None
        return int(self.runs[self.heights[:bar].sum() + int(np.clip(y, 0, self.heights[bar] - 1))])


def _edges(values: Floats) -> Floats:
    """Counts and shares come in equal steps. Each bar then takes the same number of steps, or they look ragged."""
    distinct = np.unique(values)
    low, high = float(distinct[0]), float(distinct[-1])
    if high - low <= 1e-9 * abs(high) + 1e-200:
        half = 0.05 * abs(low) if abs(low) > 1e-100 else 0.05
        return np.array([low - half, low + half])
    bars = int(np.clip(np.sqrt(len(values)) * 1.5, 5, _MOST_BARS))
    step = max(float(np.diff(distinct).min()), 1e-4 * (high - low))
    width = step * np.ceil(((high - low) / step + 1) / bars)
    return np.asarray(low - step / 2 + width * np.arange(int((high - low + step / 2) / width) + 2))


@dataclass(frozen=True, eq=False)
class Series:
    """One measure against the first thing varied."""

    name: str
    colour: str
    means: Floats  # (values, 2)
    band: Floats  # a polygon: one deviation either side of the mean, but no further than any run
    dots: Floats  # (n, 2): the first runs of each group
    runs: Ints  # (values + n, 2): the group and the run nearest each mean, and then those of each dot

    def above(self, floor: float) -> "Series":
        """For a log axis, which has no place for zero."""
        means, band, dots = (np.maximum(each, (-np.inf, floor)) for each in (self.means, self.band, self.dots))
        return replace(self, means=means, band=band, dots=dots)


@dataclass(frozen=True, eq=False)
class Curves:
    series: list[Series]
    x: Axis
    y: Axis
    rect: Rect
    places: dict[Any, float]  # of each varied value on the horizontal axis

    @staticmethod
    def of(results: Results, measure: str) -> "Curves":
        design = results.design
        first, *second = design.varied
        values = list(dict.fromkeys(group.varied[first] for group in design.groups))
        x, places = _horizontal(first, values)
        xs = {at: places[group.varied[first]] for at, group in enumerate(design.groups)}
        both = not second and measure.startswith("test")
        series = []
        if second:
            others = [value_text(second[0], group.varied[second[0]]) for group in design.groups]
            for code, other in enumerate(dict.fromkeys(others)):
                own = {at: place for at, place in xs.items() if others[at] == other}
                series.append(_series(results, measure, own, f"{second[0]}={other}", class_colour(code)))
        else:
            for name in (measure.replace("test", "train"), measure) if both else (measure,):
                colour = TEST if name.startswith("test") else ACCENT
                series.append(_series(results, name, xs, _in_a_sentence(design, name), colour))
        bands = np.concatenate([each.band[:, 1] for each in series])
        dots = np.concatenate([each.dots[:, 1] for each in series])
        heights = np.append(bands, dots[dots <= 2 * bands.max(initial=0)])  # a freak run would flatten the curves
        rect = Rect.around(np.array(list(places.values())), heights if len(heights) else np.arange(2.0))
        y = Axis(axis_title(design, measure, both=both))
        means = np.concatenate([each.means[:, 1] for each in series])
        positive = means[means > _ROUNDING * means.max(initial=0)]
        if len(positive) and positive.max() >= _DECADES * positive.min():
            floor = float(10 ** np.floor(np.log10(positive.min()) - 0.3))
            y = y._replace(floor=floor, has_zero=len(positive) < len(means))
            low, high = max(floor, heights.min()), heights.max()
            pad = min((high / low) ** 0.06, 1e10)
            rect = rect._replace(bottom=low / pad, top=high * pad)
            series = [each.above(floor) for each in series]
        return Curves(series, x, y, rect, places)

    def chart(self) -> Chart:
        layers: list[Layer] = []
        for each in self.series:
            name, colour = each.name, each.colour
            mean = MarkerStyle(10, colour, PAPER, 1.5, size_in_print=14)
            layers.append(Area([each.band], colour, 40 / 255, outlined=False, name=name, listed=False, z=1))
            layers.append(Marks(each.dots, MarkerStyle(4, colour, opacity=0.35), name=name, listed=False, z=1))
            layers.append(Lines([each.means], LineStyle(colour, 1.8), marker=mean, name=name, z=2))
        return Chart(self.rect, self.x, self.y, layers)

    def run_at(self, place: Floats, pixel: Floats) -> tuple[int, int] | None:
        """The group and the run of the point within a few pixels of this place, if there is one."""
        points = np.concatenate([part for each in self.series for part in (each.means, each.dots)])
        if self.y.floor:  # the plot then counts in powers of ten
            points[:, 1] = np.log10(points[:, 1])
        distances = np.hypot(*((points - place) / pixel).T)
        is_mean = np.concatenate([np.arange(len(each.runs)) < len(each.means) for each in self.series])
        distances[is_mean] -= 4  # its marker is larger, and on top
        if not len(points) or distances.min() > 10:
            return None
        group, run = np.concatenate([each.runs for each in self.series])[distances.argmin()].tolist()
        return group, run


def _horizontal(name: str, values: list[Any]) -> tuple[Axis, dict[Any, float]]:
    """The axis for the varied values, and the place of each: linear, logarithmic, or one after another."""
    label = VARIABLE[name].label
    title, places = label if label[1].isdigit() else label.lower(), list(map(float, range(len(values))))
    if len(values) >= 3 and all(type(value) in (int, float) for value in values):
        low, high = min(value for value in values if value), max(values)
        is_even = np.diff(sorted(values)).min() > np.ptp(values) / (8 * len(values))
        if min(values) >= 0 and high >= _DECADES / 2 * low and (len(values) < 6 or not is_even):
            zero = np.log10(low) - np.log10(high / low) / (len(values) - 2)  # one usual step before the rest
            title, places = f"{title} (log scale)", [float(np.log10(value) if value else zero) for value in values]
        elif is_even:
            return Axis(title, counts=VARIABLE[name].kind is int), {value: float(value) for value in values}
    labels = tuple((place, shorten(value_text(name, value), 16)) for place, value in zip(places, values, strict=True))
    return Axis(title, scale=Values(labels=labels)), dict(zip(values, places, strict=True))


def _series(results: Results, measure: str, xs: dict[int, float], name: str, colour: str) -> Series:
    means, lows, highs, typical, dots, dotted = [], [], [], [], [], []
    most = min(100, 1 + _MOST_DOTS // len(results.design.groups))
    for group in sorted(xs, key=xs.__getitem__):
        runs, values = results.measured(group, measure)
        values, x = np.minimum(values, _HIGHEST), xs[group]
        if found := Statistics.of(values):
            means.append((x, found.mean))
            lows.append((x, max(found.min, found.mean - found.sd)))
            highs.append((x, min(found.max, found.mean + found.sd)))
            typical.append((group, int(runs[np.abs(values - found.mean).argmin()])))
            dots += [(x, value) for value in values[:most].tolist()]
            dotted += [(group, run) for run in runs[:most].tolist()]
    line, band, points = (np.array(part, np.float64).reshape(-1, 2) for part in (means, lows + highs[::-1], dots))
    return Series(name, colour, line, band, points, np.array(typical + dotted, np.int64).reshape(-1, 2))


def tally_text(results: Results, group: int | None = None) -> str:
    """How the runs of one group, or of all, ended."""
    tally = (results.tallies.sum(axis=0) if group is None else results.tallies[group]).tolist()
    done, planned = sum(tally[CONVERGED:]), sum(tally)
    runs = count(done, "run") if done == planned else f"{done:,} of {count(planned, 'run')}"
    diverged = f", {tally[DIVERGED]:,} diverged and left out" if tally[DIVERGED] else ""
    refused = f", {tally[REFUSED]:,} left out for rows that could not be trained on" if tally[REFUSED] else ""
    return f"{runs}, {tally[CONVERGED]:,} converged{diverged}{refused}"


def statistics_text(found: Statistics) -> str:
    mean, sd, low, median, high = map(number, found)
    return f"mean {mean}, sd {sd}, median {median}, from {low} to {high}"


def summary_text(results: Results) -> str:
    """For one group, every statistic of each measure. For a sweep, a line of means and deviations for each group."""
    design = results.design
    if not design.varied:
        found = {f"{measure_name(design, name)}: ": results.statistics(0, name) for name in results.comparable_measures}
        width = max(map(len, found), default=0)
        lines = [f"{name:<{width}}{statistics_text(each)}" for name, each in found.items() if each]
        return "\n".join([tally_text(results), *lines])
    shown = [name for name in ("updates", "train_error", "test_error") if name in results.measures]
    tallied = ["runs", "converged", "diverged"] + ["refused"] * bool(results.tallies[:, REFUSED].any())
    table = [["Mean (sd)", *map(str.capitalize, tallied), *(measure_name(design, name) for name in shown)]]
    for at, group in enumerate(results.design.groups):
        summary = results.summary(at)
        counts = [f"{summary[name]:,}" for name in tallied]
        measured = (summary[name] for name in shown)
        means = [f"{number(each['mean'])} ({number(each['sd'], 2)})" if each else "-" for each in measured]
        table.append([group.name, *counts, *means])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in table)
