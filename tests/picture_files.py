"""Pictures of digits, in the files that people have them in."""

import gzip
import struct

import numpy as np
from PIL import Image
from sklearn.datasets import load_digits


def digits(count, side=8):
    """(count, side, side) bytes and their labels. Larger ones have a margin, and are as sparse as MNIST's."""
    found, inner = load_digits(), side if side == 8 else side * 5 // 7
    small = (found.images[:count] * 255 / 16).astype(np.uint8)
    images = np.array([Image.fromarray(each).resize((inner, inner), Image.Resampling.BICUBIC) for each in small])
    if side > 8:
        before = (side - inner) // 2
        images = np.pad(images * (images > 60), [(0, 0), *[(before, side - inner - before)] * 2])
    rows = np.arange(count) % len(images)
    return images[rows], found.target[rows].astype(np.uint8)


def write_idx(folder, images, labels, names=("train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz")):
    """Returns the file of images."""
    for name, array in zip(names, (images, labels), strict=True):
        content = struct.pack(f">2xBB{array.ndim}I", 8, array.ndim, *array.shape) + array.tobytes()
        (folder / name).write_bytes(gzip.compress(content, 1) if name.endswith(".gz") else content)
    return folder / names[0]


def write_folder(folder, images, labels):
    for at, (image, label) in enumerate(zip(images, labels, strict=True)):
        (folder / str(label)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / str(label) / f"{at:04}.png")
    return folder
