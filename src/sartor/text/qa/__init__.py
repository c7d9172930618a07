"""Quality assurance: what can be wrong with a translation."""
