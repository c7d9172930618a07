"""What translates masked text, behind one protocol."""
