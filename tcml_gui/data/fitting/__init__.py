"""Fits a formula to a table. `tcml fit`, the window and Python users all start at `entry.fit`."""
