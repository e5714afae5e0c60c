alter table standings add column draws bigint not null default 0;

-- When the last match that changed the rating ended, even if it was voided since.
alter table standings add column rated_at timestamptz;

update standings set rated_at = (
    select max(r.at) from results r
    where r.player = standings.player and r.ladder = standings.ladder and r.season = standings.season and r.rating_change is not null);

-- True while the player is banned or closed. The record stays, but has no place.
alter table standings add column barred boolean not null default false;
