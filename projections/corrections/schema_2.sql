-- started is the event that last opened it, and totals what it has done so far. Both are JSON.
create table corrections (
    correction  text primary key,
    position    bigint not null,
    at          timestamptz not null,
    sender      text not null,
    job         text not null,
    started     text not null,
    totals      text not null,
    finished_at timestamptz
);

create table corrected_players (
    correction text not null,
    position   bigint not null,
    at         timestamptz not null,
    player     text not null,
    short      boolean not null,
    outcome    text not null,
    primary key (correction, position)
) /*clustered*/;

-- A reward's latest row has its worth. Only a win that limits count is counted.
create table repricings (
    reward     text not null,
    position   bigint not null,
    at         timestamptz not null,
    correction text not null,
    player     text not null,
    earned_at  timestamptz not null,
    counted    boolean not null,
    card       bigint,
    rarity     text,
    stars      bigint not null,
    worth      text not null,
    primary key (reward, position)
) /*clustered*/;

create index repriced_wins_by_player on repricings (player, earned_at) where counted;

-- A player's latest row has all that they owe, as JSON.
create table debts (
    player   text not null,
    position bigint not null,
    at       timestamptz not null,
    owed     text not null,
    primary key (player, position)
) /*clustered*/;
