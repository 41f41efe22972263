"""How far to trust a fit, or a set of lineages."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

from midline import _core

Trust: TypeAlias = Literal["sound", "doubtful", "no_curve"]


@dataclass(frozen=True)
class Verdict:
    """How far to trust a result. `str(verdict)` is the first line of the result's summary.

    Fits, lineages and diagnoses have these four attributes too. In a result that midline 0.1 saved,
    they and the verdict are None.

    Attributes:
        trust: "sound"; "doubtful" if some `midline.Finding` is a doubt; or "no_curve" if a
            shapeless cloud explains the rows as well as a curve does.
        stability: From 0 to 1: how well the order agrees with those of the other plausible curves.
            For lineages it is the resamples' mean `agreement`, as in `midline.PlausibleTree`, and
            NaN with `resamples=0`.
        reason: Why, as a sentence: that of the gravest doubt, if there is one.
        advice: What to try. Empty for a sound result.
    """

    trust: Trust
    stability: float
    reason: str
    advice: str

    def __str__(self) -> str:
        return self.for_core().summary()

    def for_core(self) -> _core.Verdict:
        return _core.Verdict(_core.Trust[self.trust], self.stability, self.reason, self.advice)


class Judged:
    """A result with a verdict. One that midline 0.1 saved has none, and each part is None."""

    verdict: Verdict | None

    @property
    def trust(self) -> Trust | None:
        """One of "sound", "doubtful" and "no_curve"."""
        return None if self.verdict is None else self.verdict.trust

    @property
    def stability(self) -> float | None:
        """From 0 to 1: how well the order agrees with those of the other plausible results."""
        return None if self.verdict is None else self.verdict.stability

    @property
    def reason(self) -> str | None:
        """Why it has that trust, as a sentence."""
        return None if self.verdict is None else self.verdict.reason

    @property
    def advice(self) -> str | None:
        """What to try. Empty for a sound result."""
        return None if self.verdict is None else self.verdict.advice


def from_core(verdict: _core.Verdict) -> Verdict:
    trust = cast(Trust, verdict.trust.name)
    return Verdict(trust, verdict.stability, verdict.reason, verdict.advice)
