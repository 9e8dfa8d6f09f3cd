import time

import pytest

from tcml_gui.engine.parallel import parallel_map
from tcml_gui.engine.progress import Cancelled, ProgressMonitor, checkpoint, monitored


def test_results_keep_their_order_whichever_finishes_first():
    assert list(parallel_map(lambda k: time.sleep(0.02 * (k == 0)) or k * k, range(5))) == [0, 1, 4, 9, 16]


def test_cancelling_reaches_the_threads():
    with monitored(ProgressMonitor(cancelled=True)), pytest.raises(Cancelled):
        list(parallel_map(checkpoint, [0.0, 0.5]))
