"""The built-in tables and their index."""
