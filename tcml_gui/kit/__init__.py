"""Plots, handles, controls and themes. Knows no topic."""
