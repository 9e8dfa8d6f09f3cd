"""Maximum likelihood, its rivals, and the Cramér-Rao bound."""
