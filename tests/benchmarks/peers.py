"""Times a fit beside its peers, in Python and in R, and prints the ratio."""

import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from tests.benchmarks import workloads

SLOW_LAP = 10  # seconds; a quicker first lap is always repeated
R_PROGRAM = """
if (!requireNamespace("{package}", quietly = TRUE)) quit(status = 3)
suppressMessages(library({package}))
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
{prepare}
run <- function() {call}
once <- function(times) sum(system.time(for (k in seq_len(times)) found <<- run())[1:2]) / times
first <- once(1)
times <- ceiling(0.05 / max(first, 0.001))
seconds <- if (first > 0.5) first else median(replicate(3, once(times)))
cat(1000 * seconds, format({answer}, digits = 12))
"""


def race(*runners, seconds=2, clock=time.process_time):
    """Return the median ms of each, run in turn so that a busy spell slows all alike, and their results."""
    laps = []
    while not laps or (len(laps) < 40 and sum(map(sum, laps)) < (seconds if laps[1:] else SLOW_LAP)):
        laps.append([])
        results = []
        for run in runners:
            began = clock()
            results.append(run())
            laps[-1].append(clock() - began)
    laps = laps[1:] or laps  # the first also pays for imports and for fresh memory
    return [1000 * statistics.median(times) for times in zip(*laps, strict=True)], results


def in_r(package, table, call, answer="0", prepare=""):
    """Return R's CPU ms for `call` on the table `d`, and `answer` of what it `found`; None without R."""
    if not shutil.which("Rscript"):
        return None, None
    with tempfile.TemporaryDirectory() as folder:
        data, script = Path(folder, "table.csv"), Path(folder, "peer.R")
        workloads.frame(table).to_csv(data, index=False)
        script.write_text(R_PROGRAM.format(package=package, prepare=prepare, call=call, answer=answer))
        done = subprocess.run(["Rscript", script, data], capture_output=True, text=True)
    if done.returncode not in (0, 3):
        raise RuntimeError(done.stderr)
    return tuple(map(float, done.stdout.split())) or (None, None)


def show(what, ours, peer, theirs, goal=None):
    if theirs is None:
        print(f"{what:56}{ours:9.1f} ms   skipped: needs Rscript with {peer}")
        return
    verdict = "" if goal is None else f"goal {goal}×" + "  MISSED" * (theirs < goal * ours)
    print(f"{what:56}{ours:9.1f} ms   {peer:22}{theirs:9.1f} ms {theirs / ours:7.2f}×  {verdict}", flush=True)


def show_within(what, ours, goal, unit="ms"):
    print(f"{what:56}{ours:9.1f} {unit:5}goal at most {goal:g}" + "  MISSED" * (ours > goal), flush=True)
