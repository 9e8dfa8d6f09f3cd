"""How an assumption about the noise becomes a loss function."""
