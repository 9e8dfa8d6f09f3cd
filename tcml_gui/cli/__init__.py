"""The `tcml` command."""
