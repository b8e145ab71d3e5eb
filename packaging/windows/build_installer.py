"""Wrap a Windows bundle in an installer, beside it: `build_installer.py dist/perceptron-gui`.

This needs NSIS's `makensis` on the PATH, and runs on any system.
"""

import runpy
import subprocess
import sys
import tempfile
from pathlib import Path, PureWindowsPath

HERE = Path(__file__).absolute().parent


def removals(bundle: Path) -> str:
    """The uninstaller's commands, with each folder after what it holds."""
    lines = []
    for path in sorted(bundle.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(bundle))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(lines)


def build(bundle: Path) -> Path:
    if not (bundle / "Perceptron.exe").is_file():
        sys.exit(f"{bundle} is not a Windows bundle: it has no Perceptron.exe.")
    version = runpy.run_path(str(HERE.parents[1] / "perceptron_gui" / "version.py"))["__version__"]
    installer = bundle.parent / f"Perceptron-{version}-setup.exe"
    with tempfile.TemporaryDirectory() as folder:
        listing = Path(folder, "removals.nsh")
        listing.write_text(removals(bundle), encoding="utf-8")
        values = {
            "VERSION": version,
            "BUNDLE": bundle / "*",
            "OUTPUT": installer,
            "ICON": bundle / "Perceptron.ico",
            "KILOBYTES": sum(path.stat().st_size for path in bundle.rglob("*")) // 1024,
            "REMOVALS": listing,
        }
        defines = [f"-D{name}={value}" for name, value in values.items()]
        subprocess.run(["makensis", "-V2", "-WX", *defines, HERE / "installer.nsi"], check=True)
    return installer


if __name__ == "__main__":
    print(build(Path(sys.argv[1]).absolute()))
