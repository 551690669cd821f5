-- Each record that has an id in common with another part: its `row`, its `part`, and that other.
with shared as (
    select distinct * from ids
    where id in (select id from ids group by id having min(part) != max(part))
), enough as (
    -- Beyond this many, an id joins only records of one text, and those are in one part.
    from shared qualify row_number() over (partition by id order by row) <= most_records_of_an_id() + 1
)
select distinct row, part, for_part
from enough join (select distinct id, part as for_part from shared) using (id)
where part != for_part
