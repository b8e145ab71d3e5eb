"""The weights file: versioned JSON, in the data's own units. docs/formats.md describes it.

A run may also start from the named matrices of another program's .mat or .npz.
"""

import json
import math
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.core.features.pipeline import Pipeline
from perceptron_gui.core.features.terms import FUNCTIONS, MOST_POWER, Factor, Term
from perceptron_gui.core.features.transforms import Kernel, Scaling, term_count
from perceptron_gui.core.models.model import Centred, Model
from perceptron_gui.core.models.threshold import checked
from perceptron_gui.core.support import Floats, InputError, listing, silent
from perceptron_gui.core.support.limits import MAGNITUDE
from perceptron_gui.files.atomic import PathLike, reason, replacing
from perceptron_gui.files.npy import read_npy
from perceptron_gui.files.refusal import Refused, check_cells, check_size, require
from perceptron_gui.files.versions import check_version, settled_settings, stored_settings, version_for
from perceptron_gui.files.weights import encoding as recipes
from perceptron_gui.session.loaded_weights import NAME, Matrices

FORMAT = "perceptron-gui weights"
# The exceptions that JSON with the wrong structure can cause while it is read.
DAMAGE = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)


def split_weights(W: Floats) -> dict[str, Any]:
    """Split W, of shape (outputs, 1 + terms), into a bias and a list of weights. Several outputs get one of each."""
    W = (W[0] if len(W) == 1 else W) + 0.0  # adding 0.0 turns -0.0 into 0.0
    return {"bias": W[..., 0].tolist(), "weights": W[..., 1:].tolist()}


def weights_content(model: Model) -> dict[str, Any]:
    """The bias and weights in the data's units, with the centred form if it is needed; or a network's layers."""
    if model.hidden:
        layers = [W + 0.0 for W in model.layers]
        return {"layers": [{"bias": W[:, 0].tolist(), "weights": W[:, 1:].tolist()} for W in layers]}
    if model.centred is None:
        return split_weights(model.W)
    centre, W = model.centred
    return split_weights(model.W) | {"centred": {"centre": centre.tolist(), **split_weights(W)}}


def _joined_weights(content: Any) -> Floats:
    return np.column_stack([np.atleast_1d(finite(content["bias"])), np.atleast_2d(finite(content["weights"]))])


def to_dict(model: Model) -> dict[str, Any]:
    settings = stored_settings(model.settings, only_used=True)
    settings.pop("finish", None)  # the weights are the same to any reader, however they were reached
    is_new = model.centred or model.threshold is not None
    content = {
        "format": FORMAT,
        "version": max(2 if is_new else 1, version_for(settings), recipes.encoding_version(model.pipeline.encoding)),
        "features": model.features,
        "target": model.target,
        "classes": model.classes,
        **weights_content(model),
        "settings": settings,
        **recipes.origin_content(model.origin),
    }
    if model.more_targets:
        content |= {"version": 3, "targets": model.targets}
    if model.medians:
        content["medians"] = model.medians()
    if model.ranges and not model.straight:
        content["ranges"] = model.ranges().tolist()
    if model.threshold is not None:
        content["threshold"] = model.threshold
    if model.pipeline.encoding:
        content["encoding"] = recipes.encoding_content(model.pipeline.encoding)
    if model.kernel:
        content["kernel"] = {"gamma": model.kernel.gamma, "rows": model.kernel.rows.tolist()}
        if scaling := model.pipeline.scaling:
            content["kernel"] |= {"mean": scaling.mean.tolist(), "deviation": scaling.deviation.tolist()}
    elif model.settings.degree != 1 or model.pipeline.terms:
        content["terms"] = model.terms
    if model.pipeline.terms:
        content["factors"] = [[list(factor) for factor in term] for term in model.pipeline.terms]
    return content


def from_dict(content: Any) -> Model:
    """Raises KeyError, TypeError or ValueError if the content is not what `to_dict` writes."""
    settings = settled_settings(content["settings"])
    features, classes = tuple(map(str, content["features"])), content["classes"]
    *hidden, W = map(_joined_weights, content["layers"] if settings.hidden else [content])
    centred = None
    terms = read_terms(content["factors"], len(features)) if settings.terms else None
    width, kernel, scaling = len(terms) if terms else term_count(len(features), settings.degree), None, None
    if settings.kernel in ("poly", "rbf"):
        about = content["kernel"]
        rows = finite(about["rows"]).reshape(-1, width)
        kernel = Kernel(settings.kernel, settings.kernel_degree, float(finite(about["gamma"])), rows)
        if "mean" in about:
            scaling = Scaling(finite(about["mean"]).reshape(width), finite(about["deviation"]).reshape(width))
        if kernel.gamma <= 0 or (scaling and (scaling.deviation <= 0).any()) or (np.abs(rows) > MAGNITUDE).any():
            raise ValueError("the kernel cannot be used")
        width = len(rows)
    for layer, units in zip(hidden, settings.hidden or (), strict=True):
        fits = layer.shape == (units, 1 + width) and not kernel and "centred" not in content
        require(fits, "the layers do not fit together")
        width = units
    are_labels = classes is None or (len(classes) > 1 and all(map(_is_label, classes)))
    require(are_labels, "the classes are not a list of labels")
    more_targets = () if classes else tuple(map(str, content.get("targets", ())))[1:]
    shape = len(classes) if classes and len(classes) > 2 else 1 + len(more_targets), 1 + width
    shapes = f"their shape is {W.shape}, and not {shape}"
    require(W.shape == shape, f"the weights do not match the features and classes: {shapes}")
    suits = settings.model is not None and settings.loss.predicts_quantity == (classes is None)
    require(suits, "the model does not suit the target")
    if "centred" in content:
        about = content["centred"]
        centred = Centred(finite(about["centre"]).reshape(len(features)), _joined_weights(about).reshape(W.shape))
    encoding = recipes.read_encoding(content["encoding"], len(features)) if "encoding" in content else None
    medians = finite(content["medians"]).reshape(len(features)) if "medians" in content and not encoding else None
    ranges = finite(content["ranges"]).reshape(len(features), 2) if "ranges" in content else None
    pipeline = Pipeline(settings.degree, scaling, kernel, encoding=encoding, terms=terms)
    model = Model(W, pipeline, features, str(content["target"]), classes and tuple(classes), settings, centred)
    model = replace(model, hidden=tuple(hidden), more_targets=more_targets, origin=recipes.read_origin(content))
    return replace(
        model,
        medians=None if medians is None else medians.tolist,
        ranges=None if ranges is None else ranges.copy,
        threshold=checked(content.get("threshold"), settings, len(classes or ()), "the threshold"),
    )


