create index results_by_opponent on results (player, opponent, position);

-- A player's profiles by mode, as JSON, after some of their results and after each void. The empty
-- mode stands for all, and so does the empty opponent.
create table profile_checkpoints (
    player   text not null,
    opponent text not null,
    position bigint not null,
    at       timestamptz not null,
    profiles text not null,
    primary key (player, opponent, position)
);
