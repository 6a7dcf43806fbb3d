"""What formulas compute with: numbers, power series and Dirichlet series."""
