"""Pickles from the first release name this module. Nothing else should."""

from typing import Any

from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.models import model


class Model:
    """Takes the fields of the first release's model, and makes today's from them."""

    def __setstate__(self, old: dict[str, Any]) -> None:
        pipeline = Pipeline(old["settings"].degree, old["scaling"], old["kernel"])
        names = old["features"], old["target"], old["classes"]
        self.current = model.Model(old["W"], pipeline, *names, old["settings"].with_usual_start())
