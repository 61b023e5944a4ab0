"""Make or update .venv from the locks, with the checkout installed editable. Runs on Python 3.9."""

from __future__ import annotations

import hashlib
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from mama.install import environment  # noqa: E402
from mama.install.tools import SetupError, run  # noqa: E402
from mama.install.uv import Uv  # noqa: E402

VENV = ROOT / ".venv"
TOOLS = ROOT / ".tools_cache"
EXTRAS = ["dev", "team", "uv"]
# The tests then find both on disk, and need no network.
FETCH = """
from huggingface_hub import hf_hub_download
from mama_daemon.models import DEFAULT_MODEL, load_model
load_model(DEFAULT_MODEL)
tokenizer = ("openai-community/gpt2", "tokenizer.json")
try:
    hf_hub_download(*tokenizer, local_files_only=True)
except FileNotFoundError:
    hf_hub_download(*tokenizer)
"""


def main() -> None:
    python, stamp = environment.python_of(VENV), VENV / "installed-from"
    sources = [ROOT / "pyproject.toml", *sorted(ROOT.glob("locks/*.txt"))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    if not (Path(python).exists() and stamp.exists() and stamp.read_text() == digest):
        print(f"Installing the locked dependencies into {VENV}", flush=True)
        TOOLS.mkdir(exist_ok=True)
        uv = Uv(TOOLS)
        if not Path(python).exists():
            environment.create(uv, VENV)
        environment.install(uv, VENV, EXTRAS)
        uv.run("pip", "install", "--python", python, "--no-deps", "--editable", str(ROOT))
        stamp.write_text(digest)
    run([python, "-c", FETCH], str(ROOT))


if __name__ == "__main__":
    try:
        main()
    except SetupError as error:
        sys.exit(f"{error.details}\nCould not prepare the tests: {error}".lstrip())
