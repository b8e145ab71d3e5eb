"""Quoting a command for a shell. The words hold names from users' files, which must stay text."""

import re
import shlex
import sys
from collections.abc import Sequence
from typing import NamedTuple


class Line(NamedTuple):
    text: str
    shell: str  # the shells that it is for, in words


def for_this_system(words: Sequence[str]) -> Line:
    return for_windows(words) if sys.platform == "win32" else Line(shlex.join(words), "bash or zsh")


def for_windows(words: Sequence[str]) -> Line:
    """In double quotes, which both Windows shells read alike unless a word holds a sign that one of them expands."""
    suits_both = not any(re.search(r'[%$`"“”„]|\\$', word) for word in words)
    shell = "Command Prompt or PowerShell" if suits_both else "Command Prompt (not PowerShell)"
    return Line(" ".join(map(_quoted_for_cmd, words)), shell)


def _quoted_for_cmd(word: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_.:/\\=+-]+", word):
        return word
    # %NAME% is expanded even in quotes, so each percent sign goes outside them, after the escape ^.
    # A part with a colon keeps its quotes, or %NAME:a=b^% would be a substitution.
    parts = [part if re.fullmatch(r"[A-Za-z0-9_./+-]*", part) else _in_quotes(part) for part in word.split("%")]
    return "^%".join(parts) or '""'


def _in_quotes(text: str) -> str:
    """Backslashes are doubled before a quote. A quote is doubled too, which keeps the shell inside the quotes."""
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", re.sub(r"[\r\n]", " ", text)).replace('"', '""') + '"'
