"""How far a difference of strengths can move before the games speak against it.

An estimate plus or minus two standard errors misleads when a score is lopsided: by that rule
20 wins in 20 prove nothing. So intervals follow the likelihood itself.
"""

import math
from dataclasses import dataclass

import numpy as np

from arena.ratings.likelihood import side_strengths, to_chances
from arena.ratings.results import Floats, Ints, Tally
from arena.ratings.scale import Z_95

# Over moves of less than this per standard error, the log likelihood is as good as a parabola.
_SMALL_MOVE = 0.03
# To count in full towards the field, a player needs this fraction of the median number of games,
# and at most this multiple of the median variance.
_FULL_WEIGHT_GAMES = 0.5
_FULL_WEIGHT_VARIANCE = 20


@dataclass(frozen=True, eq=False)
class Peak:
    tally: Tally
    strengths: Floats
    covariance: Floats


def field_weights(covariance: Floats, games: Ints) -> Floats:
    """Weights for the mean of a group: equal, except that the poorly measured count for less.

    In a plain mean, one newcomer's noise would widen every interval.
    """
    own = covariance.diagonal()
    gap_variances = np.sort(own[:, None] + own - 2 * covariance)[:, 1:]
    variances = np.quantile(gap_variances, 0.5, axis=1, method="lower")
    typical = np.quantile(variances, 0.5, method="lower")
    by_variance = _FULL_WEIGHT_VARIANCE * typical / variances
    by_games = games / (_FULL_WEIGHT_GAMES * np.quantile(games, 0.5, method="higher"))
    weights: Floats = np.minimum(by_variance, by_games).clip(max=1)
    return weights / float(weights.sum())


class Profile:
    """The log posterior as one contrast of strengths moves and the rest follow at least cost."""

    def __init__(self, peak: Peak, contrast: Floats, group: Ints) -> None:
        response = peak.covariance @ contrast
        self.estimate = float(contrast @ peak.strengths)
        self.error = math.sqrt(contrast @ response)
        move = np.zeros_like(response)
        move[group] = (response[group] - np.median(response[group])) / self.error

        # Only the tables of players who move far can bend the parabola.
        bent = (np.abs(move) > _SMALL_MOVE)[peak.tally.tables].any(axis=(0, 1))
        tables = peak.tally.tables[:, :, bent]
        self._games = peak.tally.table_games[bent]
        self._log_chances = side_strengths(tables, peak.strengths)
        chances = self._log_chances.copy()
        self._log_chances -= to_chances(chances)
        self._moves = side_strengths(tables, move)
        self._moves -= (chances * self._moves).sum(axis=0)
        self._parabola = max(0.0, 1 - float((self._games * chances * self._moves**2).sum()))

    def margins(self) -> tuple[float, float]:
        """How far the 95% interval reaches below and above the estimate."""
        return -self._edge(-Z_95) * self.error, self._edge(Z_95) * self.error

    def chance_positive(self) -> float:
        fall, _ = self._fall(-self.estimate / self.error)
        return math.erfc(-math.copysign(math.sqrt(max(fall, 0)), self.estimate)) / 2

    def _edge(self, errors: float) -> float:
        # The fall is convex, so Newton's method cannot miss.
        for _ in range(100):
            fall, slope = self._fall(errors)
            step = (fall - Z_95**2 / 2) / slope
            errors -= step
            if abs(step) < 1e-3:
                break
        return errors

    def _fall(self, errors: float) -> tuple[float, float]:
        """The fall from the peak at this many standard errors away, and its derivative."""
        chances = self._log_chances + errors * self._moves
        fall = (self._games * to_chances(chances)).sum() + self._parabola * errors**2 / 2
        slope = (self._games * chances * self._moves).sum() + self._parabola * errors
        return float(fall), float(slope)
