import os

# As the program sets it, before numpy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
