"""Writes the made-up files of FormatsTest into the current folder, with pyarrow, pandas and openpyxl."""
import datetime as dt
import re
import zipfile
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl.utils.datetime import CALENDAR_MAC_1904

moments = [dt.datetime(2020, 12, 31), dt.datetime(1969, 1, 5, 14, 30), None]
typed = pa.table({
    "id": [1234567890123456789, 2, 3],
    "amount": [1.234, None, float("nan")],
    "single": pa.array([0.1, 2, None], pa.float32()),
    "price": pa.array([Decimal("12.500"), Decimal("-0.125"), None], pa.decimal128(20, 3)),
    "unsigned": pa.array([2**32 - 1, 0, None], pa.uint32()),
    "flag": [True, False, None],
    "day": [dt.date(2020, 12, 31), dt.date(1969, 1, 5), None],
    "moment": pa.array(moments, pa.timestamp("ns")),
    "town": ["Köln", "a,\"b\"", None],
    "german": ["1,5", "2,25", None],
    "nothing": [None] * 3,
})
pq.write_table(typed, "snappy.parquet", row_group_size=2, store_schema=False)
pq.write_table(typed, "gzip.parquet", compression="gzip", use_deprecated_int96_timestamps=True, store_schema=False)
pq.write_table(typed, "zstd.parquet", compression="zstd", data_page_version="2.0", use_dictionary=False,
               column_encoding={"id": "DELTA_BINARY_PACKED", "town": "DELTA_BYTE_ARRAY", "amount": "BYTE_STREAM_SPLIT"},
               write_page_checksum=True, store_schema=False)
pq.write_table(pa.table({"id": [1], "tags": [[1, 2]]}), "nested.parquet")
pd.DataFrame({"id": [1.2345678901234567e18, 2, 3]}, index=[7, 1, 2]).to_parquet("indexed.parquet", compression="lz4")
long_text = pa.DictionaryArray.from_arrays([0] * 20_000, ["x" * 100_000])
pq.write_table(pa.table({"id": long_text}), "long-texts.parquet", compression="zstd", store_schema=False)
pq.write_table(pa.table({"id": pa.nulls(6_000_000, pa.int8())}), "many-rows.parquet", max_rows_per_page=6_000_000)


def workbook(name, sheets, formats=None, edits=(), mac=False):
    book = openpyxl.Workbook()
    if mac:
        book.epoch = CALENDAR_MAC_1904
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Old" else "visible"
        for row in rows:
            sheet.append(row)
    for cell, code in (formats or {}).items():
        book["Data"][cell].number_format = code
    book.save(name)
    # openpyxl stores neither a formula's result nor 19 digits.
    with zipfile.ZipFile(name) as archive:
        parts = {part: archive.read(part).decode() for part in archive.namelist() if "theme" not in part}
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, text in parts.items():
            for pattern, replacement in edits:
                text = re.sub(pattern, replacement, text)
            archive.writestr(part, text)


for name in "typed.xlsx", "mac.xlsx":
    workbook(name, {
        "Notes": [["Made up"]],
        "Old": [["id"], [1]],
        "Data": [
            ["Customers"],
            [],
            [None, "id", "amount", "rate", "zip", "flag", "moment", "time", "sum", "error", "german"],
            [0, 777, 1.234, 0.125, 1067, True, moments[0], dt.time(14, 30), "=C4*2", 1, "1,5"],
            [1, 2, 1234, 0.07, 80331, False, moments[1], None, "=C5*0", "#DIV/0!", "2,25"],
            [2, 3],
        ]},
        {"C4": '#,##0.0 "days"', "C5": "[Red]0.00 USD", "D4": "0.0%", "D5": "0%", "E4": "00000", "G4": "mm-dd-yy", "Z9": "0.0"},
        [("<v>777</v>", "<v>1234567890123456789</v>"), (r"(C4\*2</f>)(<v ?/>|<v></v>)", r"\1<v>2.468</v>")],
        mac=name == "mac.xlsx")
workbook("two-sheets.xlsx", {"North": [["id"], [1]], "South": [["id"], [2]]})
workbook("uncalculated.xlsx", {"Data": [["id", "x"], [1, "=A2"]]})
