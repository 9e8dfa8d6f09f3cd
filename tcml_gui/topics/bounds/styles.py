"""What the charts of bounds have in common."""

from tcml_gui.core.roles import Role
from tcml_gui.kit.marks import Dash
from tcml_gui.kit.plot import Plot

STYLES: tuple[tuple[Role, Dash], ...] = ((Role.BOUND, "solid"), (Role.BLUE, "dashed"), (Role.TEAL, "dashdot"))


def shade_vacuous(plot: Plot, text: str = "vacuous: above 1", *, rising: bool = False) -> None:
    """Name the region at the end where the curves lie below it."""
    plot.boxes(plot.x.low, 1, plot.x.high, plot.y.high, Role.DANGER, strength=0.13)
    plot.hline(1, Role.DANGER, width=0.5)
    plot.text(
        (plot.x.low if rising else plot.x.high, plot.y.high**0.5),
        text,
        Role.DANGER,
        anchor="right" if rising else "left",
        bold=True,
    )
