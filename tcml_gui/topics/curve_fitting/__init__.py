"""Levenberg-Marquardt fits a nonlinear curve."""
