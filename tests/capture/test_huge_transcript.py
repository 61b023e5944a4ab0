import json
import subprocess
import sys

import pytest

from tests.capture.conversations import append, entry, tool_result
from tests.sandbox import ROOT

MEGABYTE = 1 << 20
OLD = "We decided to go with Tailwind for styling because the designers know it."
NEW = "Let's use Postgres instead of Celery for the job queue because it is one less service."
CHAT = entry("user", "Fix the failing test, then rerun it.") + entry("assistant", "Done. " * 300)
# A process's peak memory starts at its parent's, so a small one must be the hook's parent.
MEASURED = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], timeout=10, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"""


@pytest.mark.slow
@pytest.mark.parametrize("filler", [tool_result("output " * 9000), CHAT], ids=["tools", "speech"])
def test_500_mb_with_a_20_mb_line_and_a_cut_end_fit_the_hooks_limits(tier2, tmp_path, filler):
    path = tmp_path / "transcript.jsonl"
    bulk = filler * (MEGABYTE // len(filler) + 1)
    ending = (entry("user", NEW), entry("user", "x" * 20 * MEGABYTE), entry("user", OLD)[:60])
    append(path, OLD, *[bulk] * 480, *ending)
    payload = {"session_id": "a", "cwd": str(tier2.project), "transcript_path": str(path)}

    done = subprocess.run(
        [sys.executable, "-c", MEASURED, "sh", ROOT / "hooks/run", "pre-compact"],
        input=json.dumps(payload),
        env=tier2.environment(),
        capture_output=True,
        text=True,
    )
    path.unlink()

    assert "one less service" in done.stdout, done.stderr
    assert int(done.stderr) * (1 if sys.platform == "darwin" else 1024) < 200 * MEGABYTE
