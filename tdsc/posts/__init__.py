"""Raw posts in: from the paths that a user names to posts, with every loss counted."""
