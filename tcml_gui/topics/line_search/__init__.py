"""How far to go along a direction, and predictor-corrector steps to a root."""
