"""`perceptron-gui predict`: apply saved weights to the rows of a table."""

import csv
import io
import sys
from argparse import Namespace

from perceptron_gui.cli.common import print_json, protect, table_of, warn
from perceptron_gui.core.support.text import count
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.export.predictions import Predictions
from perceptron_gui.files.weights.stored import load_model


def run(arguments: Namespace) -> int:
    protect([arguments.weights, arguments.file], [arguments.output])
    model = load_model(arguments.weights)
    table = table_of(arguments, verbatim=True)
    found = Predictions(model, table, arguments.drop_invalid)
    warn(found.notes)
    if arguments.output:
        write_csv(arguments.output, found.rows())
    if arguments.json:
        print_json(
            {"rows": len(table), "predictions": found.outputs["prediction"], "scores": found.outputs.get("score")}
        )
    elif arguments.output:
        print(f"Wrote {count(len(table), 'row')} to {arguments.output}.")
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # so that `> out.csv` gets the same encoding as `-o out.csv`
        csv.writer(sys.stdout, lineterminator="\n").writerows(found.rows())
    return 0
