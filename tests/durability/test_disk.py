"""A real small disk, mounted in a namespace of the test's own, is filled or made read-only."""

import shutil
import subprocess
import sys

import pytest

from tests.sandbox import NO_MODEL, ROOT

NAMESPACE = ["unshare", "--map-root-user", "--mount"]

pytestmark = pytest.mark.skipif(
    not shutil.which("unshare") or subprocess.run([*NAMESPACE, "true"]).returncode != 0,
    reason="needs Linux's user namespaces, to mount a small disk",
)

PRELUDE = f"""
import subprocess, sys
from pathlib import Path
sys.path.insert(0, {str(ROOT)!r})
from mama import Memory
from mama.store import recovery
from tests.sandbox import Sandbox

disk, project = map(Path, sys.argv[1:])
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", disk], check=True)
box = Sandbox(disk / "home", project)
box.env["MAMA_MODEL"] = {NO_MODEL!r}
saved = [box.memory.save("job_queue", "Run the job queue on RQ").id]
"""
FULL = """
try:
    for number in range(10_000):
        saved.append(box.memory.save(f"topic_{number}", f"Filler {number} " * 2000).id)
except Memory.Error as error:
    assert "Free some disk space" in str(error), error
assert 5 < len(saved) < 10_000
subprocess.run(f"cat /dev/zero > {disk}/rest", shell=True, capture_output=True)

refused = box.run("save", "late", "No room for this")
assert refused.returncode == 1 and "Free some disk space" in refused.stderr, refused
reply = box.prompt("change the job queue")
assert "job_queue (" in reply.model or "Free some disk space" in reply.user, reply
box.stop_daemon()
subprocess.run(["mount", "-o", "remount,size=30m", disk], check=True)
"""
READ_ONLY = """
subprocess.run(["mount", "-o", "remount,bind,ro", disk], check=True)

refused = box.run("save", "late", "Cannot be written")
assert refused.returncode == 1 and "a folder that you can write to" in refused.stderr, refused
assert "T2: job_queue (" in box.prompt("change the job queue").model
assert box.json("search", "job queue")["results"][0]["topic"] == "job_queue"
assert "✗ permissions" in box.run("doctor").stdout
subprocess.run(["mount", "-o", "remount,bind,rw", disk], check=True)
"""
AFTERWARDS = """
saved.append(box.memory.save("afterwards", "Writing works again").id)
assert sorted(record.id for record in box.memory.list()) == sorted(saved)
assert recovery.damage(Path(box.home.database)) == ""
"""


@pytest.mark.parametrize("trouble", [FULL, READ_ONLY], ids=["full", "read-only"])
def test_a_disk_in_trouble_is_named_and_costs_no_acknowledged_save(tmp_path, project, trouble):
    (disk := tmp_path / "disk").mkdir()
    script = PRELUDE + trouble + AFTERWARDS

    done = subprocess.run(
        [*NAMESPACE, sys.executable, "-c", script, disk, project], capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
