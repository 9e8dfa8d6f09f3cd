import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tcml_gui.engine.clouds import Cloud, make_cloud


@pytest.mark.parametrize("shape", Cloud)
def test_a_larger_cloud_extends_a_smaller_one(shape):
    few, few_labels = make_cloud(shape, 11, seed=3)
    many, labels = make_cloud(shape, 40, seed=3)
    assert np.array_equal(many[:11], few)
    assert np.array_equal(labels[:11], few_labels)
    assert labels.sum() == 0
    assert not np.allclose(few, make_cloud(shape, 11, seed=4)[0])


@pytest.mark.parametrize("shape", Cloud)
def test_clean_classes_keep_apart_and_inside_the_frame(shape):
    points, labels = make_cloud(shape, 600, noise=0)
    assert cdist(points[labels > 0], points[labels < 0]).min() > 0.4
    assert np.abs(points).max() <= 2.6
