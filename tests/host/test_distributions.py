"""MAMA without Claude Code: installed by pip outside the checkout, and in the demo."""

import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_pip_installs_a_mama_that_saves_and_finds_at_tier_1(user, repository, tmp_path, source):
    user.use_cached_model()
    environment, package = user.home / "venv", f"git+{repository.folder.as_uri()}"
    if source == "wheel":
        wheels = tmp_path / "wheels"
        user.run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", wheels, repository.folder)
        [package] = wheels.glob("*.whl")
    user.run(sys.executable, "-m", "venv", "--without-pip", environment)
    user.run(
        sys.executable, "-m", "pip", "--python", environment, "install", "--no-compile", package
    )
    repository.folder.rename(tmp_path / "gone")
    user.command = environment / "bin/mama"

    saved = user.mama("save", "캐시", "Đổi cache → 레디스", "--reasoning", "Pages load too slowly")
    user.mama("daemon", "start")
    user.wait_for_tier_1()
    user.env["PYTHONIOENCODING"] = "cp1252"
    found = user.mama("search", "Đổi cache → 레디스")

    assert found["tier"] == 1
    assert [(r["id"], r["decision"]) for r in found["results"]] == [
        (saved["id"], "Đổi cache → 레디스")
    ]
    assert Path(user.mama("setup")["python"]).parent == environment / "bin"


def test_the_demo_runs_from_a_fresh_clone(user, repository):
    user.use_cached_model()

    output = user.run(repository.folder / "scripts/demo")

    assert "MAMA T1: job_queue_postgres (" in output
    assert "MAMA T2: catalogue_search (" in output
    assert not (user.home / ".mama").exists()
