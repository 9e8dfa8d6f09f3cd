"""Generalized linear models: families, links, IRLS, and counts."""
