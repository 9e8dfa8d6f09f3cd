"""Learning from one sample at a time: the Robbins-Monro procedure."""
