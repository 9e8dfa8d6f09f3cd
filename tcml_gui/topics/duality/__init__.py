"""Constrained optimization: KKT conditions, duality and the interior-point method."""
