"""`perceptron-gui inspect`."""

from argparse import Namespace
from dataclasses import asdict

from perceptron_gui.cli.common import as_read, data_of, print_fields, print_json
from perceptron_gui.core.support.text import listing
from perceptron_gui.files.tables.layout import DELIMITERS


def run(arguments: Namespace) -> int:
    table, data = data_of(arguments)
    counts = dict(zip(data.names, data.counts, strict=True))
    if arguments.json:
        means = [float(data.column(at).mean()) for at in range(len(data.features))]
        found = {"feature_means": means, "class_counts": counts or None, "format": asdict(table.format)}
        print_json(as_read(data) | found | {"notes": data.notes})
        return 0
    form = table.format
    parts = [f"sheet {form.sheet}"]
    if form.delimiter:
        separator = DELIMITERS.get(form.delimiter, form.delimiter)
        parts = [
            str(form.encoding),
            f"separated by {separator}",
            f"decimal {'point' if form.decimal == '.' else 'comma'}",
        ]
    kind = listing([f"{name} ({amount:,})" for name, amount in counts.items()], 50)
    print_fields(
        {
            "Format": ", ".join([*parts, "with a header" if form.header else "no header"]),
            "Rows": f"{len(data):,}" + (f" ({data.dropped_rows:,} more left out)" if data.dropped_rows else ""),
            "Features": listing(data.features, 30),
            "Target": data.target + ("" if counts else " (a quantity)"),
        }
        | ({"Classes": kind} if counts else {})
    )
    return 0
