"""TCML: the theory of machine learning, as things you can drag."""

__version__ = "0.1.0"
