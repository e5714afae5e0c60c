alter table standings add column draws bigint not null default 0;

-- When the last match that changed the rating ended, even if it was voided since.
alter table standings add column rated_at timestamptz;

update standings set rated_at = (
    select max(r.at) from results r
    where r.player = standings.player and r.ladder = standings.ladder and r.season = standings.season and r.rating_change is not null);

-- True while the player is banned or closed. The record stays, but has no place.
alter table standings add column barred boolean not null default false;

-- The position from which the standing's row of past_standings holds.
alter table standings add column listed_in bigint not null default 0;

-- Each form that a ranked standing has had, from the position since and before the position until. An epoch
-- starts with a copy of the season's ranked standings, and ends after twice as many changes. So a read
-- goes through one epoch in order of place, and about a third of the rows that it meets are of its time.
create table past_standings (
    ladder           text not null,
    season           text not null,
    epoch            bigint not null,
    place            text not null,
    since            bigint not null,
    until            bigint,
    draws            bigint not null,
    deviation_milli  bigint not null,
    volatility_micro bigint not null,
    rated_at         timestamptz,
    primary key (ladder, season, epoch, place, since)
) /*clustered*/;

-- A season after each commit that changed its ranked standings.
create table ladder_changes (
    ladder       text not null,
    season       text not null,
    position     bigint not null,
    at           timestamptz not null,
    epoch        bigint not null,
    changes_left bigint not null,
    players      bigint not null,
    primary key (ladder, season, position)
) /*clustered*/;

-- The rows of past_standings that erasures took out, which ladder_changes still counts.
create table erased_standings (
    ladder text not null,
    season text not null,
    epoch  bigint not null,
    since  bigint not null,
    until  bigint
);

create index erased_standings_by_epoch on erased_standings (ladder, season, epoch);
