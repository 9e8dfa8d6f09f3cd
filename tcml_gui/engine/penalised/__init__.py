"""Linear models with a penalty: ridge, LASSO and its relatives, elastic net."""
