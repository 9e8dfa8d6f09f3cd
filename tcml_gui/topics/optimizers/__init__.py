"""Descent methods that race over an error surface, and the theory of their speed."""
