"""Partial least squares, beside principal components and canonical correlation."""
