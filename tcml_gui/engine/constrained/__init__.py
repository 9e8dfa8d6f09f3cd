"""Optimization under constraints: KKT conditions, duality and interior points."""
