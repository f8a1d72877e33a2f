"""The environment of a worker."""

# Two BLAS threads change the last bits of a result, and a search amplifies that.
_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in _THREAD_LIMITS} | {"VECLIB_MAXIMUM_THREADS": "1"}

# Keeps glibc from handing large temporary arrays back to the system after each use. It must win over the
# environment, in which Dask's nanny sets the opposite.
ALLOCATOR = {"MALLOC_TRIM_THRESHOLD_": str(2**27), "MALLOC_MMAP_THRESHOLD_": str(2**25)}
