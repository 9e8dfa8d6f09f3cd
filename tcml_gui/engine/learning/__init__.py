"""Risk and statistical learning theory: bounds, capacity, and the experiments that test them."""
