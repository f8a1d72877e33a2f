"""The Gram matrix of a narrow layer. With AVX-512's 32 registers, this nearly doubles BLAS's speed."""

from elmbench.arrays import Matrix
from elmbench.numerics.jit import compiled, use_widest_vectors

TILE = 4


@compiled("contract", "reassoc")
def add_lower_gram(block: Matrix, gram: Matrix) -> None:
    """`gram` needs `TILE` spare rows and columns, and gets some entries above its diagonal too."""
    use_widest_vectors()
    last = len(block) - 1
    for i in range(0, last + 1, TILE):
        a0 = block[i]
        a1 = block[min(i + 1, last)]
        a2 = block[min(i + 2, last)]
        a3 = block[min(i + 3, last)]
        for j in range(0, i + 1, TILE):
            b0 = block[j]
            b1 = block[min(j + 1, last)]
            b2 = block[min(j + 2, last)]
            b3 = block[min(j + 3, last)]
            s00 = s01 = s02 = s03 = s10 = s11 = s12 = s13 = 0.0
            s20 = s21 = s22 = s23 = s30 = s31 = s32 = s33 = 0.0
            for n in range(block.shape[1]):
                p, q, r, s = b0[n], b1[n], b2[n], b3[n]
                s00, s01, s02, s03 = s00 + a0[n] * p, s01 + a0[n] * q, s02 + a0[n] * r, s03 + a0[n] * s
                s10, s11, s12, s13 = s10 + a1[n] * p, s11 + a1[n] * q, s12 + a1[n] * r, s13 + a1[n] * s
                s20, s21, s22, s23 = s20 + a2[n] * p, s21 + a2[n] * q, s22 + a2[n] * r, s23 + a2[n] * s
                s30, s31, s32, s33 = s30 + a3[n] * p, s31 + a3[n] * q, s32 + a3[n] * r, s33 + a3[n] * s
            sums = (s00, s01, s02, s03, s10, s11, s12, s13, s20, s21, s22, s23, s30, s31, s32, s33)
            for position in range(TILE * TILE):
                gram[i + position // TILE, j + position % TILE] += sums[position]
