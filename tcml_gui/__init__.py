"""TCML: the theory of machine learning, as things you can drag."""

__version__ = "0.2.0"
