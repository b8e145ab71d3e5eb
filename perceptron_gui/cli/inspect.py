"""`perceptron-gui inspect`: say how a table is read."""

from argparse import Namespace
from dataclasses import asdict

from perceptron_gui.cli.common import as_read, data_of, print_fields, print_json
from perceptron_gui.cli.streams import printing
from perceptron_gui.core.data.dataset import Dataset
from perceptron_gui.core.support import listing
from perceptron_gui.files.tables.table import Table
from perceptron_gui.files.tables.text.layout import DELIMITERS


def run(arguments: Namespace) -> int:
    table, data = data_of(arguments)
    with printing():
        _describe(table, data, as_json=arguments.json)
    return 0


def _describe(table: Table, data: Dataset, *, as_json: bool) -> None:
    counts = dict(zip(data.names, data.counts, strict=True))
    if as_json:
        means = [float(data.column(at).mean()) for at in range(len(data.features))]
        format = {name: value for name, value in asdict(table.format).items() if name != "are_drawings"}
        found = as_read(data) | {"feature_means": means, "class_counts": counts or None, "format": format}
        found |= {"image_shape": data.image_shape, "grouped_by": data.grouped_by or None, "notes": data.notes}
        print_json(found)
        return
    form = table.format
    parts = [f"sheet {form.sheet}"] if form.sheet else []
    if form.delimiter:
        separator = DELIMITERS.get(form.delimiter, form.delimiter)
        mark = "point" if form.decimal == "." else "comma"
        parts = [str(form.encoding), f"separated by {separator}", f"decimal {mark}"]
    lines = {
        "Format": ", ".join([*parts, "with a header" if form.header else "no header"]),
        "Rows": f"{len(data):,}",
        "Features": "pictures of {} × {} pixels".format(*data.image) if data.image else listing(data.features, 30),
        "Target": listing(data.targets, 30),
    }
    if data.shares_scale and not parts:
        del lines["Format"]
    if data.grouped_by:
        lines["Groups"] = data.grouped_by
    if data.dropped_rows:
        lines["Rows"] += f" ({data.dropped_rows:,} more left out)"
    if counts:
        lines["Classes"] = listing([f"{name} ({amount:,})" for name, amount in counts.items()], 50)
    else:
        lines["Target"] += " (quantities)" if data.more_targets else " (a quantity)"
    print_fields(lines)
