"""R's and NIST's results for every model of chapter 9, through `tcml fit --json`."""

import csv
import json
import math
from importlib.resources import files
from pathlib import Path

import pytest

from tcml_gui.cli.main import main

CASES = json.loads((Path(__file__).parents[1] / "reference" / "cases.json").read_text(encoding="utf-8"))
TOLERANCE = {"glm": 1e-7, "multinom": 1e-7, "enet": 1e-6, "compare": 1e-7}


def command(case, folder):
    table = files("tcml_gui.datasets") / case["data"]
    words = ["fit", str(table), case["formula"], "--json"]
    implied = {"family": "multinomial"} if case["kind"] == "multinom" else {}
    if case["kind"] in ("ridge", "enet", "pls", "pcr"):
        implied["method"] = case["kind"]
    for key, value in (implied | case).items():
        flag = "--" + key.replace("_", "-")
        match key:
            case "family" | "link" | "weights" | "dispersion" | "coding" | "against":
                words += [flag, str(value)]
            case "method" | "lambda" | "alpha" | "ncomp" | "max_steps":
                words += [flag, str(value)]
            case "drop_rows":
                words += [flag, ",".join(map(str, value))]
            case "levels":
                words += [f"--levels={column}={','.join(order)}" for column, order in value.items()]
            case "tukey":
                words += [f"--tukey={column}" for column in value]
            case "reml" | "scale" if not value:
                words.append({"reml": "--ml", "scale": "--no-scale"}[key])
            case "newdata":
                with (folder / "new.csv").open("w", newline="") as file:
                    csv.writer(file).writerows([list(value), *zip(*value.values(), strict=True)])
                words += ["--predict", file.name]
            case "expect":
                words += [f"--anova={kind}" for kind in value.get("anova", ())]
                words += ["--diagnostics"] * ("residuals" in value)
    return words


def leaves(value, path=()):
    """Flatten nested results into {path: number, text or None}, with the length of each list."""
    if isinstance(value, list):
        value = sorted(value) if path[0] == "actions" and len(path) == 2 else value
        value = dict(enumerate(value)) | {"length": len(value)}
    if not isinstance(value, dict):
        return {path: value}
    return {where: leaf for key, item in value.items() for where, leaf in leaves(item, (*path, key)).items()}


def agrees(path, wanted, found, tolerance):
    if not isinstance(wanted, float) or found is None:
        return wanted == found if not isinstance(found, float) else wanted == pytest.approx(found, abs=1e-6)
    if path[0] == "tukey":
        tolerance = 1e-6
    if path[-1] == "p" and min(wanted, found) > 0:
        wanted, found, tolerance = math.log(wanted), math.log(found), min(100 * tolerance, 0.02)
    return found == pytest.approx(wanted, rel=tolerance, abs=1e-6 if path[0] == "residuals" else tolerance)


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_agrees_with_reference(case, tmp_path, capsys):
    assert main(command(case, tmp_path)) == 0
    result = json.loads(capsys.readouterr().out)
    wanted, found = leaves(case["expect"]), leaves(result)
    if "coefficients" in case["expect"]:
        assert list(result["coefficients"]) == list(case["expect"]["coefficients"])
    if case.get("source") == "NIST":
        for path, value in wanted.items():
            if path[-1] == "estimate":
                assert found[path] == pytest.approx(value, rel=10 ** (1 - case["r_digits"]), abs=0)
            elif value is not None:
                assert found[path] == pytest.approx(value, rel=1e-11, abs=1e-8 * (value == 0))
        return
    tolerance = 1e-3 if "reml" in case else TOLERANCE.get(case["kind"], 1e-8)
    wrong = {
        path: (value, found.get(path))
        for path, value in wanted.items()
        if not agrees(path, value, found.get(path), tolerance)
        or (value is None and (*path, "estimate") in found)
    }
    assert not wrong
