"""Several optimizers on the same network, from the same weights."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout
from tcml_gui.engine.networks.training import train
from tcml_gui.topics.network.model.setup import LearningCurve, Setup
from tcml_gui.topics.network.params import OPTIMIZERS, Params

_MOST_STEPS = 30_000


class Race(Result[Params]):
    """Each optimizer's error after each pass through the data."""

    setup = Part(Setup)

    @property
    def position(self) -> int:
        return min(self.step, self.p.passes)

    @costly()
    def curves(self) -> dict[str, LearningCurve]:
        if not self.p.racers:
            raise Unavailable("Choose an optimizer.")
        error, curves = self.setup.error, {}
        passes = self.effort(self.p.passes, least=max(self.p.passes // 3, 20))
        for key in self.p.racers:
            optimizer, count = OPTIMIZERS[key], len(error.y)
            batch = min(self.p.batch, count) if optimizer.takes_batches else count
            moments = np.arange(self.p.passes + 1) * count // batch
            if moments[-1] > _MOST_STEPS:
                raise Unavailable(
                    f"This takes more than {_MOST_STEPS:,} steps. Use larger batches or fewer passes."
                )
            run = train(
                error,
                self.setup.start,
                optimizer.build(self.p),
                moments[: passes + 1],
                batch=batch,
                seed=self.p.seed,
            )
            curves[key] = LearningCurve.of(run, error)
        return curves

    def _arrivals(self) -> dict[str, int]:
        """Return the first pass after which each optimizer has reached the target, if it ever has."""
        reached = {key: curve.errors <= self.p.target_error for key, curve in self.curves.items()}
        arrivals = {key: int(np.argmax(hits)) for key, hits in reached.items() if hits.any()}
        if not arrivals:
            raise Unavailable("No optimizer reaches the target error in these passes.")
        return arrivals

    @readout("First at the target")
    def winner(self) -> str:
        """The optimizer that reaches the target error in the fewest passes."""
        first = [key for key, passes in self._arrivals().items() if passes == self.passes_needed]
        return OPTIMIZERS[first[0]].name if len(first) == 1 else "a tie"

    @readout("Its passes")
    def passes_needed(self) -> int:
        """The error is measured after each whole pass."""
        return min(self._arrivals().values())

    @readout("Steps in a pass", digits=3)
    def steps_per_pass(self) -> float:
        """For the optimizers that use mini-batches."""
        return max(len(self.setup.error.y) / self.p.batch, 1.0)

    @notice("race")
    def race_remark(self) -> str | None:
        try:
            names = [OPTIMIZERS[key].name for key, curve in self.curves.items() if curve.run.diverged]
        except Unavailable:
            return None
        return f"Diverged: {', '.join(names)}. Lower the learning rate." if names else None
