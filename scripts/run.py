"""Install into .venv if needed, then run the tests or any command. Needs only Python 3.11 or later.

python3 scripts/run.py demo
python3 scripts/run.py test [pytest's arguments]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = Path(os.environ.get("CLASSIFIER_VENV", ROOT / ".venv"))
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extra.encode()).hexdigest()[:16]
    done = ENVIRONMENT / f"installed-{wanted}"
    if done.exists():
        return
    print(f"Installing into {ENVIRONMENT}...", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    subprocess.check_call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extra}"], cwd=ROOT)
    done.touch()


def install_browser() -> None:
    if any(map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))):
        return
    if shutil.which("apt-get") and os.geteuid() == 0 and Path("/etc/debian_version").exists():
        subprocess.check_call(["apt-get", "update", "-qq"])
        subprocess.check_call(["apt-get", "install", "-y", "-qq", "chromium"], stdout=subprocess.DEVNULL)
    else:
        subprocess.check_call([PYTHON, "-m", "playwright", "install", "chromium"])


def main(words: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("This needs Python 3.11 or later.")
    if words[:1] != ["test"]:
        install("")
        return subprocess.call([PYTHON, "-m", "classifier", *words])
    install("[dev]")
    install_browser()
    return subprocess.call([PYTHON, "-m", "pytest", *words[1:]], cwd=ROOT)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("Installing failed; the messages above say why.")
    except KeyboardInterrupt:
        sys.exit(130)
