"""`perceptron-gui predict`: apply saved weights to the rows of a table."""

import csv
import io
import sys
from argparse import Namespace
from pathlib import Path

from perceptron_gui.cli.common import Attempts, check_outputs, print_json
from perceptron_gui.cli.streams import printing, warn
from perceptron_gui.core.models.threshold import checked
from perceptron_gui.core.support import count
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.export.predictions import Predictions
from perceptron_gui.files.tables.choice import Choice
from perceptron_gui.files.tables.reading import read_rows_to_predict
from perceptron_gui.files.tables.text.layout import Format
from perceptron_gui.files.weights.stored import load_model


def run(arguments: Namespace) -> int:
    check_outputs([arguments.weights, arguments.file], [arguments.output])
    model = load_model(arguments.weights)
    if arguments.threshold is not None:
        model = model.with_threshold(checked(arguments.threshold, model.settings, len(model.classes or ())))
    table = read_rows_to_predict(model, Path(arguments.file), Format.of(vars(arguments)))
    choice = Choice(drop_invalid=arguments.drop_invalid, date_format=arguments.date_format)
    found = Predictions(model, table, choice, arguments.probabilities)
    warn(found.notes)
    attempt = Attempts()
    if arguments.output:
        with attempt.to("write the predictions"):
            write_csv(arguments.output, found.rows())
    with printing():
        if arguments.json:
            each_row = (None if row[0] is None else row for row in zip(*found.outputs.values(), strict=True))
            predictions = list(each_row) if model.more_targets else found.outputs["prediction"]
            content: dict[str, object] = {"rows": len(table), "predictions": predictions}
            content["scores"] = found.outputs.get("score")
            content |= {"targets": model.targets} if model.more_targets else {}
            print_json(content | ({"probabilities": found.probabilities} if arguments.probabilities else {}))
        elif not arguments.output:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8")  # so that `> out.csv` gets the same encoding as `-o out.csv`
            csv.writer(sys.stdout, lineterminator="\n").writerows(found.rows())
        elif not attempt.failed:
            print(f"Wrote {count(len(table), 'row')} to {arguments.output}.")
    return int(attempt.failed)
