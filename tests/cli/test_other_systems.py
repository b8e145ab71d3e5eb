"""What differs on Windows and macOS, as far as any system can test it."""

import codecs
import os
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_gui import InputError
from perceptron_gui.files import atomic
from perceptron_gui.files.csv_out import write_csv
from perceptron_gui.files.export.command import for_this_system, for_windows
from tests.making import through_the_shell


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_output_is_utf8_whatever_the_code_page(encoding):
    Path("falls.csv").write_text("x₂,y\n1,-9.9\n2,-10.9\n4,-12.9\n5,-13.9\n", encoding="utf-8")
    words = [sys.executable, "-m", "perceptron_gui", "train", "falls.csv", "--terms", "x1,x1^4", "--epochs", "3"]
    environment = os.environ | {"PYTHONIOENCODING": encoding, "PYTHONPATH": os.pathsep.join(sys.path)}
    text = subprocess.check_output(words, env=environment).decode()
    assert "\\" not in text
    assert " x₂⁴ − " in text


def test_a_file_has_a_byte_order_mark_exactly_if_it_needs_one(command):
    rows = [["a"]] * 2500
    write_csv("plain.csv", rows)
    write_csv("late.csv", [*rows, ["é"]])
    assert Path("plain.csv").read_bytes() == b"a\n" * 2500
    assert Path("late.csv").read_bytes() == codecs.BOM_UTF8 + b"a\n" * 2500 + "é\n".encode()
    Path("names.csv").write_text("x₂,y\n1,sí\n2,no\n", encoding="utf-8")
    command("train names.csv -o w.json --history h.csv")
    command("predict w.json names.csv -o p.csv")
    assert all(Path(name).read_bytes().startswith(codecs.BOM_UTF8) for name in ("h.csv", "p.csv"))
    assert command("predict w.json names.csv")[1].startswith("x₂,")


def test_an_output_can_be_thrown_away(command):
    status, _, error = command(f"train li.csv --history {os.devnull}")
    assert (status, error) == (0, "")


@pytest.mark.parametrize("refusals", [2, 100])
def test_a_file_that_another_program_holds(monkeypatch, refusals):
    replace, tries = Path.replace, []

    def held(source, target):
        tries.append(target)
        if len(tries) <= refusals:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(atomic.time, "sleep", lambda seconds: None)
    before = Path("li.csv").read_text()
    if refusals == 2:
        write_csv("li.csv", [["new"]])
    else:
        with pytest.raises(InputError, match=r"another program .* Excel"):
            write_csv("li.csv", [["new"]])
    assert Path("li.csv").read_text() == ("new\n" if refusals == 2 else before)
    assert not list(Path().glob("*.part"))


def test_names_that_differ_in_case_are_one_file_on_macos(monkeypatch):
    monkeypatch.setattr(atomic.sys, "platform", "darwin")
    assert atomic.same_file("out.csv", "OUT.csv")
    assert not atomic.same_file("out.csv", "li.csv")


def test_names_stay_text_in_this_systems_shell():
    words = [">50K", "R&D.csv", "a b|c", "%PATH%", "%d/%m/%Y", '"a,b",c', "C:\\my files\\", "$(x) `y`", "it's^", "(a)"]
    before = set(Path().iterdir())
    assert through_the_shell(for_this_system(["perceptron-gui", *words]).text) == words
    assert set(Path().iterdir()) == before


def test_the_windows_line_says_which_shell_it_suits():
    assert for_windows(["train", "R&D.csv", "--positive", ">50K"]) == (
        'train "R&D.csv" --positive ">50K"',
        "Command Prompt or PowerShell",
    )
    assert for_windows(["$5", "%d/%m"]) == ('"$5" %"d/"%"m"', "Command Prompt (not PowerShell)")
