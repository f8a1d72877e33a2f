"""From a data set's values to what a model sees, and back."""

from dataclasses import dataclass

import numpy as np

from elmbench.arrays import Indices, Matrix
from elmbench.data.dataset import Dataset
from elmbench.models.base import Training
from elmbench.numerics.scaling import Scaler
from elmbench.protocol.encoding import Encoder
from elmbench.protocol.rules import Protocol
from elmbench.protocol.targets import NumericTarget, Target, target_kind
from elmbench.seeds import Streams


@dataclass(frozen=True)
class Preprocessor:
    encoder: Encoder
    inputs: Scaler
    target: Target

    def __post_init__(self) -> None:
        if isinstance(self.target, Scaler):  # as saved models of format 1 hold it
            object.__setattr__(self, "target", NumericTarget(self.target))

    @classmethod
    def fit(cls, dataset: Dataset, protocol: Protocol, train: Indices, scale_rows: Indices) -> "Preprocessor":
        """The encoding is learnt from the rows `train`, and the scaling from `scale_rows`."""
        encoder = Encoder.fit(dataset, train)
        encoded = encoder.apply(dataset.inputs[scale_rows])
        inputs = protocol.scaler(encoded, protocol.input_range).holding_constants(encoded)
        return cls(encoder, inputs, target_kind(dataset).fit(dataset.target[scale_rows], protocol))

    def training(
        self, dataset: Dataset, rows: Indices, streams: Streams, groups: Indices | None, ordered: bool
    ) -> Training:
        """What a model is given to learn from these rows. `groups` has a code for every row of `dataset`."""
        x, y = self.features(dataset.inputs[rows]), self.target.encode(dataset.target[rows])
        zero = float(self.target.encode(np.zeros(1))[0])
        return Training(x, y, streams, None if groups is None else groups[rows], ordered=ordered, zero=zero)

    def features(self, inputs: Matrix) -> Matrix:
        encoded = self.encoder.apply(inputs)
        return self.inputs.apply(encoded, out=encoded)
