"""Structural risk minimisation, its rivals, and consistency."""