def read_terms(content: Any, features: int) -> tuple[Term, ...]:
    terms = tuple(tuple(Factor(function, int(at), int(power)) for function, at, power in term) for term in content)
    for function, at, power in (factor for term in terms for factor in term):
        is_usable = function in ("", *FUNCTIONS) and 0 <= at < features and 1 <= power <= MOST_POWER
        require(is_usable, "a term cannot be used")
    require(terms and all(terms), "a term is empty")
    return terms


def _is_label(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))


def finite(values: Any) -> Floats:
    """The values as an array. Raises ValueError if one is not a finite number."""
    array = np.array(values, np.float64)
    require(np.isfinite(array).all(), "a number is missing or not finite")
    return array


def save_json(model: Model, path: PathLike) -> None:
    with replacing(path) as file:
        file.write(json.dumps(to_dict(model), indent=2, ensure_ascii=False, allow_nan=False).encode() + b"\n")


def load_model(path: PathLike) -> Model:
    """Load weights from a JSON file, or from the copy of the JSON inside an NPZ file."""
    suffix = Path(path).suffix.lower()
    if suffix in (".csv", ".py"):
        raise InputError(f"{path} is not a weights file that can be opened again. Those end in .json or .npz.")
    if suffix == ".mat" or holds_other_arrays(Path(path)):
        raise InputError(
            f"{path} is not a weights file of ours. If it holds named matrices, they need their data: "
            "use train with --from-weights and --epochs 0, and save the result."
        )
    try:
        check_size(Path(path).stat().st_size, str(path))
        content = json.loads(_json_from_npz(path) if suffix == ".npz" else Path(path).read_bytes())
        check_version(content, FORMAT, str(path))
        return from_dict(content)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {reason(error)}.") from error
    except Refused:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, *DAMAGE) as error:
        raise InputError(f"{path} is damaged, or is not a weights file: {damage(error)}.") from error


def holds_other_arrays(path: Path) -> bool:
    """Whether this is an .npz file of data, and not of weights."""
    try:
        with zipfile.ZipFile(path) as archive:
            return path.suffix.lower() == ".npz" and "json.npy" not in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def _json_from_npz(path: PathLike) -> bytes:
    with zipfile.ZipFile(path) as archive, archive.open("json.npy") as member:
        check_size(archive.getinfo("json.npy").file_size, f"Unpacked, {path}")
        return bytes(read_npy(member, archive.getinfo("json.npy").file_size).item())


def damage(error: Exception) -> str:
    """Say what is wrong with a damaged file, as the end of a sentence."""
    return f"a part is missing ({error})" if isinstance(error, KeyError) else str(error).rstrip(".")


def load_start(path: PathLike) -> Model | Matrices:
    if not (is_matlab := Path(path).suffix.lower() == ".mat") and not holds_other_arrays(Path(path)):
        return load_model(path)
    from perceptron_gui.files.tables.formats import arrays, matlab, numpy_files  # they load pandas

    def matrices(shapes: arrays.Shapes, load: arrays.Load) -> Matrices:
        found = {}
        for name in filter(NAME.fullmatch, shapes):
            check_cells(math.prod(shapes[name]), 1, str(path))
            array = load(name)
            if array.ndim > 2 or not array.size or array.dtype.kind not in "biuf" or not np.isfinite(array).all():
                raise Refused(f"{name} in {path} is not a matrix of finite numbers.")
            found[name] = array.astype(np.float64)
        if not found:
            held = listing(list(shapes), 6) or "no arrays"
            raise Refused(f"{path} holds {held}, but no weights such as Theta1, or W1 and b1.")
        return found

    try:
        check_size(Path(path).stat().st_size, str(path))
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {reason(error)}.") from error
    if is_matlab:
        return matlab.with_arrays(str(path), content, silent, matrices)
    return numpy_files.with_arrays(str(path), content, matrices)
