-- Staged records that say nothing about any post.
insert into verdicts (row, fate)
select row, if(file in (from set_aside), 'file_set_aside', 'too_long')
from staged
where file in (from set_aside)
    or record_hash in (select record_hash from new_scores where mentions is null);
