"""The kernels of the Gaussian processes."""
