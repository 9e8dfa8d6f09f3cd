"""Functions of the kernel's Hilbert space: their norms and their values at a point."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.kernels import hilbert
from tcml_gui.engine.kernels.hilbert import RidgePath
from tcml_gui.engine.kernels.kernel import Expansion, Kernel, Kind
from tcml_gui.topics._shared.kernel_choice import typed_kernel
from tcml_gui.topics.rkhs.model.mercer import TEST_POINTS, XS, MercerExpansion
from tcml_gui.topics.rkhs.params import KERNEL, REACH, Params

HALF_WIDTHS = np.geomspace(0.02, 2, 25)
INTERPOLATION_TOLERANCE = 1e-8  # a larger squared error is no interpolation
_NO_SPIKE = "No function of this space is 1 at x and 0 at x ± h, or its norm is too large to compute."
_NO_SPACE = "This kernel is not symmetric and positive semi-definite, so it has no Hilbert space and no norm."


class HilbertFunction(Result[Params]):
    """A function of the kernel's space: its norm, and the reproducing property (6.2)."""

    mercer = Part(MercerExpansion)

    @stage
    def valid_kernel(self) -> Kernel:
        kernel = self.mercer.kernel
        if kernel.kind == Kind.CUSTOM and kernel.is_mercer:  # it must pass on the points in use too
            places = np.array([*self.p.centres, *self.p.data, self.p.detour])[:, :1]
            kernel = typed_kernel(KERNEL, self.p.kernel, self.p.constants, np.vstack([TEST_POINTS, places]))
        if not kernel.is_mercer:
            raise Unavailable(_NO_SPACE)
        if kernel.kind == Kind.CUSTOM:
            sizes = kernel.diagonal(TEST_POINTS)
            if sizes.max() > 1e7 * np.median(sizes[sizes > 0]):
                raise Unavailable(
                    "k(x, x) varies by more than a factor 10⁷, so rounding would spoil the norms."
                )
        return kernel

    @stage
    def f(self) -> Expansion:
        rows = np.array(self.p.centres)
        return Expansion(self.valid_kernel, rows[:, :1], rows[:, 1])

    @readout("Norm ‖f‖", Role.ESTIMATE)
    def norm(self) -> float:
        """The root of Σ aᵢaⱼ k(xᵢ, xⱼ), eq. 6.16."""
        return float(np.sqrt(max(hilbert.inner_product(self.f, self.f), 0.0)))

    @readout("Norm without overlaps")
    def diagonal_norm(self) -> float:
        """The root of Σ aᵢ² k(xᵢ, xᵢ): what the norm would be if the basis functions did not overlap."""
        return float(np.sqrt(max(self.f.weights**2 @ self.mercer.kernel.diagonal(self.f.centres), 0)))

    @readout("Largest |f(x)|")
    def peak(self) -> float:
        """Over the plotted interval."""
        return hilbert.largest_magnitude(self.f, XS)

    def value_bound(self, xs: Array) -> Array:
        """Return √k(x, x), the largest |f(x)| of a function with norm 1."""
        return np.sqrt(np.maximum(self.valid_kernel.diagonal(xs[:, None]), 0))

    @stage
    def product_sums(self) -> Array:
        return hilbert.reproducing_sums(self.f, self.p.x, REACH)

    @readout("f(x), read off", Role.ESTIMATE, digits=5)
    def value_at_x(self) -> float:
        """The height of the curve at x."""
        return float(self.f(self.mercer.section.centres)[0])

    @readout("⟨f, k(x, ·)⟩, integrated", Role.EXPERIMENT, digits=5)
    def reproduced(self) -> float:
        """Σ fⱼgⱼ/λⱼ, with the coefficients of f and g = k(x, ·) in Mercer's basis found by integration."""
        return float(self.product_sums[-1])


class PointEvaluation(Result[Params]):
    """A spike of height 1: small in L₂, but never small in the RKHS (6.2)."""

    space = Part(HilbertFunction)

    @stage
    def spike(self) -> RidgePath:
        fit = hilbert.least_spike(self.space.valid_kernel, self.p.x, self.p.spike)
        if fit.squared_error[0] > INTERPOLATION_TOLERANCE:
            raise Unavailable(_NO_SPIKE)
        return fit

    def norms_at(self, half_widths: Array) -> Array:
        fits = (hilbert.least_spike(self.space.valid_kernel, self.p.x, h) for h in half_widths)
        return np.sqrt(
            [
                np.nan if fit.squared_error[0] > INTERPOLATION_TOLERANCE else fit.squared_norm[0]
                for fit in fits
            ]
        )

    @stage
    def spike_norms(self) -> Array:
        return self.norms_at(HALF_WIDTHS)

    @readout("L₂ norm of the triangle", Role.USER)
    def triangle_norm(self) -> float:
        """√(2h/3). It falls to 0 with h, while the value at x stays 1."""
        return float(np.sqrt(2 * self.p.spike / 3))

    @readout("Least RKHS norm of a spike", Role.ESTIMATE)
    def spike_norm(self) -> float:
        """Of all functions that are 1 at x and 0 at x ± h."""
        return float(np.sqrt(self.spike.squared_norm[0]))

    @readout("Lower bound 1/√k(x, x)", Role.BOUND)
    def norm_bound(self) -> float:
        """No function with f(x) = 1 has a smaller norm."""
        if (bound := float(self.space.value_bound(np.array([self.p.x]))[0])) < 1e-100:
            raise Unavailable("k(x, x) = 0, so every function of this space is 0 at x.")
        return 1 / bound

    @notice("evaluation")
    def no_spike(self) -> str | None:
        return _NO_SPIKE if self.space.value("valid_kernel") and self.value("spike") is None else None
