"""The least squares line, its diagnostics, and what repeated samples do to it."""
