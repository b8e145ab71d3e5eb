"""Pictures, from each kind of file, and tables that only look like them."""

import struct
import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.io import savemat
from sklearn.datasets import load_breast_cancer

from perceptron_gui import InputError, read_data, train
from perceptron_gui.core.settings import Settings
from perceptron_gui.core.training import problem
from tests.picture_files import digits, write_folder, write_idx

IMAGES, LABELS = digits(60, 14)
ROWS = IMAGES.reshape(60, -1)


def is_ours(data):
    """Whether it shows the same pictures with the same labels, in any order."""
    shown = zip(data.y.astype(int).tolist(), data.image.grids(data.X).tolist(), strict=True)
    return sorted(shown) == sorted(zip(LABELS.tolist(), IMAGES.tolist(), strict=True))


@pytest.mark.parametrize(
    "names",
    [
        ("train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz"),
        ("t10k-images.idx3-ubyte", "t10k-labels.idx1-ubyte"),
        ("train-images-idx3-ubyte", "train-labels-idx1-ubyte.gz"),
        ("a-images-idx3-ubyte/a-images-idx3-ubyte", "a-labels-idx1-ubyte/a-labels-idx1-ubyte"),
    ],
)
def test_idx_finds_its_labels(tmp_path, names):
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
    data = read_data(write_idx(tmp_path, IMAGES, LABELS, names))
    assert is_ours(data)
    assert data.X.dtype == np.float64
    assert np.array_equal(train(data, epochs=1).weights, train(data, epochs=1, scaling="shared").weights)


def test_idx_says_what_is_wrong(tmp_path):
    images = write_idx(tmp_path, IMAGES, LABELS, ("pictures", "answers"))
    with pytest.raises(InputError, match="labels were not found"):
        read_data(images)
    with pytest.raises(InputError, match="only labels"):
        read_data(tmp_path / "answers")
    assert is_ours(read_data(images, labels=tmp_path / "answers"))
    write_idx(tmp_path, IMAGES, LABELS[1:], ("pictures", "answers"))
    with pytest.raises(InputError, match="59 labels, but there are 60 rows"):
        read_data(images, labels=tmp_path / "answers")
    images.write_bytes(images.read_bytes()[:-5])
    with pytest.raises(InputError, match="damaged IDX"):
        read_data(images)
    images.write_bytes(struct.pack(">2xBB3I", 8, 3, 2**31, 28, 28))
    with pytest.raises(InputError, match="limit"):
        read_data(images)


@pytest.mark.parametrize("header", ["", "kind\n"])
def test_any_table_takes_labels_from_a_second_file(tmp_path, header):
    (tmp_path / "x.csv").write_text("a,b\n1,2\n3,1\n0,5\n4,4\n")
    (tmp_path / "y.txt").write_text(header + "a cat\nnot a cat\na cat\nnot a cat\n")
    data = read_data(tmp_path / "x.csv", labels=tmp_path / "y.txt")
    assert (data.features, data.y.tolist()) == (("a", "b"), ["a cat", "not a cat"] * 2)


@pytest.mark.parametrize("label_first", [True, False])
@pytest.mark.parametrize("has_header", [True, False])
def test_a_csv_of_pixels_is_recognised_and_no_number_changes(tmp_path, label_first, has_header):
    frame = pd.DataFrame(ROWS).add_prefix("pixel")
    frame.insert(0 if label_first else 196, "label", LABELS)
    frame.to_csv(tmp_path / "digits.csv", index=False, header=has_header)
    data, plain = read_data(tmp_path / "digits.csv"), read_data(tmp_path / "digits.csv", image_shape="none")
    assert is_ours(data)
    assert plain.image_shape is None
    assert np.array_equal(train(data, epochs=3).weights, train(plain, epochs=3).weights)


