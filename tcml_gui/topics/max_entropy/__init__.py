"""The least committed distribution that meets given constraints."""
