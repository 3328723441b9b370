"""Mathematics as MathML and as LaTeX."""
