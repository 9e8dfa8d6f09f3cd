"""The main window and all that it hosts."""
