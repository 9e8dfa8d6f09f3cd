"""Mixed effects models: pooling, REML, predicted effects, and richer groupings."""
