"""A model's predictions for the rows of a table."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from perceptron_gui.core.models.model import Model
from perceptron_gui.core.support import Progress, SettingError, count, silent
from perceptron_gui.explain.baseline import extrapolation
from perceptron_gui.files.tables import cells
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.formats.arrays import spelt_out
from perceptron_gui.files.tables.labels import row_list
from perceptron_gui.files.tables.meaning.matching import read_new_rows
from perceptron_gui.files.tables.table import Table


class Predictions:
    """The table must have been read with `verbatim=True`. A row that the model cannot take gets None."""

    def __init__(self, model: Model, table: Table, choice: Choice | None = None, probabilities: bool = False) -> None:
        """Of the `choice`, only `drop_invalid` and `date_format` apply."""
        if probabilities and not model.has_probabilities:
            raise SettingError("--probabilities applies only to the weights of logistic regression.")
        new = read_new_rows(model, table, choice or Choice())
        self.table, self.notes = table, [*table.notes, *new.notes]
        scores, unusable = model.scores(new.X), new.unfilled | new.unseen
        undefined = ~np.isfinite(scores).all(axis=1) & ~unusable
        for cause, skipped in (
            ("with a missing value", new.unfilled),
            (f"with a category that training never saw ({new.unseen_values})", new.unseen),
            ("where a term has no value", undefined),
        ):
            if len(rows := np.flatnonzero(skipped)):
                self.notes.append(f"No prediction for {count(len(rows), 'row')} {cause}: {row_list(rows)}.")
        unusable |= undefined
        if caution := extrapolation(model, np.where(unusable[:, None], np.nan, new.X)):
            self.notes.append(caution)
        top = np.where(unusable, np.array(None), scores.max(axis=1)).tolist()
        self.outputs: dict[str, list[str | float | None]] = {"prediction": top}
        if model.classes is not None:
            labels = np.array([*map(str, model.classes), None], object)[np.where(unusable, -1, model.decide(scores))]
            self.outputs = {"prediction": list(labels), "score": top}
        if model.more_targets:
            columns = zip(model.targets, np.where(unusable, np.array(None), scores.T).tolist(), strict=True)
            self.outputs = {f"prediction of {name}": column for name, column in columns}
        self.probabilities: dict[str, list[float | None]] = {}  # by class
        if probabilities:
            shares = model.probabilities(np.where(unusable[:, None], 0, scores)).T
            for label, share in zip(model.classes or (), shares, strict=True):
                self.probabilities[str(label)] = np.where(unusable, np.array(None), share).tolist()

    def rows(self, progress: Progress = silent) -> Iterator[Sequence[object]]:
        """The header, then the table's rows with the outputs beside them."""
        image = self.table.declared.image  # the pixels of a folder or an IDX file would only be in the way
        own = [each for each in self.table.columns if not (image and image.one_scale and re.match(r"x\d", each.name))]
        names = [column.name for column in own]
        outputs = {**self.outputs, **{f"probability of {label}": p for label, p in self.probabilities.items()}}
        taken = set(map(cells.key, outputs))
        names = [f"{name} (input)" if cells.key(name) in taken else name for name in names]
        yield [*map(cells.escape_formula, names), *outputs]
        columns = *(spelt_out(column).texts() for column in own), *outputs.values()
        for at, row in enumerate(zip(*columns, strict=True)):
            progress(at / len(self.table))
            yield [cells.escape_formula(cell) if isinstance(cell, str) else cell for cell in row]
