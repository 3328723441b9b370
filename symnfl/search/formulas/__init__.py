"""Ground formulas: shared, simplified as they are built, over real, integer and finite variables."""
