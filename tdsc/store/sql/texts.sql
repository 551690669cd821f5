-- The votes of each period and target, by text and author.
create or replace table copies as
select period, target, text_key, author, count(*) as posts, sum(net) as net,
    count(if(is_retweet, null, true)) as originals, sum(if(is_retweet, null, net)) as net_of_originals
from period_votes group by all;

-- One vote for each distinct text. Its owner is its author, and a text that several authors have
-- posted is an owner of its own.
create or replace view texts as
select period, target, text_key, if(count(*) = 1, any_value(author), text_key) as owner,
    sum(posts) as posts, sum(net) / sum(posts) as net, sum(posts * posts) as pairs_of_one_author,
    -- Retweets have no original vote, and copies of one text share one.
    sum(net_of_originals) / sum(originals) as original_net
from copies group by period, target, text_key;
