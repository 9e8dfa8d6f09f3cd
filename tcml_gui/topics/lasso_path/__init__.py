"""Ridge, LASSO and elastic net: the whole path from no model to least squares."""
