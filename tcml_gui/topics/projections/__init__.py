"""Losses for unsupervised learning: projections and generative models."""
