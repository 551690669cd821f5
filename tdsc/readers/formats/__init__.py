"""The file formats, each read as rows of named fields: JSON, CSV, Parquet and Excel.

`any_format.read_rows` reads any of them, plain or compressed.
"""
