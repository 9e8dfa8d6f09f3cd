"""Mercer's theorem and the reproducing kernel Hilbert space."""
