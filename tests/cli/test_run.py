import json

import pytest

from tcml_gui.cli.main import main


def record(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_topics_lists_parameters_presets_and_exercises(capsys):
    topic = next(item for item in record(capsys, "topics") if item["id"] == "gaussian-classifier")
    assert topic["parameters"]["prior_pos"]["default"] == 0.5 and topic["sections"] == ["2.3", "5.1"]
    assert "Enclose a class" in topic["exercises"] and len(topic["presets"]) >= 4


def test_set_overrides_a_preset_and_a_saved_lesson_repeats_it(capsys, tmp_path):
    words = [
        "--set",
        "mean_pos=[2,0]",
        "--preset",
        "equal spheres: a line (fig. 2.7)",
        "--set",
        "mean_neg=[0,0]",
    ]
    first = record(capsys, "run", "gaussian-classifier", *words, "--save", tmp_path / "a.tcml")
    assert first["readouts"]["bayes_risk"] == pytest.approx(0.15865525393145707, rel=1e-10)
    assert record(capsys, "run", tmp_path / "a.tcml") == first


def test_points_come_from_named_columns(capsys, tmp_path):
    rows = "".join(f"{k % 5},{k * k % 7},{'ab'[k % 2]}\n" for k in range(20))
    (tmp_path / "t.csv").write_text("u,v w,kind\n" + rows)
    found = record(
        capsys, "run", "gaussian-classifier", "--data", tmp_path / "t.csv", "--columns", "x=v w,y=u"
    )
    assert len(found["parameters"]["points"]) == 20 and found["readouts"]["plug_in_risk"] is None


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["run", "gausian-classifier"], "'gaussian-classifier'?"),
        (["run", "gaussian-classifier", "--set", "prior=0.2"], "'prior_pos'?"),
        (["run", "gaussian-classifier", "--set", "prior_pos=2"], "prior_pos must be"),
        (["run", "gaussian-classifier", "--set", "samples=true"], "samples must be"),
        (["run", "gaussian-classifier", "--set", "cov_pos=[[1,2],[2,1]]"], "eigenvalues"),
        (["run", "gaussian-classifier", "--scene", "2"], "no scene 2"),
        (["run", "gaussian-classifier", "--data", "iris", "--columns", "label=Species"], "has 3"),
        (["run", "gaussian-classifier", "--save", "no/such/folder/a.tcml"], "Cannot write"),
        (["run", "missing.tcml"], "Cannot open"),
        (["nonsense"], "no topic, data set or file"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(capsys, words, named):
    assert main(words) == 2
    out, err = capsys.readouterr()
    assert out == "" and named in err and err.count("\n") == 1


def test_a_topic_of_points_passes_on_the_readers_notices(capsys, tmp_path):
    (tmp_path / "a.csv").write_text(
        "x,y,label\n" + "".join(f"{k},{k * k % 7},{'aA'[k % 2]}\n" for k in range(12))
    )
    notices = record(capsys, "run", "gaussian-classifier", "--data", tmp_path / "a.csv")["notices"]
    assert any("'a' and 'A'" in text for text in notices)
