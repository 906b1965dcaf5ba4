"""Bounds far above real use. Input past one is refused before it can exhaust memory."""

LINE_BYTES = 64 << 20  # one line, table row or JSON record
VALUES_A_LINE = 4_000_000
NESTING = 200
COLUMNS = 2_000
FOLLOWS = 1_000_000
POSTS = 500_000
WORKBOOK_BYTES = 512 << 20  # decompressed; also bounds a table that is read whole
BATCH_CELLS = 4_000_000  # a batch with more rows times columns is cut in two

TOO_LONG = f"a record is longer than the limit of {LINE_BYTES >> 20} MB"
TOO_MANY_VALUES = f"a record has more than the limit of {VALUES_A_LINE:,} values"
TOO_DEEP = f"a record is nested deeper than the limit of {NESTING} levels"
TOO_LARGE = f"holds more than the limit of {WORKBOOK_BYTES >> 20} MB"
TOO_WIDE = f"there are more than the limit of {COLUMNS:,} columns"
