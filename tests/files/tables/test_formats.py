import gzip
import io
import random
import struct
import tracemalloc
import zipfile
import zlib

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from sklearn.datasets import dump_svmlight_file

from perceptron_gui import InputError, read_data, train
from perceptron_gui.cli.main import main
from perceptron_gui.core.support import limits
from perceptron_gui.files.tables.formats import libsvm
from perceptron_gui.files.weights.stored import load_model

X = np.array([[1.5, 0, 2], [0, -3.25, 0], [1234.5, 8, 0], [4, 0.125, 1e-9]])
Y = np.array([1, -1, 1, -1])
ROWS = [[*map(repr, row), str(label)] for row, label in zip(X.tolist(), Y, strict=True)]
CSV = "".join(",".join(row) + "\n" for row in ROWS)
HEAD = "@relation t\n@attribute a real\n@attribute b NUMERIC\n@attribute c integer\n@attribute y {-1,1}\n@data\n"


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def mat(packed=False, version="5", **arrays):
    return written(lambda file: scipy.io.savemat(file, arrays, format=version, do_compression=packed))


def npz(**arrays):
    return written(lambda file: np.savez_compressed(file, **arrays))


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


FILES = {
    "dense.arff": (HEAD + CSV).encode(),
    "spaced.arff": ("\ufeff% remark\n" + HEAD + CSV.replace(",", "\t")).replace("\n", "\r\n").encode(),
    "sparse.arff": (HEAD + "{0 1.5,2 2, 3 1}\n{1 -3.25}\n{0 1234.5, 1 8, 3 '1'}, {2}\n{0 4,1 .125,2 1e-9}").encode(),
    "one.svm": written(lambda file: dump_svmlight_file(X, Y, file, zero_based=False, comment="made up")),
    "zero": written(lambda file: dump_svmlight_file(X, Y, file, query_id=[1, 1, 2, 2])),
    "plain.mat": mat(X=X, y=Y, note="hello", rate=0.1),
    "packed.mat": mat(True, X=X, y=Y[:, None]),
    "sparse.mat": mat(X=scipy.sparse.csc_array(X), Y=Y),
    "turned.mat": mat(X=X.T, y=Y),
    "old.mat": mat(version="4", X=X, y=Y),
    "matrix.npy": written(lambda file: np.save(file, np.column_stack([X, Y]))),
    "fields.npy": written(lambda file: np.save(file, np.rec.fromarrays([*X.T, Y], names="a,b,c,d"))),
    "pair.npz": npz(x_test=X[:2], y_test=Y[:2], x_train=X, y_train=Y),
    "unnamed.npz": npz(arr_0=X, arr_1=Y.astype(str)),
    "orange.tab": ("a\tb\tc\ty\nc\tc\tcontinuous\td\n\t\t\tclass\n" + CSV.replace(",", "\t")).encode(),
    "plain.tab": ("a\tb\tc\ty\n" + CSV.replace(",", "\t")).encode(),
    "table.csv.gz": gzip.compress(CSV.encode()),
    "table.zip": zipped({"d/t.data": CSV, "d/t.names": "About", "__MACOSX/d/._t.data": "?", "README": "Hello"}),
}


