"""Analysis of variance and covariance, the power of its test, and many tests at once."""
