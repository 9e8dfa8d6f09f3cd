"""The data sets that come with the program."""

import csv
import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from tcml_gui.data.table import Column, Factor, Table, nearest
from tcml_gui.engine.base import InputError


@cache
def dataset_index() -> dict[str, dict[str, Any]]:
    """Map each name to its title, description, source, columns and levels."""
    text = files("tcml_gui.datasets").joinpath("index.json").read_text(encoding="utf-8")
    return {file.removesuffix(".csv"): entry for file, entry in json.loads(text).items()}


@cache
def load_dataset(name: str) -> Table:
    if name not in dataset_index():
        raise InputError(f"There is no data set {name!r}.{nearest(name, dataset_index())}")
    entry = dataset_index()[name]
    levels = entry.get("levels", {})
    text = files("tcml_gui.datasets").joinpath(f"{name}.csv").read_text(encoding="utf-8")
    # The index declares the types, so the reader's guesses and its slow imports are not needed.
    columns: dict[str, Column] = {
        head: Factor.of(cells).reordered(levels[head]) if head in levels else np.array(cells, dtype=float)
        for head, *cells in zip(*csv.reader(text.splitlines()), strict=True)
    }
    return Table(columns, name=name, meanings=entry["columns"])


def is_built_in(table: Table) -> bool:
    return table.name in dataset_index() and table is load_dataset(table.name)
