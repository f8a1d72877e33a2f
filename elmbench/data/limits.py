"""How large a data file may be."""

from elmbench.errors import DataError

MAX_BYTES = 512 * 2**20
MAX_CELLS = 60_000_000
MAX_COLUMNS = 50_000
MAX_LEVELS = 1_000


def check_bytes(source: str, size: int) -> None:
    if size > MAX_BYTES:
        raise DataError(
            f"{source}: holds more than the limit of {MAX_BYTES // 2**20} MB, counted unpacked. "
            "Use a sample of its rows."
        )


def check_shape(source: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise DataError(
            f"{source}: {rows:,} rows of {columns:,} columns pass the limit of {MAX_CELLS:,} cells "
            f"or {MAX_COLUMNS:,} columns. Use a part of the table."
        )
