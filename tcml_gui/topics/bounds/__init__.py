"""Bounds on the gap between risk and training error, beside experiments that test them."""
