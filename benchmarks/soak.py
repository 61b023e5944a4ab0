"""Many conversations at once through the real hooks, with saves between, watching the daemon.

Run it with the interpreter that has MAMA installed. Linux only: it reads /proc.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from speed import Site, filler, read_texts

from mama import Memory

DEADLINE_SECONDS = 1.7  # A hook that reaches this was ended by its watchdog.
PROMPTS_PER_CONVERSATION = 20
SAMPLES = 10


class Soak:
    def __init__(self, site: Site, prompts: int) -> None:
        corpus = read_texts("corpora")
        self.site, self.prompts = site, prompts
        self.memory = Memory(site.project, home=site.home)
        self.texts = [prompt["text"] for prompt in read_texts("prompts")]
        self.drafts = filler(corpus)
        self.seconds: list[float] = []
        self.banners: Counter[str] = Counter()
        self.saved = 0
        self.lock = threading.Lock()
        site.load([{k: r[k] for k in ("topic", "decision", "reasoning")} for r in corpus])
        site.mama("daemon", "start")
        while (status := site.status())["pending"]:
            time.sleep(0.5)
        self.pid = status["daemon"]["pid"]

    def converse(self, number: int) -> None:
        chance, session = random.Random(number), f"soak-{number}"
        self.site.hook("SessionStart", session_id=session, source="startup")
        for text in chance.sample(self.texts, PROMPTS_PER_CONVERSATION):
            start = time.perf_counter()
            banner = self.site.hook("UserPromptSubmit", session_id=session, prompt=text)
            self.note(time.perf_counter() - start, banner)
        with self.lock:
            [draft] = islice(self.drafts, 1)
            self.saved += 1
        self.memory.save(**draft)
        self.site.hook("SessionEnd", session_id=session, reason="other")

    def note(self, seconds: float, banner: str) -> None:
        tiers = [name for name in ("Tier 1", "Tier 2") if f"({name})" in banner]
        with self.lock:
            self.seconds.append(seconds)
            self.banners[tiers[0] if tiers else "fault" if banner else "silent"] += 1
            if len(self.seconds) % (self.prompts // SAMPLES) == 0:
                print(json.dumps({"prompts": len(self.seconds), **self.sample()}), flush=True)

    def sample(self) -> dict[str, int]:
        process, run = Path("/proc", str(self.pid)), self.site.home / "run"
        pages = int((process / "statm").read_text().split()[1])
        return {
            "daemon_mb": pages * os.sysconf("SC_PAGE_SIZE") >> 20,
            "open_files": len(os.listdir(process / "fd")),
            "threads": len(os.listdir(process / "task")),
            "conversation_files": len(list(run.glob("conversations/*"))),
            "log_bytes": (run / "mama.log").stat().st_size,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prompts", type=int, default=20_000)
    parser.add_argument("--at-once", type=int, default=20)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch, "home"), Path(scratch, "project"))
        site.project.mkdir()
        try:
            soak = Soak(site, args.prompts)
            # A hook that exits non-zero ends the run.
            with ThreadPoolExecutor(args.at_once) as pool:
                list(pool.map(soak.converse, range(args.prompts // PROMPTS_PER_CONVERSATION)))
            same_daemon = site.status()["daemon"]["pid"] == soak.pid
        finally:
            site.mama("daemon", "stop")
    late = sum(seconds >= DEADLINE_SECONDS for seconds in soak.seconds)
    times = {"median_ms": statistics.median(soak.seconds), "slowest_ms": max(soak.seconds)}
    summary = {**soak.banners, "saves": soak.saved, "late": late, "same_daemon": same_daemon}
    print(json.dumps({**summary, **{name: round(1000 * value) for name, value in times.items()}}))
    sys.exit(bool(late or soak.banners["fault"] or not same_daemon))


if __name__ == "__main__":
    main()
