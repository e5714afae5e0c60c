-- The resets of limits on rewards. Those of exchanges and packs change the tally itself.
create table limit_resets (
    player   text not null,
    position bigint not null,
    at       timestamptz not null,
    limit_id text not null,
    measure  text not null,
    since    timestamptz not null,
    used     bigint not null,
    primary key (player, limit_id, position)
) /*clustered*/;
