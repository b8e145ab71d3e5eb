"""What the user asks of a table's columns and rows."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from perceptron_gui.core.data.encoding import FILLS
from perceptron_gui.core.rules import predicts_quantity
from perceptron_gui.core.support import SettingError, quoted

Columns = Sequence[str | int]
NO_GROUPS = "none"


@dataclass(frozen=True, kw_only=True)
class Choice:
    """Each field but `quantity` is the data option of that name. One that is None is chosen automatically."""

    target: str | int | None = None
    targets: Columns | None = None  # several quantities, in place of `target`
    features: Columns | None = None
    ignore: Columns | None = None
    classes: Sequence[object] | None = None
    positive: object | None = None
    quantity: bool | None = None  # True for regression, False for classes
    drop_invalid: bool = False
    encode: bool = True
    match_case: bool | None = None
    categorical: Columns | None = None
    numeric: Columns | None = None
    date_format: str | None = None
    missing: str = "median"
    groups: str | int | None = None  # a column, or NO_GROUPS

    @staticmethod
    def of(model: str | None, **options: Any) -> "Choice":
        """From the command's or the API's options. A list may be given as text with commas."""
        options = {name: value for name, value in options.items() if value is not None}
        if predicts_quantity(model) and options.keys() & {"classes", "positive"}:
            raise SettingError(f"--classes and --positive do not apply to --model {model}.")
        if options.get("missing", "drop") not in FILLS:
            raise SettingError(f"--missing must be one of {', '.join(FILLS)}, not {quoted(options['missing'])}.")
        for name in options.keys() & {"targets", "features", "ignore", "classes", "categorical", "numeric"}:
            options[name] = as_list(options[name])
        if "targets" in options:
            if options.keys() & {"target", "classes", "positive"}:
                raise SettingError("--targets cannot be used with --target, --classes or --positive.")
            if model is not None and not predicts_quantity(model):
                raise SettingError(f"--targets names quantities, so it needs --model linear, and not {model}.")
            if not options["targets"]:
                raise SettingError("--targets must name at least one column.")
            return Choice(quantity=True, **options)
        return Choice(quantity=None if model is None else predicts_quantity(model), **options)


def as_list(items: Any) -> list[Any]:
    if not isinstance(items, str):
        return [items] if isinstance(items, int | float) else list(items)
    try:
        return next(csv.reader([items], skipinitialspace=True), [])
    except csv.Error:
        raise SettingError(f"The list {quoted(items)} has a line break. Separate its items with commas.") from None


def na_codes(given: Any) -> tuple[str, ...] | None:
    """`Format.na`, from the option."""
    return None if given is None else tuple(filter(None, (str(code).strip() for code in as_list(given))))
