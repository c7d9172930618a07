"""The two papers' recipes, studies and ablations."""
