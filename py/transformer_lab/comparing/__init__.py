"""Which run is better, and how surely."""
