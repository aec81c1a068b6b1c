"""The Elo scale. The arithmetic works in strengths: natural logarithms of the odds of winning."""

import math

ELO_PER_STRENGTH = 400 / math.log(10)
CENTRE_ELO = 1500.0
# A 95% interval reaches this many standard errors each way.
Z_95 = 1.959963984540054
