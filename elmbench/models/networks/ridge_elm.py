from pydantic import Field

from elmbench.models.networks.closed_form import Cost
from elmbench.models.networks.network import WEIGHTS_HELP, WeightLaw
from elmbench.models.networks.readout import RidgeReadout


class RidgeElm(RidgeReadout):
    """One random hidden layer, with ridge output weights (Huang et al. 2012)."""

    weights: WeightLaw = Field("scaled", description=WEIGHTS_HELP)
    C: Cost = 1.0
    """The inverse of the ridge penalty."""
