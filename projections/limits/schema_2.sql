drop view rewards;

-- Only a trade of one card for another has rarities in its row.
create view rewards as
    select player, at, duel as cause, false as traded, card, rarity, stars from duel_ends
    where odds is not null and not exists (select 1 from voids where subject = duel)
        and not exists (select 1 from repricings where reward = duel)
    union all
    select player, earned_at, reward, false, card, rarity, stars from repricings r
    where counted and not exists (select 1 from voids where subject = r.reward)
        and not exists (select 1 from repricings later where later.reward = r.reward and later.position > r.position)
    union all
    select player_a, ended_at, id, true, card_b, rarity_b, cast(0 as bigint) from trades
    where status = 'settled' and rarity_b is not null
    union all
    select player_b, ended_at, id, true, card_a, rarity_a, cast(0 as bigint) from trades
    where status = 'settled' and rarity_a is not null
    union all
    select player, at, trade, true, card, rarity, cast(0 as bigint) from traded_copies
    where not exists (select 1 from voids where subject = trade);
