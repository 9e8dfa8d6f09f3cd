"""The Bayes classifier for two Gaussian classes, and bounds on its risk."""
