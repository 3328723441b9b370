"""From a file, an array or a frame to rows of text cells.

Too many rows or too few repeats make a guarantee false, while the opposite only weakens it. So wherever a
reader must choose, it takes two values to be the same, or a doubtful line to be no row, and says so.
"""
