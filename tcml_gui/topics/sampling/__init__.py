"""Importance sampling, Metropolis and annealing."""
