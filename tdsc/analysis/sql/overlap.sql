-- The `Overlap` of stats/differences.py. `sides` has two rows for each pair, with `is_one` true
-- and false, and each has its period, its target and their estimates.
with shares as (
    select pair, is_one, text_key, author, copies.posts / sides.posts as share
    from sides join copies using (period, target)
), meetings as (
    -- The chance that a post from each side are both of this author, this text, or both.
    select pair, grouping(author) as any_author, grouping(text_key) as any_text,
        sum(share) filter (is_one) * sum(share) filter (not is_one) as chance
    from shares group by grouping sets ((pair, author), (pair, text_key), (pair, author, text_key))
), chances as (
    select pair, sum(chance * (any_text - (any_author + any_text = 0)::int)) as same_author,
        sum(chance * any_author) as same_text
    from meetings group by pair
), residuals as (
    select pair, is_one, text_key, owner, net - centre as residual, of_authors, of_texts
    from sides join texts using (period, target)
), of_texts as (
    select pair, count(*) as texts,
        sum(one.residual * other.residual)
            / sqrt(sum(one.residual ** 2) * sum(other.residual ** 2) + 1e-12) as correlation
    from (from residuals where is_one) as one
    join (from residuals where not is_one) as other using (pair, text_key)
    group by pair
), owners as (
    select pair, is_one, owner, count(*) as texts, sum(residual) as total,
        1 / (any_value(of_authors) + any_value(of_texts) / count(*) + 1e-4) as weight
    from residuals group by pair, is_one, owner
), own_texts as (
    select pair, owner, count(*) as texts, sum(one.residual * other.residual) as products
    from (from residuals where is_one) as one
    join (from residuals where not is_one) as other using (pair, owner, text_key)
    group by all
), products as (
    -- Over an author's pairs of different texts, one from each side.
    select pair, one.weight * other.weight as weight,
        one.total * other.total - coalesce(products, 0) as total,
        one.texts * other.texts - coalesce(own_texts.texts, 0) as count
    from (from owners where is_one) as one
    join (from owners where not is_one) as other using (pair, owner)
    left join own_texts using (pair, owner)
), of_authors as (
    select pair, count(*) as authors, sum(weight * total / count) / sum(weight) as covariance
    from products where count > 0 group by pair
)
select is_one_target, coalesce(same_author, 0) as same_author, coalesce(same_text, 0) as same_text,
    coalesce(authors, 0) as authors, coalesce(texts, 0) as texts,
    coalesce(covariance, 0) as covariance_of_authors,
    coalesce(correlation, 0) as correlation_of_texts
from (select pair, count(distinct target) = 1 as is_one_target from sides group by pair)
join chances using (pair) left join of_texts using (pair) left join of_authors using (pair)
order by pair
