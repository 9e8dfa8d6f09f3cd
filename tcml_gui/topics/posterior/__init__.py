"""Prior × likelihood = posterior, over two weights."""
