"""Use an installed command or a bundle for real, from an empty folder: `smoke.py PROGRAM [WINDOWED_PROGRAM]`."""

import json
import os
import random
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

_PROJECT = Path(__file__).absolute().parents[1] / "tests" / "formats" / "project-1.perceptron"
# Each file, and how it must begin.
_EXPORTS = [
    {"w.json": b"{", "f.png": b"\x89PNG"},
    {"w.csv": b"term,", "f.svg": b"<?xml"},
    {"w.npz": b"PK", "f.pdf": b"%PDF"},
    {"w.py": b'"""', "f.gif": b"GIF8"},
]
_SECONDS = 300  # for one step, on a slow and busy machine


class Trial:
    """A program, and a folder that holds its data, its preferences and its compiled loops."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        self.environment = os.environ | {"PERCEPTRON_GUI_HOME": str(folder), "NUMBA_CACHE_DIR": str(folder)}
        if sys.platform == "linux" and "DISPLAY" not in os.environ:
            self.environment["QT_QPA_PLATFORM"] = "offscreen"

    def run(self, *arguments: str) -> dict:
        command = [self.program, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, cwd=self.folder, env=self.environment, timeout=_SECONDS))

    def has_compiled(self, loop: str = "") -> bool:
        return any(self.folder.glob(f"{loop}*.loop"))


def _exports(trial: Trial) -> None:
    (trial.folder / "li.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    for files in _EXPORTS:
        weights, figure = files
        found = trial.run("train", "li.csv", "--order=file", "--no-scale", "-o", weights, "--plot", figure)
        assert (found["bias"], found["weights"]) == (-3, [1, 1]), found
        for file, start in files.items():
            assert (trial.folder / file).read_bytes().startswith(start), file
    trial.run("train", "li.csv", "--plot", "li.html", "--worksheet", "li.pdf")
    assert all((trial.folder / name).stat().st_size > 5000 for name in ("li.html", "li.pdf", "li-key.pdf"))
    # The bundle has only a part of SciPy. This is MATLAB's version 4: a header, a name, and the columns.
    (trial.folder / "li.mat").write_bytes(struct.pack("<5i2s6d", 0, 3, 2, 0, 2, b"X", 3, 4, 1, 3, 3, 1))
    # Version 5 has a reader of its own: a header, then one matrix's class, shape, name and columns.
    matrix = struct.pack("<4I4I2I8s2I6d", 6, 8, 6, 0, 5, 8, 3, 2, 1, 1, b"X", 9, 48, 3, 4, 1, 3, 3, 1)
    header = b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + struct.pack("<2I", 14, len(matrix))
    (trial.folder / "li5.mat").write_bytes(header + matrix)
    _write_spreadsheet(trial.folder / "li.ods", [(3, 3), (4, 3), (1, 1)])
    for table in ("li.csv", "li.mat", "li5.mat", "li.ods"):
        assert trial.run("predict", "w.json", table)["predictions"] == ["1", "1", "-1"], table


def _homework(trial: Trial) -> None:
    (trial.folder / "li.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
    for bias, agrees in ((-3, True), (-2, False)):
        (trial.folder / "mine.csv").write_text(f"b,w1,w2\n1,3,3\n0,2,2\n-1,1,1\n-2,0,0\n-1,3,3\n-2,2,2\n{bias},1,1\n")
        assert trial.run("check", "li.csv", "mine.csv")["agrees"] == agrees
    (group,) = trial.run("experiment", "--generate=separable", "--repeats=20")["groups"]
    assert group["converged"] == 20, group


def _write_spreadsheet(path: Path, rows: list[tuple[int, int]]) -> None:
    cell = '<table:table-cell office:value-type="float" office:value="{}"></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Sheet">{body}</table:table>')


def _compiled_loops(trial: Trial) -> None:
    """XOR, with enough rows that the loops are compiled. No line can learn it, and a network must."""
    uniform = random.Random(0).uniform
    points = [(uniform(-1, 1), uniform(-1, 1)) for _ in range(20_000)]
    (trial.folder / "xor.csv").write_text("".join(f"{a},{b},{int(a * b > 0)}\n" for a, b in points))

    def accuracy(*options: str) -> float:
        trial.run("train", "xor.csv", *options, "-o", "w.json")
        predictions = trial.run("predict", "w.json", "xor.csv")["predictions"]
        return sum(found == str(int(a * b > 0)) for found, (a, b) in zip(predictions, points, strict=True)) / len(
            points
        )

    assert accuracy("--epochs=300") < 0.8
    assert trial.has_compiled()
    assert accuracy("--model=logistic", "--hidden=4", "--method=sgd", "--lr=0.03", "--epochs=20") > 0.8
    assert trial.has_compiled("backpropagate")


def _window(trial: Trial) -> None:
    """Open a project. That the program stays up proves little, since on Windows a crash shows a box and waits.

    The window replays the project's run and compiles its loop, so a compiled loop shows that it got that far.
    """
    project = shutil.copy(_PROJECT, trial.folder / "a lesson.perceptron")
    errors, deadline = trial.folder / "errors.log", time.monotonic() + _SECONDS
    with subprocess.Popen([trial.program, project], cwd=trial.folder, env=trial.environment) as window:
        try:
            while not trial.has_compiled():
                time.sleep(0.5)
                assert window.poll() is None, f"The window closed by itself, with status {window.returncode}."
                assert not errors.exists(), errors.read_text()
                assert time.monotonic() < deadline, "The window did not open the project."
        finally:
            window.kill()


def check(program: Path, windowed: Path | None = None) -> None:
    for step in (_exports, _homework, _compiled_loops, _window):
        subject = windowed if windowed and step is _window else program
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            step(Trial(subject, Path(name)))
    print(f"{program.name} reads tables, trains, compiles, writes every export and opens its window.")


if __name__ == "__main__":
    check(*(Path(argument).absolute() for argument in sys.argv[1:]))
