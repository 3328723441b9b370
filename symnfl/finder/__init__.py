"""`symnfl find`: declarations by the shape of a formula, or by words."""
