"""The results of the views `race` and `landscape`."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.results.table import ResultTable
from tcml_gui.topics.optimizers.model.setup import TARGET_ERROR, DescentRun, DescentSetup, ending_remark
from tcml_gui.topics.optimizers.params import OPTIMIZERS, SURFACE, Params


class OptimizerComparison(Result[Params]):
    """The chosen methods, all run from one start."""

    setup = Part(DescentSetup)

    @costly(lambda r: len(r.p.methods) * r.p.steps > (0 if SURFACE.is_typed(r.p.surface) else 450))
    def runs(self) -> dict[str, DescentRun]:
        return {name: self.setup.run(name, self.setup.surface, self.p.steps) for name in self.p.methods}

    @stage
    def last_step(self) -> int:
        return max((len(run.path) - 1 for run in self.runs.values()), default=0)

    def _best(self, costs: dict[str, int]) -> str:
        if not costs:
            raise Unavailable("No method has come within 10⁻⁶ of a global minimum.")
        name = min(costs, key=costs.__getitem__)
        return f"{OPTIMIZERS[name].label}, {costs[name]}"

    @stage
    def arrivals(self) -> dict[str, int]:
        return {name: step for name, run in self.runs.items() if (step := run.arrival) is not None}

    @readout("Fewest steps to finish")
    def fewest_steps(self) -> str:
        """The first method to come within 10⁻⁶ of the lowest error, and its number of steps."""
        return self._best(self.arrivals)

    @readout("Fewest evaluations")
    def fewest_evaluations(self) -> str:
        """The cheapest method to get there. An error or a gradient counts 1, a Hessian 2."""
        return self._best(
            {name: int(self.runs[name].evaluations[step]) for name, step in self.arrivals.items()}
        )

    @readout("Lowest error now", digits=2)
    def lowest_error(self) -> float:
        """Of all the methods, at the step shown."""
        if not self.runs:
            raise Unavailable("No method is chosen.")
        return min(run.trace.at(self.step).value for run in self.runs.values())

    @tabulation("At the finish")
    def standings(self) -> ResultTable:
        order = sorted(
            self.runs, key=lambda name: (self.arrivals.get(name, np.inf), self.runs[name].errors[-1])
        )
        runs = [self.runs[name] for name in order]
        return ResultTable(
            {
                "Method": [OPTIMIZERS[name].label for name in order],
                "Steps": [self.arrivals.get(name, len(self.runs[name].path) - 1) for name in order],
                "Last error": [run.errors[-1] for run in runs],
                "End": [run.ending for run in runs],
            }
        )

    @notice("race", "landscape")
    def missed_minimum(self) -> str | None:
        if any(
            run.errors.min() < run.lowest - TARGET_ERROR * (1 + abs(run.lowest)) for run in self.runs.values()
        ):
            return "A run has gone below the lowest error found beforehand, so the finish is not the global minimum."
        return None

    @notice("race", "landscape")
    def endings(self) -> str | None:
        groups: dict[str, list[str]] = {}
        for name, run in self.runs.items():
            groups.setdefault(run.ending, []).append(OPTIMIZERS[name].label)
        remarks = [ending_remark(labels, ending) for ending, labels in groups.items()]
        if not groups:
            return "Choose a method to start the race."
        return " ".join(filter(None, remarks)) or None
