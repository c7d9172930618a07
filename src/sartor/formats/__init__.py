"""The files that translators have, one module a format."""
