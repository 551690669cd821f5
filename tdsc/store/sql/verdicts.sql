-- The tables and views through which a merge decides the `records` of records.sql.

-- Scores that the model has given in this run, or in one that was cut off.
-- `mentions` is null for a text that has too many.
create view new_scores as
select row, day, record_hash, mentions from staged where is_scored
union all
select row, day, record_hash, mentions from staged_earlier where is_scored;

-- One row for each mention, new or stored, with the `row` of the record that has its scores.
create view scored_mentions as
select row, unnest(mentions, recursive := true) from new_scores
union all by name
select row, stored_mentions.* exclude (day, post_id)
from stored_mentions join (select row, day, stored_id from records where origin = 'won') as won
    on won.day = stored_mentions.day and won.stored_id = stored_mentions.post_id;

-- A record has a verdict only if it does not simply keep its place, or win as a new post.
create table verdicts (
    row bigint,
    fate varchar,  -- wins, moves, loses, repeats, or the reason for which the summary counts it
    replaces bigint,  -- the row of the stored post that is this post, with this text
    new_time struct(created_at timestamptz, utc_offset smallint, time_precision varchar, day varchar)
);

-- A staged record that the model has not read takes the scores of one with its id, author and text.
create table borrowed (row bigint, scores_from bigint);

create view undecided as from records anti join verdicts using (row);

-- Every record with its fate. It `is_new` if it is staged and adds a post that the store lacked.
create view decided as
select records.*, new_time, replaces, coalesce(scores_from, row) as scores_from,
    coalesce(verdicts.fate, if(origin = 'lost', 'loses', 'wins')) as fate,
    origin = 'staged' and coalesce(verdicts.fate in ('wins', 'moves') and replaces is null, true)
        as is_new
from records left join verdicts using (row) left join borrowed using (row);
