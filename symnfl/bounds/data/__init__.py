"""From a file, an array or a frame to its n and r.

An undercounted r makes a guarantee false, while an overcounted one only weakens it. So wherever a
reader must choose, it takes two values to be the same, or a doubtful line to be no row, and says so.
"""