def test_arrays_of_pictures(tmp_path):
    np.savez(tmp_path / "keras.npz", x_train=IMAGES, y_train=LABELS, x_test=IMAGES[:9], y_test=LABELS[:9])
    np.savez(tmp_path / "colour.npz", X=np.repeat(IMAGES[..., None], 3, axis=3), y=LABELS)
    savemat(tmp_path / "ng.mat", {"X": IMAGES.transpose(0, 2, 1).reshape(60, -1) * 1.0, "y": LABELS[:, None]})
    savemat(tmp_path / "rows.mat", {"X": ROWS, "y": LABELS[:, None]})
    for name in ("keras.npz", "colour.npz", "ng.mat", "rows.mat"):
        assert is_ours(read_data(tmp_path / name)), name
    assert np.array_equal(read_data(tmp_path / "ng.mat").X[0], IMAGES[0].T.ravel())  # as Ng's weights need them
    assert train(IMAGES, LABELS).predict(IMAGES).tolist() == LABELS.tolist()


def _measurements():
    random = np.random.default_rng(0)
    months = 0.4 * np.sin(np.arange(144) * np.pi / 6 + random.uniform(0, 6, (80, 1)))
    yield "noise", random.normal(size=(80, 64))
    yield "a survey", random.integers(1, 6, (80, 100))
    yield "answers that agree", (random.integers(1, 5, (80, 1)) + random.integers(0, 2, (80, 64)))
    yield "counts of words", random.poisson(0.2, (80, 400))
    yield "spectra", np.cumsum(random.normal(0, 0.01, (80, 100)), axis=1)
    yield "twelve years of temperatures", 11 + 20 * months
    yield "tumours", np.tile(load_breast_cancer().data[:80], 3)[:, :81]


@pytest.mark.parametrize(("name", "X"), list(_measurements()), ids=lambda each: each if isinstance(each, str) else "")
def test_measurements_are_not_pictures(name, X):
    assert read_data(pd.DataFrame(X).add_prefix("f").assign(label=np.arange(80) % 2)).image_shape is None


def test_a_shape_must_fit():
    with pytest.raises(InputError, match="100 pixels, but there are 196 features"):
        train(ROWS, LABELS, image_shape=(10, 10))
    with pytest.raises(InputError, match="such as 28x28"):
        train(ROWS, LABELS, image_shape="large")


def test_shared_scaling_divides_by_the_largest_training_value():
    X = ROWS * 0.5
    ours = train(X, LABELS, scaling="shared", model="logistic", lr=0.5, epochs=5)
    by_hand = train(X / X.max(), LABELS, scale=False, model="logistic", lr=0.5, epochs=5)
    assert ours.weights * X.max() == pytest.approx(by_hand.weights)


@pytest.mark.parametrize(
    "settings", [{}, {"scale": False}, {"scaling": "min-max"}, {"kernel": "rbf"}, {"terms": "x90^2, x91*x92"}]
)
def test_bytes_train_as_floats_do(settings):
    held_as_bytes = train(IMAGES, LABELS, epochs=2, test_size=0.2, **settings)
    plain = {"scaling": "shared"} if settings.get("scale", True) else {}
    floats = train(ROWS * 1.0, LABELS, epochs=2, test_size=0.2, image_shape="none", **plain | settings)
    assert np.array_equal(held_as_bytes.scores(ROWS), floats.scores(ROWS))


def test_an_older_problem_scales_its_pictures_again(monkeypatch):
    monkeypatch.setattr(problem, "_MANY_PIXELS", 0)
    data = replace(read_data(pd.DataFrame(ROWS).assign(label=LABELS)), X=ROWS)
    first = problem.Problem(data, Settings(test_size=0.2).resolved(data)).train
    expected = first.X.copy()
    train(IMAGES, LABELS, epochs=1)
    assert "X" not in vars(first)
    assert np.array_equal(first.X, expected)


def test_a_folder_gives_what_the_same_pictures_give_in_idx(tmp_path):
    write_folder(tmp_path, IMAGES, LABELS)
    for stray in ("3/Thumbs.db", "3/._0003.png", "notes.txt", ".DS_Store"):
        (tmp_path / stray).write_bytes(b"\0junk")
    data = read_data(tmp_path)
    assert is_ours(data)
    assert "3/Thumbs.db and notes.txt" in data.notes[0]


