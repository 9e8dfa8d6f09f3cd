"""Minimisation and root finding, as generators of steps built from small parts."""
