"""One thread a worker: two BLAS threads change the last bits of a result, and a search amplifies that."""

_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS} | {"VECLIB_MAXIMUM_THREADS": "1"}
