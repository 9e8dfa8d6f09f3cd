"""Fits linear, generalized linear, multinomial and mixed models to any table."""
