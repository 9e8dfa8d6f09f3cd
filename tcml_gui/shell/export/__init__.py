"""Pictures, animations and handouts, for the window and the command line alike."""
