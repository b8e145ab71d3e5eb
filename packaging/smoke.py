"""Use an installed command or a bundle for real, from an empty folder: `smoke.py PROGRAM`."""

import json
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

# Each file, and how it must begin.
_EXPORTS = [
    {"w.json": b"{", "f.png": b"\x89PNG"},
    {"w.csv": b"term,", "f.svg": b"<?xml"},
    {"w.npz": b"PK", "f.pdf": b"%PDF"},
    {"w.py": b'"""', "f.gif": b"GIF8"},
]


def check(program: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "PERCEPTRON_GUI_HOME": name}

        def run(*arguments: str) -> str:
            return subprocess.check_output([program, *arguments], cwd=folder, env=environment, text=True)

        (folder / "li.csv").write_text("3,3,1\n4,3,1\n1,1,-1\n")
        for files in _EXPORTS:
            weights, figure = files
            found = json.loads(
                run("train", "li.csv", "--order=file", "--no-scale", "--json", "-o", weights, "--plot", figure)
            )
            assert (found["bias"], found["weights"]) == (-3, [1, 1]), found
            for file, start in files.items():
                assert (folder / file).read_bytes().startswith(start), file
        assert json.loads(run("predict", "w.json", "li.csv", "--json"))["predictions"] == ["1", "1", "-1"]
        # The bundle has only a part of SciPy. This is MATLAB's version 4: a header, a name, and the columns.
        (folder / "li.mat").write_bytes(struct.pack("<5i2s6d", 0, 3, 2, 0, 2, b"X", 3, 4, 1, 3, 3, 1))
        assert json.loads(run("predict", "w.json", "li.mat", "--json"))["predictions"] == ["1", "1", "-1"]
        with subprocess.Popen([program, "li.csv"], cwd=folder, env=environment) as window:
            try:
                sys.exit(f"The window closed by itself, with status {window.wait(10)}.")
            except subprocess.TimeoutExpired:
                window.kill()
        assert not (folder / "errors.log").exists(), (folder / "errors.log").read_text()
    print(f"{program.name} trains, writes every export and opens its window.")


if __name__ == "__main__":
    check(Path(sys.argv[1]).absolute())
