"""The readers, which turn the paths that a user names into posts, and count each that is dropped.

A file's way through the package:

1. `input_files` lists the files.
2. `formats` reads each as rows.
3. `unpack_pages` takes the posts out of API pages and events, with the help of `platforms`
   and of the table of `tools`.
4. `fields` chooses each row's text, time, id and author among its `columns`.
5. `row_to_post` makes a `Post` of those, and `broken_files` decides whether the file is usable.
6. `file_reading` leads one file through these steps, from its start or from where it last ended.
7. `chunks` hands the posts on, with their counts.
"""
