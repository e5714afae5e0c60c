drop view rewards;

create view rewards as
    select player, at, duel as cause, false as traded, card, rarity, stars from duel_ends
    where odds is not null and not exists (select 1 from voids where subject = duel)
        and not exists (select 1 from repricings where reward = duel)
    union all
    select player, earned_at, reward, false, card, rarity, stars from repricings r
    where counted and not exists (select 1 from voids where subject = r.reward)
        and not exists (select 1 from repricings later where later.reward = r.reward and later.position > r.position)
    union all
    select player, at, trade, true, card, rarity, cast(0 as bigint) from traded_copies
    where not exists (select 1 from voids where subject = trade);

drop index rewards_by_player;

create index rewards_by_player on duel_ends (player, at, position) where odds is not null;

-- The sums, as JSON, of all that a player had won by some of their rewards, voided and repriced ones included.
create table reward_checkpoints (
    player   text not null,
    at       timestamptz not null,
    position bigint not null,
    sums     text not null,
    primary key (player, at, position)
);

-- The rewards as they were won, which a void or a first repricing has taken out of the count at some position.
create table withdrawn_rewards (
    player    text not null,
    earned_at timestamptz not null,
    cause     text not null,
    number    bigint not null,
    at        timestamptz not null,
    position  bigint not null,
    traded    boolean not null,
    card      bigint not null,
    rarity    text not null,
    stars     bigint not null,
    primary key (player, earned_at, cause, number)
) /*clustered*/;
