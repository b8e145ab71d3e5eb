"""A folder of pictures, with a subfolder for each class. Pillow decodes them."""

import warnings
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageOps, ImageStat

from perceptron_gui.core.data.images import ImageForm, edges, have_plain_ground
from perceptron_gui.core.support import Progress, count, limits, listing, quoted
from perceptron_gui.files.refusal import Refused, check_cells
from perceptron_gui.files.tables.column import Column
from perceptron_gui.files.tables.source import Declared, Parsed

_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".pbm")
_DECODERS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_FAINTEST = 5  # of a thin stroke, once its picture is made small
_USUAL_SHAPE, _LARGEST_KEPT = (28, 28), 64  # pictures that are larger, or of many sizes, are brought to the first


def read(folder: Path, shape: tuple[int, int] | None, are_drawings: bool | None, progress: Progress) -> Parsed:
    """Without subfolders, the pictures have no target, and can only be predicted. The arguments are as in `Format`."""
    name, (paths, notes) = folder.resolve().name, _listed(folder, progress)
    check_cells(len(paths), int(np.prod(shape or _USUAL_SHAPE)), name)
    pictures, broken = [], []
    for at, path in enumerate(paths):
        progress(at / len(paths))
        try:
            pictures.append(_grey(folder / path, max((_LARGEST_KEPT, *(shape or ())))))
        except Refused:
            raise
        except (OSError, SyntaxError, ValueError, EOFError):
            broken.append(path.as_posix())
    if broken:
        raise Refused(f"In {name}, {listing(broken, 5)} cannot be read as a picture. Mend or remove what is damaged.")
    sizes = Counter(size for _, size in pictures)
    (width, height), most = sizes.most_common(1)[0]
    is_kept = max(width, height) <= _LARGEST_KEPT and 2 * most > len(paths)
    height, width = shape or ((height, width) if is_kept else _USUAL_SHAPE)
    check_cells(len(paths), height * width, name)
    if resized := len(paths) - sizes[width, height]:
        notes.append(f"Brought {count(resized, 'picture')} to {height} × {width} pixels. --image-shape sets the size.")
    pixels = np.stack([_fitted(picture, width, height) for picture, _ in pictures])
    paper = np.median(edges(pixels), axis=1)[:, None, None]
    darkest = pixels.min(axis=(1, 2), keepdims=True)
    if are_drawings is None:
        are_drawings = have_plain_ground(pixels) and np.mean((paper > 127) & (paper - darkest > _FAINTEST)) > 0.8
    if are_drawings and (on_paper := (paper > 127) & (darkest < paper)).any():
        ink = (paper - pixels).clip(0) * (255 / np.maximum(paper - darkest, 1))
        pixels = np.where(on_paper, ink.round().astype(np.uint8), pixels)
        notes.append(f"Took {count(int(on_paper.sum()), 'picture')} for ink on paper: the paper is 0, and the ink 255.")
    columns = [Column.of_numbers(f"x{at}", values) for at, values in enumerate(pixels.reshape(len(paths), -1).T, 1)]
    columns.insert(0, _texts("file", [path.as_posix() for path in paths]))
    image, left_out = ImageForm(height, width, one_scale=True), {0: "the pictures' names"}
    declared = Declared(has_layout=True, left_out=left_out, image=image)
    if len(paths[0].parts) == 1:
        hint = f"{name} has pictures, but no classes. Put each class's pictures in a subfolder of its own."
        return Parsed(columns, replace(declared, no_target=hint), notes=tuple(notes))
    declared = replace(declared, target=len(columns), categories=frozenset([len(columns)]))
    return Parsed([*columns, _texts("label", [path.parts[0] for path in paths])], declared, notes=tuple(notes))


def _listed(folder: Path, progress: Progress) -> tuple[list[Path], list[str]]:
    """The pictures' paths inside the folder, and a note on the files that were skipped."""
    files = []
    for path in folder.rglob("*"):
        progress(0)
        inside = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__MACOSX")) for part in inside.parts):
            files.append(inside)
    files.sort(key=Path.as_posix)
    paths = [path for path in files if path.suffix.lower() in _SUFFIXES]
    paths = [path for path in paths if len(path.parts) > 1] or paths
    if not paths:
        raise Refused(f"Cannot read {folder}: it is a folder, and has no PNG or JPG pictures.")
    if all(len(path.parts) > 2 for path in paths):
        names = listing(sorted({quoted(path.parts[0]) for path in paths}))
        raise Refused(f"The pictures of {folder} are two folders deep. Open the one that holds the classes: {names}.")
    skipped = sorted(path.as_posix() for path in set(files).difference(paths))
    note = f"Skipped {count(len(skipped), 'file')} that no class has as a picture: {listing(skipped, 4)}."
    return paths, [note] if skipped else []


def _grey(path: Path, side: int) -> tuple[Image.Image, tuple[int, int]]:
    """Upright, and no larger than `side`; and the size that it had."""
    too_large = Refused(f"{path} has more pixels than the limit of {limits.PICTURE_PIXELS:,}.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_DECODERS) as opened:
            if opened.width * opened.height > limits.PICTURE_PIXELS:
                raise too_large
            opened.draft("L", (2 * side, 2 * side))  # a large JPEG decodes much faster at a smaller size
            picture = ImageOps.exif_transpose(opened)
    except Image.DecompressionBombError:
        raise too_large from None
    if picture.mode.startswith("I"):  # 16 bits, which converting would cut off
        picture = Image.fromarray((np.asarray(picture) / 257).round().clip(0, 255).astype(np.uint8))
    size, (grey, alpha) = picture.size, picture.convert("RGBA").convert("LA").split()
    is_light = alpha.getextrema() != (0, 0) and ImageStat.Stat(grey, alpha).extrema[0][0] > 200
    grey = Image.composite(grey, Image.new("L", size, 0 if is_light else 255), alpha)  # on a ground that shows it
    grey.thumbnail((side, side), Image.Resampling.BOX)
    return grey, size


def _fitted(picture: Image.Image, width: int, height: int) -> np.ndarray:
    """It keeps its proportions, and the rest is filled with the shade of its edge."""
    if picture.size == (width, height):
        return np.asarray(picture)
    grid, scale = np.asarray(picture), min(width / picture.width, height / picture.height)
    ground = Image.new("L", (width, height), int(np.median(edges(grid[None]))))
    across, down = (max(1, round(scale * side)) for side in picture.size)
    corner = (width - across) // 2, (height - down) // 2
    ground.paste(picture.resize((across, down), Image.Resampling.BILINEAR), corner)
    return np.asarray(ground)


def _texts(name: str, texts: list[str]) -> Column:
    codes, spellings = pd.factorize(np.array(texts, object))
    return Column.of_texts(name, len(texts), np.arange(len(texts)), codes, list(spellings))
