"""Bayes techniques, chapter 8: posteriors, the evidence framework and sampling."""
