"""How the reader is addressed: telling it, and making it informal."""
