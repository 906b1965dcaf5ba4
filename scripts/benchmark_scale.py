"""Time and peak memory of the main job as the pool grows. 5M profiles take 20 GB of disk.

python scripts/benchmark_scale.py SCRATCH 500000 5000000
"""

import argparse
import shutil
from pathlib import Path

import timing
import workload

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("scratch", type=Path)
parser.add_argument("sizes", type=int, nargs="+")
arguments = parser.parse_args()
arguments.scratch.mkdir(parents=True, exist_ok=True)
for size in arguments.sizes:
    dump, space = (
        workload.write(arguments.scratch / f"{size}.jsonl", size, seed=1),
        arguments.scratch / "scale",
    )
    label = ["--label", workload.LABEL]
    for words in (
        ["ingest", dump],
        ["topics"],
        ["train", *label, "--labels", workload.labels_of(dump)],
        ["score", dump, *label, "-o", space / "scores.csv"],
    ):
        print(f"{size:>10,} {words[0]:7}", timing.classifier(*words, "-w", space), flush=True)
    shutil.rmtree(space)
