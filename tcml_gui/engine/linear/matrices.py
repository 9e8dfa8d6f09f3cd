"""Matrix operations that use a structure which numpy does not know of: a triangle, or sparse rows."""

from typing import TYPE_CHECKING

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.progress import checkpoint

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SMALL_TRIANGLE = 32
_STRIP = 128


def invert_upper(R: Array) -> Array:
    """Invert an upper triangle by halves. Unlike scipy's solvers, numpy's products let other threads run."""
    inverse = np.zeros(R.shape)
    _fill_inverse(R, inverse)
    return inverse


def _fill_inverse(R: Array, inverse: Array) -> None:
    if len(R) <= SMALL_TRIANGLE:
        inverse[:] = np.linalg.inv(R)
        return
    checkpoint()
    half = len(R) // 2
    _fill_inverse(R[:half, :half], first := inverse[:half, :half])
    _fill_inverse(R[half:, half:], second := inverse[half:, half:])
    np.matmul(-(first @ R[:half, half:]), second, out=inverse[:half, half:])


def times_own_transpose(upper: Array) -> Array:
    """Return U Uᵀ for an upper triangle, a strip of columns at a time, without multiplying its zeros."""
    product = np.empty(upper.shape)
    for start in range(0, len(upper), _STRIP):
        stop = start + _STRIP
        np.matmul(upper[start:stop, start:], upper[:stop, start:].T, out=product[start:stop, :stop])
        product[:start, start:stop] = product[start:stop, :start].T
    return product


def row_outer_products(left: "csr_array", right: "csr_array") -> "csr_array":
    """Row i of the result is the flattened outer product of the rows i of both.

    So Lᵀ diag(w) R is one product of it with w, and the diagonal of L M Rᵀ one with M.
    """
    from scipy.sparse import csr_array

    rows, width = right.shape
    partners = right[np.repeat(np.arange(rows), np.diff(left.indptr))]  # a row for each entry of `left`
    counts = np.diff(partners.indptr)
    partners.data *= np.repeat(left.data, counts)
    partners.indices += np.repeat(left.indices * width, counts)
    parts = partners.data, partners.indices, partners.indptr[left.indptr]
    return csr_array(parts, shape=(rows, left.shape[1] * width))


def product(rows: Array, matrix: Array) -> Array:
    """Return ``rows @ matrix``. BLAS takes rows in fours, and three left over cost more than a fourth."""
    if rows.ndim == 1 or len(rows) % 4 != 3 or matrix.size < 20_000:
        return np.asarray(rows @ matrix)
    padded = np.zeros((len(rows) + 1, rows.shape[1]), rows.dtype)
    padded[:-1] = rows
    return np.asarray((padded @ matrix)[:-1])
