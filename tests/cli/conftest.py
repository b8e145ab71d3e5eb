import json
import shlex
from pathlib import Path

import pytest

from perceptron_gui.cli.main import main


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("li.csv").write_text("a,b,label\n3,3,yes\n4,3,yes\n1,1,no\n")
    Path("line.csv").write_text("x,y\n1,2.5\n2,4.5\n4,8.5\n")


@pytest.fixture
def command(capsys):
    def command(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in line and out else out, err

    return command
