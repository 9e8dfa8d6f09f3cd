"""What the charts of bounds have in common."""

from tcml_gui.core.roles import Role
from tcml_gui.kit.marks import Dash
from tcml_gui.kit.plot import Plot

STYLES: tuple[tuple[Role, Dash], ...] = ((Role.BOUND, "solid"), (Role.BLUE, "dashed"), (Role.TEAL, "dashdot"))


def shade_vacuous(plot: Plot, text: str = "vacuous: above 1") -> None:
    plot.boxes(plot.x.low, 1, plot.x.high, plot.y.high, Role.DANGER, strength=0.13)
    plot.hline(1, Role.DANGER, width=0.5)
    plot.text((plot.x.high, plot.y.high**0.5), text, Role.DANGER, anchor="left", bold=True)
