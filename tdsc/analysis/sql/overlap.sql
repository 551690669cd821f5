-- Measures what the two sides of each pair share, as the `Overlap` of stats/differences.py.
-- pairs.py defines `pairs`, `distinct_sides` and their `shares`, and store/sql/texts.sql `texts`.
-- A side may be in many pairs, so its sums are made once. The steps named `facing_...` give each
-- pair its first side's rows under the number of its second, which they are then joined with.
with of_authors as materialized (
    select side, author, sum(share) as share from shares group by all
), facing_authors as materialized (
    select pair, other as side, author, share from pairs join of_authors on side = one
), authors_met as (
    -- Draw one post from each side. This is the chance that both have one author.
    select pair, sum(facing_authors.share * of_authors.share) as chance
    from facing_authors join of_authors using (side, author) group by pair
), residuals as materialized (
    -- How far each text's vote lies from its side's typical leaning.
    select side, text_key, owner, net - centre as residual
    from distinct_sides join texts using (period, target)
), facing_texts as materialized (
    select pair, one, other as side, text_key, owner, residual from pairs join residuals on side = one
), on_both_sides as materialized (
    select pair, one, side as other, text_key, facing.residual as one_residual,
        residuals.residual as other_residual,
        if(facing.owner = residuals.owner, facing.owner, null) as owner
    from facing_texts as facing join residuals using (side, text_key)
), shares_on_both_sides as materialized (
    select pair, text_key, author, is_one, share
    from (
        select pair, text_key, one as side, true as is_one from on_both_sides
        union all select pair, text_key, other, false from on_both_sides
    ) join shares using (side, text_key)
), texts_met as (
    -- The chance that both posts have one text, and that they have one text and one author.
    select pair, sum(chance) filter (not has_author) as same_text,
        sum(chance) filter (has_author) as same_text_and_author
    from (
        select pair, grouping(author) = 0 as has_author,
            sum(share) filter (is_one) * sum(share) filter (not is_one) as chance
        from shares_on_both_sides
        group by grouping sets ((pair, text_key), (pair, text_key, author))
    ) group by pair
), shared_texts as (
    -- The correlation between a text's two votes, over the texts that are on both sides.
    select pair, count(*) as texts,
        sum(one_residual * other_residual)
            / sqrt(sum(one_residual ** 2) * sum(other_residual ** 2) + 1e-12) as correlation
    from on_both_sides group by pair
), owners as materialized (
    -- Each owner's residuals on one side. Its weight is the precision of their mean.
    select side, owner, texts, total, 1 / (of_authors + of_texts / texts + 1e-4) as weight
    from (select side, owner, count(*) as texts, sum(residual) as total from residuals group by all)
    join distinct_sides using (side)
), facing_owners as materialized (
    select pair, other as side, owner, texts, total, weight from pairs join owners on side = one
), same_text_products as (
    -- An owner's texts that are on both sides. The next step takes them out.
    select pair, owner, count(*) as texts, sum(one_residual * other_residual) as products
    from on_both_sides group by all
), owner_products as (
    -- The products of residuals over an owner's pairs of different texts, one from each side.
    select pair, facing.weight * owners.weight as weight,
        facing.total * owners.total - coalesce(products, 0) as total,
        facing.texts * owners.texts - coalesce(same_text_products.texts, 0) as count
    from facing_owners as facing join owners using (side, owner)
    left join same_text_products using (pair, owner)
), shared_authors as (
    -- The covariance between an author's two leanings, over the authors who are on both sides.
    select pair, count(*) as authors, sum(weight * total / count) / sum(weight) as covariance
    from owner_products where count > 0 group by pair
)
-- `same_author` is the chance of one author with two different texts.
select is_one_target, coalesce(chance, 0) - coalesce(same_text_and_author, 0) as same_author,
    coalesce(same_text, 0) as same_text, coalesce(authors, 0) as authors,
    coalesce(texts, 0) as texts, coalesce(covariance, 0) as covariance_of_authors,
    coalesce(correlation, 0) as correlation_of_texts
from pairs left join authors_met using (pair) left join texts_met using (pair)
left join shared_texts using (pair) left join shared_authors using (pair)
order by pair
