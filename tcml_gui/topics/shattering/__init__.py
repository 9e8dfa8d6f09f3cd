"""Shattering, the growth function and the VC dimension."""
