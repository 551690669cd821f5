-- For each pair, the texts that were posted more than once on one of its sides. Each is identified
-- by its earliest post, which is no retweet if there is such a post. `rank` 1 is the most repeated.
with repeated as (
    select pair, text_key,
        coalesce(sum(texts.posts) filter (is_one), 0)::bigint as one_posts,
        coalesce(sum(texts.posts) filter (not is_one), 0)::bigint as other_posts,
        sum(texts.posts * net) / sum(texts.posts) as net
    from sides join texts using (period, target) group by all having max(texts.posts) > 1
), firsts as (
    select pair, text_key,
        min((is_retweet, epoch_us(created_at), day, post_id, platform, version_id)) as earliest
    from sides join period_votes using (period, target) semi join repeated using (pair, text_key)
    group by all
)
select pair, earliest[3] as day, earliest[4] as post_id, earliest[5] as platform,
    earliest[6] as version_id, one_posts, other_posts, net,
    row_number() over (partition by pair order by one_posts + other_posts desc, earliest) as rank
from repeated join firsts using (pair, text_key)
