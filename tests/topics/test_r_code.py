"""Runs the model fitter's R code, where R and the packages that it calls are installed."""

import re
import shutil
import subprocess
from importlib.resources import files

import pytest

from tcml_gui.topics import load_topic

TOPIC = load_topic("model-fitter")
DATA = str(files("tcml_gui.datasets").joinpath("index.json").parent)


def in_r(program):
    return subprocess.run(["Rscript", "-"], input=program, cwd=DATA, capture_output=True, text=True)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
@pytest.mark.parametrize("preset", TOPIC.presets, ids=lambda preset: preset.name)
def test_r_finds_the_same_aic(preset):
    result = TOPIC.compute(TOPIC.open_preset(preset))
    script = TOPIC.scripts(result)["R"]
    for package in re.findall(r"(\w+)::", script):
        if in_r(f'quit(status = !requireNamespace("{package}"))').returncode:
            pytest.skip(f"needs {package}")
    done = in_r(script + 'cat("\\n", format(AIC(fit), digits = 12))')
    assert done.returncode == 0, done.stderr
    if (aic := result.value("aic")) is not None:  # an exact fit has none
        assert float(done.stdout.split()[-1]) == pytest.approx(aic, abs=1e-3)
