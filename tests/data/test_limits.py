"""Just past each stated limit comes a refusal, in a process whose memory and CPU time are capped."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")

# Each case: the file, the formula, and words of the refusal.
CASES = {
    "file size": ("huge.csv", "y ~ x", "500,000,000 bytes"),
    "unpacked size": ("bomb.xlsx", "y ~ x", "500,000,000 bytes"),
    "rows": ("rows.csv", "y ~ x", "5,000,000 rows"),
    "columns": ("columns.csv", "y ~ x", "100,000 columns"),
    "cells": ("cells.csv", "y ~ x", "50,000,000 cells"),
    "sparse sheet": ("sparse.xlsx", "y ~ x", "20,000,000 cells"),
    "levels": ("plain.csv", "y ~ factor(x)", "20,000 levels"),
    "design cells": ("plain.csv", "y ~ factor(x %% 150) * factor(x %/% 150)", "250,000,000"),
    "coefficients": ("small.csv", "y ~ factor(x) * factor(y)", "5,000"),
    "terms": ("small.csv", "y ~ " + "*".join(f"I(x+{k})" for k in range(40)), "100,000 terms"),
    "formula length": ("small.csv", "y ~ " + "x + " * 50_000 + "x", "200,000"),
    "nesting": ("small.csv", "y ~ " + "(" * 41 + "x" + ")" * 41, "nested"),
}
PROGRAM = """
import json, resource, sys
import chardet, clevercsv, python_calamine
from tcml_gui.data.fitting.entry import fit
from tcml_gui.data.reading import read_table
from tcml_gui.engine.base import InputError
with open("/proc/self/statm") as status:
    loaded = int(status.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (loaded + 250_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for case, (file, formula, _) in json.load(sys.stdin).items():
    try:
        fit(read_table(file), formula)
    except (InputError, MemoryError) as error:
        print(json.dumps([case, type(error).__name__, str(error)]), flush=True)
"""


def write_files(folder):
    with (folder / "huge.csv").open("wb") as file:
        file.truncate(500_000_001)
    (folder / "rows.csv").write_bytes(b"x\n" + b"1\n" * 5_000_001)
    (folder / "columns.csv").write_bytes(b"x,y\n" * 9 + b"1," * 100_001)
    (folder / "cells.csv").write_bytes(b"x,y\n" * 100 + (b"," * 50_001 + b"\n") * 1000)
    for name, rows in ("plain", 20_000), ("small", 80):
        (folder / f"{name}.csv").write_text("x,y\n" + "".join(f"{k},{k}\n" for k in range(rows)))
    source = zipfile.ZipFile(Path(__file__).parent / "workbooks" / "far_corner.xlsx")
    with zipfile.ZipFile(folder / "sparse.xlsx", "w") as sparse:
        for name in source.namelist():  # near enough for calamine, which would then take 2 GB
            sparse.writestr(name, source.read(name).replace(b"XFD1048576", b"BH1048576"))
    with zipfile.ZipFile(folder / "bomb.xlsx", "w") as bomb:
        bomb.writestr("xl/sharedStrings.xml", "")
        bomb.filelist[0].file_size = 500_000_001


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    write_files(folder := tmp_path_factory.mktemp("limits"))
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], input=json.dumps(CASES), cwd=folder, capture_output=True, text=True
    )
    for file in folder.iterdir():
        file.unlink()
    assert done.returncode == 0, done.stderr
    return {case: answer for case, *answer in map(json.loads, done.stdout.splitlines())}


@pytest.mark.parametrize("case", CASES)
def test_past_a_limit_comes_a_refusal(refusals, case):
    kind, message = refusals[case]
    assert kind == "InputError"
    assert CASES[case][2] in message
