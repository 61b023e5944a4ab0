"""Runs the programs that set-up needs, and turns their failures into a cause a user can act on."""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence

from mama.errors import MamaError

TIME_LIMIT_SECONDS = 3600

# What an installer prints, and what it means. The first match wins.
CAUSES = {
    r"no space left|disk quota|not enough space": "the disk is full",
    r"certificate": "a TLS certificate was refused (set SSL_CERT_FILE to your network's bundle)",
    r"hash mismatch|do not match the hashes": "a download did not match its locked hash",
    r"\b40[13] (Unauthorized|Forbidden)": "the package index refused access",
    r"dns error|connect|timed out|network|urlopen error": (
        "a download failed (check the network, or set HTTPS_PROXY)"
    ),
    r"no (usable )?wheels|wheel for the current platform": (
        "a dependency has no build for this platform"
    ),
}
# The user's own project must not decide which Python is used, or where packages go.
PROJECT_SETTINGS = {
    "CONDA_PREFIX",
    "PIP_REQUIRE_VIRTUALENV",
    "PYTHONHOME",
    "PYTHONPATH",
    "UV_PYTHON",
    "VIRTUAL_ENV",
}


class SetupError(MamaError):
    """Set-up could not finish. `details` holds the installer's own words, for the log."""

    def __init__(self, cause: str, details: str = "") -> None:
        super().__init__(cause)
        self.details = details


def failure(output: str) -> SetupError:
    # The address of a private index may hold a password.
    output = re.sub(r"://[^/\s]*@", "://", output).strip()
    for pattern, cause in CAUSES.items():
        if re.search(pattern, output, re.IGNORECASE):
            return SetupError(cause, output)
    last_line = (output.splitlines() or ["an installer stopped without a word"])[-1]
    return SetupError(" ".join(last_line.split())[:200].rstrip("."), output)


def run(command: Sequence[str], cwd: str, settings: Mapping[str, str] | None = None) -> str:
    """Return the command's output. `settings` are defaults: the user's own variables win."""
    inherited = {name: value for name, value in os.environ.items() if name not in PROJECT_SETTINGS}
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
    try:
        done = subprocess.run(
            command,
            cwd=cwd,
            env={**(settings or {}), **inherited, "NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIME_LIMIT_SECONDS,
            creationflags=flags,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise failure(str(error)) from error
    if done.returncode:
        raise failure(done.stdout + done.stderr)
    return done.stdout.strip()
