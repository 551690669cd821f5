"""Decides when two records are one post, which of them wins, and which posts are purged.

A record is one appearance of a post in the input. The rule for what one post is:

1. An id is trusted if it has its platform's real shape, or is too long to be a row number, and is
   not rounded. Any other id is only a label.
2. Records that share a trusted id or an edit history are one post, unless they differ in two of
   text, time and author (`by_id`).
3. A record with a label or no id is the post that has its text, time and author (`without_id`).
4. With no author either, text and time decide, but rows of one file that differ in their label
   stay different posts (`identical_rows`).
5. Times are compared as finely as the coarser is written. Records of two platforms are never one
   post.

`winner` applies the rule, and picks the record that stands for each post. `record` and
`record_columns` say what a record holds, and `nearby_days` where another of its post may lie.

`purge_list` is the list of purged posts, which keeps each as one of the `fingerprints`.
`purge_matching` finds the records that the list covers, and `doubtful_purges` those of which it
cannot tell.
"""
