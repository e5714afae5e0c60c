-- Challenges, matches and ladders.

create table challenges (
    id         text primary key,
    position   bigint not null,
    at         timestamptz not null,
    expires_at timestamptz not null,
    challenger text not null,
    target     text not null,
    proposal   text not null,
    card       bigint,
    draw       text,
    rematch_of text,
    outcome    text,
    ended_at   timestamptz
) /*clustered*/;

create index challenges_by_challenger on challenges (challenger, position);

create index challenges_held on challenges (target) where outcome is null;

create table matches (
    id          text primary key,
    position    bigint not null,
    started_at  timestamptz not null,
    player_a    text not null,
    player_b    text not null,
    mode        text not null,
    ticks       bigint not null,
    best_of     bigint not null,
    rules       bigint not null,
    server      text,
    arena       text,
    seed        bigint not null,
    challenge   text,
    stakes      text,
    status      text not null,
    ended_at    timestamptz,
    winner      text,
    not_counted text,
    reason      text,
    replay      text,
    summary     text
) /*clustered*/;

create index matches_by_position on matches (position);

create table attempts (
    match_id text not null,
    attempt  bigint not null,
    at       timestamptz not null,
    round    bigint not null,
    winner   text,
    sides    text not null,
    primary key (match_id, attempt)
) /*clustered*/;

-- One row for each player of each match that was not cancelled. The position is that of its end.
create table results (
    player          text not null,
    position        bigint not null,
    at              timestamptz not null,
    match_id        text not null,
    opponent        text not null,
    outcome         text not null,
    rounds_won      bigint not null,
    rounds_lost     bigint not null,
    pops            bigint not null,
    best_us         bigint,
    ladder          text,
    season          text,
    rating_change   text,
    voided_position bigint,
    primary key (player, position)
) /*clustered*/;

create table profiles (
    player      text primary key,
    matches     bigint not null,
    wins        bigint not null,
    losses      bigint not null,
    rounds_won  bigint not null,
    rounds_lost bigint not null,
    pops        bigint not null,
    best_us     bigint,
    streak      bigint not null,
    best_streak bigint not null
) /*clustered*/;

-- The text in place sorts as the ladder does.
create table standings (
    ladder           text not null,
    season           text not null,
    player           text not null,
    wins             bigint not null,
    losses           bigint not null,
    last_win_at      timestamptz,
    rating_milli     bigint not null,
    deviation_milli  bigint not null,
    volatility_micro bigint not null,
    place            text not null,
    primary key (ladder, season, player)
) /*clustered*/;

-- Only a query that repeats the condition can use this. Without it, PostgreSQL would
-- walk a whole season here to find one player, until it has statistics.
create index standings_in_order on standings (ladder, season, place) where place <> '';

-- Counts of the standings from each first_place to the next, so that a rank is a short sum.
create table standing_blocks (
    ladder      text not null,
    season      text not null,
    first_place text not null,
    players     bigint not null,
    primary key (ladder, season, first_place)
) /*clustered*/;

create table flags (
    position bigint primary key,
    at       timestamptz not null,
    match_id text not null,
    ladder   text not null,
    player_a text not null,
    player_b text not null,
    address  text not null,
    streak   bigint not null
);
