"""Writes a figure in the format that the file's suffix names."""

from perceptron_gui.core.support.progress import Progress, silent
from perceptron_gui.figures import animation, race, still
from perceptron_gui.figures.picture import Page, Picture
from perceptron_gui.files.atomic import PathLike, replacing


def render(picture: Picture, page: Page, suffix: str, progress: Progress = silent) -> bytes:
    if picture.race:
        return race.render(picture, page, suffix, progress)
    if suffix == ".gif":
        return animation.render(picture, page, progress)
    return still.render(picture, page, suffix, progress)


def save_figure(picture: Picture, page: Page, path: PathLike, progress: Progress = silent) -> None:
    content = render(picture, page, page.check(path), progress)
    progress(1)
    with replacing(path) as file:
        file.write(content)
