"""The licence texts that a bundle owes, found by asking who owns each file that went into it."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).absolute().parent
_LICENCE_NAME = re.compile(r"(^|/)(licen[cs]e|copying|notice|authors)|/sboms/.*cyclonedx", re.IGNORECASE)
_QT = {"pyside6_essentials", "pyside6-essentials", "shiboken6"}
_MICROSOFT_RUNTIME = re.compile(r"(api-ms-win-.*|ucrtbase|vcruntime.*|msvcp.*)\.dll", re.IGNORECASE)
_INTRODUCTION = """\
Perceptron is under the MIT licence. It carries the libraries below, each under
its own licence, whose text is in the folder of that name.

Qt is used under the GNU LGPL, version 3. Qt/NOTICE.txt has its notice, and the
offer of source.

A package's texts also cover what is built into it: LLVM is in llvmlite, and
OpenBLAS and LAPACK are in numpy.

"""


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    texts: dict[str, Path] = field(compare=False)  # by the name that each gets in the library's folder


def write(sources: Iterable[str], folder: Path) -> None:
    """Fill `folder` with the licences of the files `sources`. A file whose licence is not found stops the build."""
    owners = _conda_packages() | _python_packages()
    libraries = {_python(), _qt()}
    for source in {Path(source) for source in sources if Path(source).is_file()}:
        if library := owners.get(_key(source)) or _other_owner(source):
            libraries.add(library)
    shutil.rmtree(folder, ignore_errors=True)
    for library in libraries:
        if not library.texts:
            sys.exit(f"{library.name} is in the bundle, but has no licence text.")
        for name, text in library.texts.items():
            (folder / library.name / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, folder / library.name / name)
    notice, version = folder / "Qt" / "NOTICE.txt", _qt().version
    notice.write_text(notice.read_text().format(version=version, series=version.rsplit(".", 1)[0]))
    lines = sorted((f"    {library.name} {library.version}\n" for library in libraries), key=str.lower)
    (folder / "README.txt").write_text(_INTRODUCTION + "".join(lines))


def _key(path: str | Path) -> str:
    return os.path.normcase(os.path.realpath(path))


def _keys(folder: Path, names: Iterable[str]) -> list[str]:
    """As `_key`, without a visit to the disk for each of many thousand files."""
    real = folder.resolve()
    return [os.path.normcase(os.path.normpath(real / name)) for name in names]


def _python() -> Library:
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    texts = {text.name: text for place in places for text in place.glob("LICENSE*.txt")}
    return Library("Python", sys.version.split()[0], texts)


def _qt() -> Library:
    """Qt's wheels have no text of the LGPL, and Windows and macOS have none either, so this repository keeps one."""
    texts = {text.name: text for text in (HERE / "licences").glob("*GPL*")}
    # The Linux wheel brings ICU along, also without its text.
    for text in sorted(Path("/usr/share/doc").glob("libicu[0-9]*/copyright")):
        texts["ICU.txt"] = text
    return Library("Qt", metadata.version("PySide6-Essentials"), texts | {"NOTICE.txt": HERE / "licences" / "qt.txt"})


def _python_packages() -> dict[str, Library]:
    owners = {}
    for package in metadata.distributions():
        files = {file.as_posix(): Path(file.locate()) for file in package.files or ()}
        texts = {
            re.sub(r"^[^/]*\.dist-info/(licenses/)?", "", name): file
            for name, file in files.items()
            if _LICENCE_NAME.search(name) and file.suffix not in (".py", ".pyc") and not name.startswith("..")
        }
        library = _qt() if package.name.lower() in _QT else Library(package.name, package.version, texts)
        owners |= dict.fromkeys(_keys(Path(package.locate_file("")), files), library)
    return owners


def _conda_packages() -> dict[str, Library]:
    """A Python from conda has its C libraries as packages beside it."""
    owners = {}
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        plain = [text for text in texts.rglob("*") if text.is_file() and text.suffix.lower() not in (".docx", ".rtf")]
        found = {text.relative_to(texts).as_posix(): text for text in plain}
        library = _python() if package["name"] == "python" else Library(package["name"], package["version"], found)
        owners |= dict.fromkeys(_keys(Path(sys.base_prefix), package["files"]), library)
    return owners


def _other_owner(source: Path) -> Library | None:
    """Of a file that no package of Python's lists. None for our own, and for Microsoft's, which asks for no text."""
    path = Path(_key(source))
    if _MICROSOFT_RUNTIME.fullmatch(source.name):
        return None
    if "site-packages" not in path.parts:
        if path.is_relative_to(_key(HERE.parent)):
            return None
        # Where Python is the system's own, its prefix holds all the system's libraries too.
        prefix = sysconfig.get_path("stdlib") if sys.base_prefix == "/usr" else sys.base_prefix
        if path.is_relative_to(_key(prefix)):
            return _python()
        if shutil.which("dpkg-query"):
            return _debian_package(path)
    sys.exit(f"{source} is in the bundle, but its licence was not found.")


def _debian_package(path: Path) -> Library:
    def query(*arguments: str) -> str:
        return subprocess.check_output(["dpkg-query", *arguments], text=True)

    # dpkg may know the file under /lib or under /usr/lib.
    package = query("--search", f"*/{path.parent.name}/{path.name}").split(": ")[0]
    name = package.split(":")[0]
    notice = Path("/usr/share/doc", name, "copyright")
    cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text(errors="replace"))
    texts = {text.name: text for text in (notice, *map(Path, cited)) if text.is_file()}
    return Library(name, query("--show", "--showformat=${Version}", package), texts)
