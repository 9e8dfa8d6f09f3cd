"""Tables, their readers, the built-in data sets, formulas and design matrices."""
