-- The mentions of `posts`, from whichever record has their scores.
select day, post_id, created_at, scored_mentions.* exclude (row)
from posts join scored_mentions on scored_mentions.row = posts.scores_from
