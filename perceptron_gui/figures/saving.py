"""Writes a figure in the format that the file's suffix names."""

from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.figures import animation, still
from perceptron_gui.figures.picture import Page, Picture
from perceptron_gui.files.atomic import PathLike, replacing


def save_figure(picture: Picture, page: Page, path: PathLike, progress: Progress = silent) -> None:
    suffix = page.check(path)
    content = (
        animation.render(picture, page, progress) if suffix == ".gif" else still.render(picture, page, suffix, progress)
    )
    progress(1)
    with replacing(path) as file:
        file.write(content)
