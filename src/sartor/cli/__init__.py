"""The `sartor` command: a thin shell around the library."""
