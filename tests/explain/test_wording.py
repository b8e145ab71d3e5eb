"""Text is only shown. Code tells verdicts, errors and notes apart by their kind."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import perceptron_gui
from perceptron_gui import read_data, train
from perceptron_gui.core.data.notes import About, is_about, note, read_note
from perceptron_gui.core.support.errors import MissingColumnsError, StrayWordError
from perceptron_gui.core.support.text import without_flags
from perceptron_gui.explain import verdict

SOURCE = Path(perceptron_gui.__file__).parent
SENTENCE = re.compile(r"(^|[._(])(verdict|message|advice|note|error|problem|obstacle|shortfall)(\.text|\.detail|\))?$")
SEARCHES = {"find", "index", "split", "partition", "removeprefix", "removesuffix", "replace"}
# pandas gives the line of a broken row only in its message. If that changes, the message is shown as it is.
READS_A_LIBRARY = "files/tables/text/body.py"


def searched(node):
    """The expressions whose text this node looks into."""
    match node:
        case ast.Attribute(value=text, attr="startswith" | "endswith"):
            return [text]
        case ast.Call(func=ast.Attribute(value=text, attr=method)) if method in SEARCHES:
            return [text]
        case ast.Call(func=ast.Attribute(value=ast.Name(id="re")), args=arguments):
            return arguments[1:]
        case ast.Compare(left=left, comparators=[right]):
            has_words = any(isinstance(side, ast.Constant) and isinstance(side.value, str) for side in (left, right))
            return [left, right] if has_words else []
    return []


def sentences_read(code):
    texts = [ast.unparse(text) for node in ast.walk(ast.parse(code)) for text in searched(node)]
    return [text for text in texts if SENTENCE.search(text)]


@pytest.mark.parametrize(
    "code",
    [
        "next(filter(verdict.startswith, WORDS))",
        "frame.verdict.text.split()[0]",
        "'rows need' in str(error)",
        "'--drop-invalid' in found.problem",
        "result.message == 'Converged'",
        "re.match('Filled', note)",
    ],
)
def test_reading_a_sentence_is_noticed(code):
    assert sentences_read(code)


def test_no_code_reads_a_sentence():
    found = {path.relative_to(SOURCE).as_posix(): sentences_read(path.read_bytes()) for path in SOURCE.rglob("*.py")}
    assert [name for name, texts in found.items() if texts] == [READS_A_LIBRARY]


def test_the_outcome_survives_other_words(monkeypatch):
    monkeypatch.setitem(verdict.HEADLINES, "converged", "Finished")
    result = train([[0], [1]], [0, 1])
    assert (result.outcome, result.message.split()[0]) == ("converged", "Finished")


def test_errors_keep_their_class_on_the_way_out(tmp_path):
    good, other, stray = (tmp_path / name for name in ("good.csv", "other.csv", "stray.csv"))
    good.write_text("a,y\n1.5,p\n2.5,q\n")
    other.write_text("a,b\n1.5,3\n")
    stray.write_text("a,y\n" + "".join(f"{n}.5,{'pq'[n % 2]}\n" for n in range(30)) + "oops,p\n")
    with pytest.raises(MissingColumnsError):
        read_data(good, test_file=other)
    with pytest.raises(StrayWordError):
        read_data(good, test_file=stray)


@pytest.mark.parametrize("about", [About.WARNING, About.TEST_FILE, About.WARNING | About.TEST_FILE])
def test_a_note_keeps_its_kind_in_a_project_and_a_pickle(about):
    made = note(about, "some rows were lost.")
    for again in (read_note(str(made)), pickle.loads(pickle.dumps(made))):
        assert (again, again.about, again.body) == (made, about, "some rows were lost.")
    assert not is_about(str(made), about), "the words alone say nothing"


def test_hints_for_the_command_are_found_by_their_flags():
    assert without_flags('Took "y" (--no-header). --target picks some other.') == 'Took "y".'
    assert without_flags("--test-size cannot be used.") == "--test-size cannot be used."