def test_a_picture_is_the_same_however_it_was_saved(tmp_path):
    upright = np.full((40, 30), 255, np.uint8)
    upright[5:35, 6:12] = upright[28:35, 6:26] = 0
    picture, turned = Image.fromarray(upright), Image.Exif()
    turned[0x0112] = 6
    (tmp_path / "L").mkdir(), (tmp_path / "other").mkdir()
    for name in ("L/0.png", "other/0.png", "other/1.png", "other/2.png", "other/3.png"):
        picture.save(tmp_path / name)
    picture.convert("RGB").save(tmp_path / "L/colour.JPG", quality=95)
    picture.convert("CMYK").save(tmp_path / "L/print.jpg", quality=95)
    picture.convert("P").save(tmp_path / "L/palette.gif")
    picture.rotate(90, expand=True).save(tmp_path / "L/phone.jpg", exif=turned, quality=95)
    picture.resize((900, 1200), Image.Resampling.NEAREST).save(tmp_path / "L/large.jpeg")
    Image.fromarray(upright.astype(np.uint16) * 257).save(tmp_path / "L/deep.png")
    Image.fromarray(np.dstack([0 * upright] * 3 + [255 - upright])).save(tmp_path / "L/see-through.png")
    Image.fromarray(np.dstack([0 * upright + 255] * 3 + [255 - upright])).save(tmp_path / "other/white.png")
    data = read_data(tmp_path)
    assert data.image_shape == (40, 30)
    assert np.abs(data.X - (255 - upright.ravel())).mean(axis=1).max() < 9
    assert read_data(tmp_path, image_shape=(8, 6)).X.shape == (13, 48)


def test_drawings_on_paper_are_read_as_mnist_is_and_photographs_as_they_are(tmp_path):
    images = np.where(IMAGES > 128, 255, 0).astype(np.uint8)
    light, dark = (
        write_folder(tmp_path / "light", images, LABELS),
        write_folder(tmp_path / "dark", 255 - images, LABELS),
    )
    assert np.array_equal(read_data(light).X, read_data(dark).X)
    kaggle = pd.DataFrame(images.reshape(60, -1)).add_prefix("pixel").assign(digit=LABELS)
    assert train(kaggle, target="digit", test_file=dark).test.accuracy == 1
    photos = np.random.default_rng(0).integers(90, 256, (6, 9, 9), np.uint8)
    assert np.array_equal(
        read_data(write_folder(tmp_path / "photos", photos, [0, 0, 0, 1, 1, 1])).X.ravel(), photos.ravel()
    )


def test_what_a_folder_cannot_give_is_named(tmp_path):
    with pytest.raises(InputError, match="no PNG or JPG"):
        read_data(tmp_path)
    folder = write_folder(tmp_path / "train", IMAGES[:20], LABELS[:20])
    with pytest.raises(InputError, match='holds the classes: "train"'):
        read_data(tmp_path)
    with pytest.raises(InputError, match="subfolder of its own"):
        read_data(folder / "3")
    whole = (folder / "3/0003.png").read_bytes()
    (folder / "3/cut.png").write_bytes(whole[: len(whole) // 2])
    (folder / "4/empty.jpg").touch()
    with pytest.raises(InputError, match=r"3/cut.png and 4/empty.jpg cannot be read"):
        read_data(folder)
    for side in (10_000, 100_000):  # the header alone says so
        header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
        (folder / "0/huge.png").write_bytes(whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:])
        with pytest.raises(InputError, match=r"huge.png has more pixels than the limit"):
            read_data(folder)


def test_a_wide_table_of_small_whole_numbers_is_read_exactly(tmp_path):
    X = np.random.default_rng(0).integers(0, 256, (300, 600)).astype(float)
    X[:, 7], X[299, 9], X[5, 11] = np.arange(300) % 256, 0.5, 256
    np.savetxt(tmp_path / "wide.csv", np.column_stack([X, np.arange(300) % 2]), "%g", ",")
    assert np.array_equal(read_data(tmp_path / "wide.csv").X, X)
