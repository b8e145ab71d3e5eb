"""On Windows: install, use, upgrade and uninstall, as the current user. `check_installer.py SETUP.exe`"""

import os
import subprocess
import sys
import tempfile
import time
import winreg
from pathlib import Path

import smoke

_LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\perceptron-gui"
_SUFFIX, _KIND = r"Software\Classes\.perceptron", r"Software\Classes\Perceptron.Project"
_SHORTCUT = Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", "Perceptron.lnk")


def registered(key: str, name: str = "") -> str | None:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


def install(setup: Path, folder: Path) -> int:
    # One string, because NSIS wants the folder last and without quotes, even if it has spaces.
    return subprocess.run(f'"{setup}" /S /D={folder}', timeout=900).returncode


def uninstall() -> None:
    """The uninstaller hands over to a copy of itself and returns. The last thing that it removes is its listing."""
    subprocess.run(registered(_LISTING, "QuietUninstallString"), check=True)
    deadline = time.monotonic() + 300
    while registered(_LISTING, "DisplayName"):
        assert time.monotonic() < deadline, "The uninstaller did not finish."
        time.sleep(0.5)


def check(setup: Path, folder: Path) -> None:
    windowed, own = folder / "Perceptron.exe", folder / "_internal" / "homework.csv"
    assert install(setup, folder) == 0
    try:
        assert _SHORTCUT.is_file()
        assert registered(_SUFFIX) == "Perceptron.Project"
        assert registered(_KIND + r"\shell\open\command") == f'"{windowed}" "%1"'
        assert "LESSER GENERAL" in (folder / "_internal" / "licences" / "Qt" / "LGPL-3.0.txt").read_text()
        smoke.check(folder / "perceptron-gui.exe", windowed)

        own.write_text("1,2\n")
        with subprocess.Popen([windowed], env=smoke.Trial(windowed, folder.parent).environment) as running:
            status = install(setup, folder)
            running.kill()
        assert status != 0, "It installed over a running program."
        assert install(setup, folder) == 0
        subprocess.run([folder / "perceptron-gui.exe", "--version"], check=True)
    finally:
        uninstall()
    assert sorted(folder.rglob("*")) == [own.parent, own], sorted(folder.rglob("*"))
    assert not _SHORTCUT.exists()
    assert registered(_SUFFIX) is None
    assert registered(_KIND) is None


if __name__ == "__main__":
    if registered(_LISTING, "DisplayName"):
        sys.exit("Perceptron is installed already, and this check would remove it. Uninstall it first.")
    with tempfile.TemporaryDirectory() as name:
        check(Path(sys.argv[1]).absolute(), Path(name).resolve() / "Zoë's programs")
    print("It installs, works, upgrades, and removes its own files and no others.")
