"""Texts, pictures and ready lessons."""
