from typing import ClassVar

from elmbench.models.committees.lasso import LassoCommittee


class ElasticNetCommittee(LassoCommittee):
    """Members chosen and weighted by the elastic net, both its penalties by cross-validation."""

    revision: ClassVar[int] = 1

    def ridge_shares(self) -> tuple[float, ...]:
        return (1e-4, 1e-3, 1e-2, 1e-1, 1.0)
