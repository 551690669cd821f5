"""Audits: a random draw of posts, labelled afresh, that measures and removes the model's bias."""
