"""Terms: finding them in any form, and putting one in the place of another."""
