"""What the networks that resist outliers share: a ridge ELM to start from, and weighted refits of it."""

from pydantic import Field

from elmbench.arrays import Vector
from elmbench.models.memory import Need
from elmbench.models.networks.closed_form import Cost, GridOverC
from elmbench.models.networks.network import WEIGHTS_HELP, SingleNetwork, WeightLaw
from elmbench.models.networks.readout import ridge_memory
from elmbench.numerics.ridge import Features, RidgeProblem


class ResistantNetwork(GridOverC, SingleNetwork):
    weights: WeightLaw = Field("scaled", description=WEIGHTS_HELP)
    C: Cost = 0.1
    """The inverse of the ridge penalty."""

    def memory(self, rows: int, inputs: int) -> Need:
        return ridge_memory(rows, self.neurons + inputs)

    def refit(self, features: Features, target: Vector, row_weights: Vector) -> Vector:
        return RidgeProblem(features, [1 / self.C], row_weights).solve(target)[0][0]
