"""Error bars, hyper-parameters and model comparison by the evidence."""
