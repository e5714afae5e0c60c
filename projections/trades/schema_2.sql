alter table trades add column fee_amounts text;

-- An offer is JSON, unless it is just one card, which is in card_a or card_b.
alter table trades add column offer_a text;

alter table trades add column offer_b text;

-- The copies that a player got by a trade.
create table traded_copies (
    player   text not null,
    at       timestamptz not null,
    position bigint not null,
    number   bigint not null,
    trade    text not null,
    card     bigint not null,
    rarity   text not null,
    primary key (player, at, position, number)
) /*clustered*/;

insert into traded_copies
select a.player, t.ended_at, a.ended_in, 0, t.id, case when a.player = t.player_a then t.card_b else t.card_a end,
    case when a.player = t.player_a then t.rarity_b else t.rarity_a end
from activities a cross join trades t where a.kind = 'trade' and t.id = a.id and t.rarity_a is not null;
