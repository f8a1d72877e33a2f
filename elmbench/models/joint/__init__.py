"""The joint readout: one ridge over neurons of single inputs, of pairs of inputs, and of kernels."""
