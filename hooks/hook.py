"""The entry point of every hook. It is compiled on each run, so the work is in `client`."""

import sys

HERE = __file__[: -len("hook.py")] or "./"
sys.path[:0] = [HERE + "..", HERE]

from client import main  # noqa: E402

main(sys.argv[1])
