"""Activations."""

from elmbench.arrays import Matrix


def activate(stimuli: Matrix, activation: str = "tanh") -> Matrix:
    """Overwrites `stimuli`, which must be C-contiguous."""
    from elmbench.numerics.compiled import tanh_in_place  # planning and tables should not wait for Numba

    if activation == "sigmoid":
        stimuli *= 0.5
    tanh_in_place(stimuli.reshape(-1))
    if activation == "sigmoid":
        stimuli += 1.0
        stimuli *= 0.5
    return stimuli
