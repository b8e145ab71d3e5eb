# PyInstaller's recipe for `make bundle`. A bundle needs the glibc that it was built with, so build on the oldest target.
import re
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from PyInstaller.utils.hooks import collect_submodules
from PySide6.QtGui import QImageReader
from PySide6.QtCore import QSize

here = Path(SPECPATH)
resources = here.parent / "resources"
sys.path[:0] = [str(here), str(here.parent), str(resources)]
import notices

drawing = resources / "perceptron_gui_resources" / "icons" / "app.svg"
icon = str(Path(workpath) / "app.png")
reader = QImageReader(str(drawing))
reader.setScaledSize(QSize(512, 512))
assert reader.read().save(icon), reader.errorString()

# Reading MATLAB files takes scipy.io and scipy.sparse. The rest of SciPy, with its own BLAS, would add over 100 MB.
unused_scipy = [
    f"scipy.{name}"
    for name in (
        "cluster constants datasets differentiate fft fftpack integrate interpolate linalg ndimage odr optimize signal "
        "sparse.csgraph sparse.linalg spatial special stats"
    ).split()
]

# Libraries import these only for features that we do not use. readline is also under the GPL.
unused = "sklearn tkinter pytest hypothesis mypy openpyxl setuptools pygments rich readline curses sqlite3 ssl _ssl _hashlib"
unused += " PySide6.QtNetwork PySide6.QtDBus PySide6.QtTest PIL._avif PIL.AvifImagePlugin"

analysis = Analysis(
    [str(here / "launcher.py")],
    pathex=[str(here.parent), str(resources)],
    datas=[(str(resources / "perceptron_gui_resources" / name), f"perceptron_gui_resources/{name}") for name in ("gallery", "icons", "page", "samples")],
    # Commands, rules and matplotlib's writers are imported by name.
    hiddenimports=[
        *collect_submodules("perceptron_gui", lambda name: not name.startswith("perceptron_gui.sklearn"), on_error="raise"),
        "perceptron_gui_resources",
        *(f"matplotlib.backends.backend_{name}" for name in ("agg", "svg", "pdf")),
    ],
    hookspath=[str(here / "hooks")],
    hooksconfig={"matplotlib": {"backends": "Agg"}},
    excludes=[*unused.split(), *unused_scipy],
    # The cache of compiled loops is keyed by their source files.
    module_collection_mode={"perceptron_gui.core": "pyz+py"},
)
# On Windows, PyInstaller takes that BLAS whether or not anything links to it.
analysis.binaries = [entry for entry in analysis.binaries if not re.match(r"scipy\.libs.*openblas", entry[0])]
if sys.platform == "linux":
    # Every desktop has the rest, and an older copy of one, such as libstdc++, would break the graphics driver.
    analysis.exclude_system_libraries(["libxcb-*", "libxkbcommon*", "libffi*", "libbz2*", "liblzma*", "libuuid*", "libexpat*"])
# Qt's translations, matplotlib's samples, and SciPy's reader of Matrix Market files.
unused_files = re.compile(r"\.qm$|sample_data|_fmm_core")
analysis.binaries = [entry for entry in analysis.binaries if not unused_files.search(entry[0])]
analysis.datas = [entry for entry in analysis.datas if not unused_files.search(entry[0])]

licences = Path(workpath) / "licences"
entries = analysis.pure + analysis.scripts + analysis.binaries + analysis.datas
# base_library.zip is PyInstaller's own packing of a part of Python.
notices.write([source for name, source, _ in entries if source and name != "base_library.zip"], licences)
analysis.datas += Tree(str(licences), prefix="licences")
code = PYZ(analysis.pure)


def program(name, console):
    return EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=None if sys.platform == "linux" else icon)


# Windows and macOS need one program for the terminal, and another that opens none.
programs = [program("perceptron-gui", True)]
if sys.platform != "linux":
    programs.insert(0, program("Perceptron", False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="perceptron-gui")

if sys.platform == "darwin":
    projects = {"CFBundleTypeName": "Perceptron project", "CFBundleTypeExtensions": ["perceptron"], "CFBundleTypeRole": "Editor"}
    BUNDLE(folder, name="Perceptron.app", icon=icon, info_plist={"CFBundleExecutable": "Perceptron", "LSBackgroundOnly": False, "NSHighResolutionCapable": True, "CFBundleDocumentTypes": [projects]})
if sys.platform == "linux":
    # Symbols take 65 MB. Qt's libraries stay as they came, and stripping damages those that auditwheel has patched.
    spared = re.compile(r"PySide6|shiboken6|[^/]*\.libs/|numpy/")
    libraries = [Path(folder.name, "_internal", name) for name, _, kind in analysis.binaries if kind != "SYMLINK" and not spared.match(name)]
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)
    shutil.copytree(here / "linux", Path(DISTPATH) / "perceptron-gui", dirs_exist_ok=True)
    shutil.copy(drawing, Path(DISTPATH) / "perceptron-gui" / "perceptron-gui.svg")
if sys.platform == "win32":
    Image.open(icon).save(Path(folder.name) / "Perceptron.ico")  # for the installer
shutil.copy(here.parent / "LICENSE", Path(DISTPATH) / "perceptron-gui")
