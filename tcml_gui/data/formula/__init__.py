"""R's model formulas: parsed here, evaluated from a fixed table of functions, never by `eval`."""
