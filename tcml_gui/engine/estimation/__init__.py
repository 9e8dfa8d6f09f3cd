"""Estimating distributions: likelihood, mixtures, maximum entropy and noise (chapters 3, 4.1 and 4.2)."""
