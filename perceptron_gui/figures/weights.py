"""The plots of the Weights and Results panels."""

from matplotlib.axes import Axes

from perceptron_gui.core.support.progress import Progress
from perceptron_gui.core.support.text import number, shorten
from perceptron_gui.figures.picture import Picture
from perceptron_gui.figures.style import ACCENT, GOOD, INK, MUTED, WRONG, Entries, legend
from perceptron_gui.session.frame import Frame
from perceptron_gui.views import paths, report
from perceptron_gui.views.scene import PIN_COLOURS, colour
from perceptron_gui.views.surface import surface


def draw_paths(space: Axes, history: Axes, frame: Frame, picture: Picture, progress: Progress) -> None:
    pair, names = picture.pair or paths.usual_pair(frame), frame.problem.weight_names("bias")
    found = paths.Paths.of(frame, pair, picture.extras)
    rect = found.frame(1.2)
    ground = surface(frame.problem, paths.resting_weights(frame), pair, rect, progress)
    space.imshow(ground.image, extent=rect, origin="lower", aspect="auto", interpolation="bilinear")
    for line in ground.contours:
        space.plot(*line.T, color=MUTED, lw=0.5, alpha=0.5)
    entries: Entries = [(space.plot(*found.past.T, color=ACCENT, marker="o", markevery=[-1], zorder=3)[0], "this run")]
    for name, path, ink in zip(picture.extras.pins, found.pins, PIN_COLOURS, strict=False):
        entries += [(space.plot(*path.clip(-1e12, 1e12).T, color=ink, lw=1.2)[0], name)] * bool(len(path))
    entries += [(space.plot(*found.optimum.T, "*", color=GOOD, ms=13)[0], "optimum")] * len(found.optimum)
    title = "Errors" + " (green is none)" * (not ground.heights.all()) if frame.problem.is_perceptron else "Loss"
    space.set(xlim=rect[:2], ylim=rect[2:], xlabel=shorten(names[pair[0]]), ylabel=shorten(names[pair[1]]))
    space.set_title(title + ", in standardised units" * frame.settings.scale)
    space.grid(False)
    legend(space, entries)
    shown, updates, values = paths.against_time(frame, pair)
    past = updates <= frame.state.updates
    lines = [history.plot(updates[past], values[past, at], color=colour(at))[0] for at in range(len(shown))]
    history.set(xlabel="update", ylabel="weight")
    legend(history, [(line, names[weight]) for line, weight in zip(lines, shown, strict=True)])


def draw_bars(plot: Axes, frame: Frame, output: int) -> None:
    names, weights, effects = zip(*report.bars(frame, output)[0], strict=True)
    plot.barh(range(len(names)), effects, color=[ACCENT if effect > 0 else WRONG for effect in effects])
    plot.set_yticks(range(len(names)), [shorten(name, 28) for name in names])
    values = plot.secondary_yaxis("right")
    values.set_yticks(range(len(names)), [f"w = {number(weight, 3)}" for weight in weights])
    plot.invert_yaxis()
    plot.set(xlabel="weight × the feature's deviation")
    plot.set_title(shorten(frame.data.names[output]) if frame.problem.outputs > 1 else "")


def draw_residuals(plot: Axes, frame: Frame) -> None:
    places, held = report.residuals(frame)
    groups = ((~held, colour(0), "train"), (held, "white", "test"))
    dots = [
        (plot.plot(*places[rows].T, "o", ms=4, color=colour(0), mfc=fill)[0], name)
        for rows, fill, name in groups
        if rows.any()
    ]
    plot.axhline(0, color=INK, lw=1)
    plot.set(xlabel=shorten(f"predicted {frame.data.target}"), ylabel="residual")
    legend(plot, list(dots))
