"""Results in a terminal, drawn by rich: in colour on a screen, as ASCII in a pipe."""
