"""The margin of a separating line, and the bounds that follow from it."""
