"""The readers, which turn the paths that a user names into posts, and count each that is dropped.

A file's way through the package:

1. `input_files` lists the files.
2. `formats` reads each as rows.
3. `unpack_pages` takes the posts out of API pages and events, with the help of `platforms`.
4. `parse_file` makes a `Post` of each row, and `broken_files` decides whether the file is usable.
5. `chunks` hands the posts on, with their counts.
"""
