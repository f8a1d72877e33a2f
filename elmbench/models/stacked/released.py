"""The two members that version 0.2.0 stored in another form. Only its saved models and pickles hold them."""

from dataclasses import dataclass
from functools import cached_property

from elmbench.arrays import Matrix, Vector
from elmbench.models.gp.regression import GaussianProcess
from elmbench.models.gp.warps import AsinhWarp
from elmbench.models.networks.bayesian_network import BayesianNetwork
from elmbench.models.stacked.member import Member
from elmbench.models.stacked.network_member import network_moments
from elmbench.stored import RenamedFields


@dataclass(frozen=True)
class ProcessOnPoints(GaussianProcess, RenamedFields):
    """A Gaussian process whose sample holds the kernel's points, in place of the inputs."""

    @cached_property
    def known_points(self) -> Matrix:
        return self.sample.x


@dataclass(frozen=True)
class WholeNetwork(Member, RenamedFields):
    """A tanh network that holds its whole posterior, in place of the rows."""

    warp: AsinhWarp
    network: BayesianNetwork

    def moments(self, x: Matrix) -> tuple[Vector, Vector]:
        return network_moments(self.network, self.warp, x)
