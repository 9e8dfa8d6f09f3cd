import numpy as np
import pytest
from scipy import stats

from tcml_gui.data.builtin import load_dataset
from tcml_gui.data.table import Table
from tcml_gui.engine.base import directions_from_degrees
from tcml_gui.engine.estimation.projection import angle_between, angle_of
from tcml_gui.topics import compute, load_topic

TOPIC = load_topic("projections")


def preset(name):
    return TOPIC.compute(TOPIC.open_preset(TOPIC.preset(name)))


def test_pca_misses_the_clusters_that_pursuit_and_ica_find():
    r = preset("PCA misses the clusters")
    assert r.variance == pytest.approx(np.linalg.eigvalsh(np.cov(r.data.points.T, bias=True))[1], rel=0.01)
    assert r.variance_angle == pytest.approx(r.principal_angle, abs=0.1)
    assert r.non_gaussianity < 0.02
    assert [r.pursuit_angle, r.ica_angle] == pytest.approx([r.independence.source_angles[1]] * 2, abs=3)


def test_outputs_are_always_uncorrelated_and_independent_only_when_unmixed():
    mixed, unmixed = preset("Uncorrelated, yet dependent"), preset("Unmixed (Fig. 3.1)")
    assert mixed.correlation == unmixed.correlation == 0
    assert unmixed.dependence < 3 * unmixed.shuffled_dependence < mixed.dependence / 2


def test_only_the_right_model_comes_as_near_as_chance_allows():
    right = preset("Noise bent into a banana (Fig. 3.2)")
    assert right.distance < 1.6 * right.distance_by_chance
    assert compute("projections", {**vars(right.params), "bend": 0}).distance > 2 * right.distance


def test_a_table_keeps_its_principal_component_and_has_no_known_sources():
    iris = load_dataset("iris")
    r = TOPIC.compute(TOPIC.take(TOPIC.start(), iris, {"x": "Petal.Length", "y": "Sepal.Width"}))
    axes = np.linalg.eigh(np.cov(iris["Petal.Length"], iris["Sepal.Width"]))[1]
    assert angle_between(r.principal_angle, angle_of(axes[:, 1])) < 1e-6
    assert r.value("source_error") is None


def test_columns_of_wildly_different_scales_are_not_taken_for_a_line():
    x, y = compute("projections").data.points.T
    plain, wild, constant = (
        TOPIC.compute(TOPIC.change(TOPIC.take(TOPIC.start(), Table({"x": a, "y": b})), {"standardise": True}))
        for a, b in ((x, y), (1e12 * x, 1e-12 * y), (x, np.full(len(x), 0.1)))
    )
    assert wild.pursuit_angle == pytest.approx(plain.pursuit_angle)
    assert "one line" in constant.nothing_to_find


@pytest.mark.parametrize("exercise", TOPIC.exercises[:2], ids=lambda exercise: exercise.title)
@pytest.mark.parametrize("nudge", [-1, 0, 1])
def test_no_button_solves_an_exercise(exercise, nudge):
    state = TOPIC.start(exercise.view, exercise.start)
    for action in TOPIC.view(exercise.view).actions:
        angle = action.changes(TOPIC.compute(state))["angle"] + nudge
        assert not exercise.is_solved_by(TOPIC.compute(TOPIC.change(state, {"angle": angle})))


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_the_scale_of_a_table_does_not_matter(scale):
    plain = compute("projections")
    x, y = scale * plain.data.points.T
    r = TOPIC.compute(TOPIC.take(TOPIC.start(), Table({"x": x, "y": y})))
    assert [r.principal_angle, r.dependence] == pytest.approx([plain.principal_angle, plain.dependence])


def test_chance_gives_the_dependence_of_bartletts_test():
    chance = compute("projections", {"cloud": "gaussian"}).shuffled_dependence
    assert chance == pytest.approx(4 * 4 / (2 * 600), abs=3 * chance.error)


def test_the_worst_direction_against_a_fine_sweep():
    r = compute("projections", {"cloud": "banana", "samples": 100})
    gaps = [
        stats.wasserstein_distance(r.data.points @ w, r.generative.generated @ w)
        for w in directions_from_degrees(np.arange(0, 180, 0.25))
    ]
    assert r.worst_distance == pytest.approx(max(gaps), rel=1e-4)


@pytest.mark.parametrize(("cloud", "samples"), [("parallelogram", 20), ("gaussian", 60)])
@pytest.mark.parametrize("seed", range(4))
def test_ica_finds_the_least_dependence_of_an_exhaustive_search(cloud, samples, seed):
    r = compute("projections", {"cloud": cloud, "samples": samples, "seed": seed})
    angles = np.arange(0, 180, 0.05)
    best = angles[r.data.centred.objectives(angles).dependence.argmin()]
    pair = (best, r.data.centred.partner(best))
    assert min(angle_between(r.ica_angle, angle) for angle in pair) < 0.15
