"""Building, saving and recovering lessons."""
