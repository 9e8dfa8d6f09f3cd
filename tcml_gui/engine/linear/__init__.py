"""Linear and generalized linear models (sections 9.1 to 9.3 and 9.5)."""
