-- Gives their verdict to the staged records that cannot be used, and so say nothing about any post:
-- those of a file that is set aside, and those whose text has too many mentions.
insert into verdicts (row, fate)
select row, if(file in (from set_aside), 'file_set_aside', 'too_long')
from staged
where file in (from set_aside)
    or record_hash in (select record_hash from new_scores where mentions is null);
