"""From a data set's values to what a model sees, and back."""

from dataclasses import dataclass

from elmbench.arrays import Indices, Matrix
from elmbench.data.dataset import Dataset
from elmbench.numerics.scaling import Scaler
from elmbench.protocol.encoding import Encoder
from elmbench.protocol.rules import Protocol


def fit_scaler(values: Matrix, protocol: Protocol, bounds: tuple[float, float]) -> Scaler:
    if protocol.scale == "minmax":
        return Scaler.minmax(values, bounds)
    return Scaler.standard(values) if protocol.scale == "standard" else Scaler()


@dataclass(frozen=True)
class Preprocessor:
    encoder: Encoder
    inputs: Scaler
    target: Scaler

    @classmethod
    def fit(cls, dataset: Dataset, protocol: Protocol, train: Indices, scale_rows: Indices) -> "Preprocessor":
        encoder = Encoder.fit(dataset, train)
        inputs = fit_scaler(encoder.apply(dataset.inputs[scale_rows]), protocol, protocol.input_range)
        return cls(encoder, inputs, fit_scaler(dataset.target[scale_rows], protocol, protocol.target_range))

    def features(self, inputs: Matrix) -> Matrix:
        encoded = self.encoder.apply(inputs)
        return self.inputs.apply(encoded, out=encoded)
