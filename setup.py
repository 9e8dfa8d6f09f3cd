"""Lists the packages, as pyproject.toml cannot both find some and name others."""

from setuptools import find_packages, setup

setup(packages=[*find_packages(include=["tcml_gui*"]), "tcml_gui.resources", "tcml_gui.datasets"])
