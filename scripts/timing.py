"""Wall time and peak memory of whole processes."""

import subprocess
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


# A child's peak counts what its parent held at the fork, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


def python(*words: object) -> Cost:
    done = subprocess.run(
        [sys.executable, "-c", _MEASURE, sys.executable, *map(str, words)], capture_output=True, text=True
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return Cost(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def classifier(*words: object) -> Cost:
    return python("-m", "classifier", *words)
