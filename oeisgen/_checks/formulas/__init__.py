"""An entry's formulas and examples against its terms."""
