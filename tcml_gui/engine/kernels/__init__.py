"""Kernels, support vector machines and the geometry of the margin."""