@pytest.fixture
def save(tmp_path):
    def save(content, name="table"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_table(save, name):
    paths = [save(FILES[name], name)]
    if not name.endswith((".gz", ".zip")):
        paths += [save(gzip.compress(FILES[name]), name + ".gz"), save(zipped({name: FILES[name]}), "t.zip")]
    for path in paths:
        data = read_data(path)
        assert (data.X.tolist(), data.classes, data.values.tolist()) == (X.tolist(), ("-1", "1"), [1, 0, 1, 0])


@pytest.mark.parametrize("name", FILES)
def test_every_format_trains_tests_and_predicts(save, tmp_path, capsys, name):
    path, weights = str(save(FILES[name], name)), str(tmp_path / "w.json")
    assert main(["train", path, "--test-file", path, "-o", weights]) == 0
    capsys.readouterr()
    assert main(["predict", weights, path]) == 0
    rows = [line.split(",") for line in capsys.readouterr().out.splitlines()[1:]]
    assert [[float(cell) for cell in row[:5]] for row in rows] == np.column_stack([X, Y, Y]).tolist()


@pytest.mark.parametrize("name", FILES)
def test_damage_is_refused_in_a_sentence(save, name):
    assert len(read_data(save(FILES[name], name))) == 4
    dice, refused = random.Random(name), 0
    for _ in range(40):
        content = bytearray(FILES[name])
        at = dice.randrange(len(content))
        content[at : dice.choice([at + 1, at + 1, None])] = [dice.choice([0, 1, 39, 127, 255])]
        try:
            read_data(save(bytes(content), name))
        except InputError:
            refused += 1
    assert refused


def test_arff_quotes_gaps_and_nominal_values(save):
    path = save(
        "@RELATION t\n@attribute 'sky, now' {clear, 'it\\'s, 5% wet'} % remark\n@attribute grade{1,2,7}\n"
        "@attribute \"where\" {NA, EU}\n@data\nclear, 1, NA % remark\n'it\\'s, 5% wet',7,EU\n% remark\n"
        '?,?,?\nclear,?,EU\n{0 "it\'s, 5% wet", 1 2}\nclear,7,EU\n'
    )
    data = read_data(path, missing="drop")
    assert data.features == ("sky, now=it's, 5% wet", "grade=2", "grade=7")
    assert (data.X.tolist(), data.ids.tolist()) == ([[0, 0, 0], [1, 0, 1], [1, 1, 0], [0, 0, 1]], [1, 2, 5, 6])
    assert data.classes == ("EU", "NA")


def test_orange_roles(save):
    path = save(
        "kind\tsize\tcode\tage\tw\tsecret\nyes no\tc\td\tc\tc\tc\nclass\t\t\tmeta\tweight\ti\n"
        "yes\t1.5\t3\t9\t1\t5\nno\t2.5\t4\t7\t2\t1\nno\t?\t4\t7\t2\t1\nyes\t0.5\t4\t8\t1\t2\n",
        "t.tab",
    )
    data = read_data(path, missing="drop")
    assert (data.target, data.features, data.dropped_rows) == ("kind", ("size", "code=4"), 1)
    assert read_data(path, target="size", features=["age"]).features == ("age",)


def test_libsvm_in_pieces_and_with_a_narrower_test_file(save, monkeypatch):
    monkeypatch.setattr(libsvm, "_PIECE", 5)
    data = read_data(save(FILES["one.svm"]), test_file=save("1 1:7\n-1\n", "test"))
    assert (data.X.tolist(), data.test_file.X.tolist()) == (X.tolist(), [[7, 0, 0], [0, 0, 0]])


def test_matlab_text_labels_and_a_second_pair(save):
    species = np.array(["cat", "dog", "cat", "dog"], object)
    assert read_data(save(mat(meas=X, species=species))).classes == ("cat", "dog")
    path = save(mat(Xval=X[:2], yval=Y[:2], X=X, y=Y))
    assert (len(read_data(path)), len(read_data(path, sheet="xval"))) == (4, 2)


def npy_header(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return written(lambda file: np.lib.format.write_array_header_1_0(file, header))


REFUSED = {
    "index 1,000,000,000": "1 1:2\n-1 1000000000:1\n",
    "index 1 twice": "1 1:2 1:3\n",
    "Line 3 .* LIBSVM": "1 1:2\n\n1 2:x\n",
    "one label": "1,2 1:2\n",
    "250,000,000 numbers": "1 9000:1\n" * 30_000,
    "30,000 rows of 9,000": "@relation t\n" + "@attribute a real\n" * 9000 + "@data\n" + "{}\n" * 30_000,
    "Line 7 .* 2 values": HEAD + "1,2\n",
    "index from 0 to 3": HEAD + "{4 1}\n",
    "pickled": npz(X=X.astype(object), y=Y),
    "neither real numbers": npz(X=X * 1j, y=Y),
    "one value of y": npz(X=X, y=Y[:2]),
    "X and y": npz(a=Y, b=Y),
    "cut short": npy_header((2_000_000, 100)),
    "more rows": npy_header((10**9, 2)),
    "9,000 columns": mat(True, X=scipy.sparse.csc_array((100_000, 9000))),
    "known type": mat(X=X)[:176] + b"\x27" + mat(X=X)[177:],  # SciPy alone would crash
    "-v7": b"MATLAB 7.3 MAT-file" + bytes(600),
    "several files": zipped({"train.csv": CSV, "test.csv": CSV}),
    "another archive": gzip.compress(FILES["table.csv.gz"]),
    "damaged": FILES["table.csv.gz"][:-9],
}


@pytest.fixture
def peak():
    """The most memory that was asked for, in MB."""
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_their_cause_and_take_little_memory(save, cause, peak):
    with pytest.raises(InputError, match=cause):
        read_data(save(REFUSED[cause]))
    assert peak() < 100


def packed_mat(content):
    packed = zlib.compress(mat(X=X)[128:] + content)
    return mat() + struct.pack("<II", 15, len(packed)) + packed


@pytest.mark.parametrize(
    "pack", [gzip.compress, packed_mat, lambda big: zipped({"t.csv": big}), lambda big: zipped({"X.npy": big})]
)
def test_the_size_limit_holds_once_unpacked(save, monkeypatch, pack):
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    with pytest.raises(InputError, match=r"Unpacked.*limit"):
        read_data(save(pack(b"1,2\n" * 100_000)))


def test_weights_are_no_table_and_cannot_ask_for_memory(save, tmp_path, peak):
    train(read_data(save(CSV))).save(tmp_path / "w.npz")
    with pytest.raises(InputError, match="holds weights"):
        read_data(tmp_path / "w.npz")
    with pytest.raises(InputError, match="cut short"):
        load_model(save(zipped({"json.npy": npy_header((250_000_000,))}), "w.npz"))
    assert peak() < 100
