"""The risk of a fitted polynomial, and the ways to estimate it."""
