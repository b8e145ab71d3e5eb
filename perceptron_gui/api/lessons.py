"""`save_page` and `save_worksheet`. What they need loads on first use."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from perceptron_gui.api.results import Result
from perceptron_gui.core.support import InputError
from perceptron_gui.files.atomic import PathLike
from perceptron_gui.files.project import load_project
from perceptron_gui.session.framer import Framer
from perceptron_gui.session.saved import Saved


def save_page(source: "Result | Mapping[Any, Any] | PathLike", path: PathLike, *, title: str = "") -> str:
    """Write one web page that plays the result of `train` or `race`, or a project file with any slides.

    Returns sentences that say which data is in the page.
    """
    from perceptron_gui.lessons import page, rehearsal

    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write {path}: the name of a web page must end in .html.")
    if isinstance(source, Result):
        saved = rehearsal.saved_run(source._replayed(), source.threshold)
    elif not isinstance(source, Mapping):
        saved = load_project(Path(source))
    elif raced := [each._race for each in source.values() if isinstance(each, Result) and each._race]:
        saved = Saved(raced[0])
    else:
        raise InputError("Those are not the results of a race, or they are copies. Call race again.")
    return page.save_page(replace(saved, title=title or saved.title), path)


def save_worksheet(result: Result, path: PathLike) -> str:
    """Write the run's first updates as an exercise, in .pdf, .tex or .md. Its key goes beside it, as NAME-key."""
    from perceptron_gui.lessons import worksheet

    if not isinstance(result, Result):
        raise InputError("A worksheet is made from the result of train.")
    worksheet.key_of(path)
    return worksheet.save_worksheet(Framer(result._replayed()).frame(), path)
