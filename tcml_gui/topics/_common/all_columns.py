"""A first formula for the methods that take every column of a table at once."""

from tcml_gui.data.formula.syntax import quote
from tcml_gui.data.table import Table


def against_all_columns(table: Table) -> str:
    """Explain a column that is named like a response, or else the last of numbers, by all the others.

    Text columns that merely name the rows are left out.
    """
    numbers = table.numeric_names or list(table.columns)
    named = (name for name in numbers if name.casefold() in ("y", "t", "response", "target", "outcome"))
    response = next(named, numbers[-1])
    labels = [name for name in table.factor_names if 2 * len(table.factor(name).levels) > len(table) + 2]
    return f"{quote(response)} ~ ." + "".join(f" - {quote(name)}" for name in labels[:20] if name != response)
