-- The sums of a player's steps, up to and including this one.
alter table level_steps add column story_opponents_total bigint not null default 0;

alter table level_steps add column online_wins_total bigint not null default 0;

update level_steps set story_opponents_total = sums.story, online_wins_total = sums.online
from (
    select player, position, sum(story_opponents) over so_far as story, sum(online_wins) over so_far as online
    from level_steps window so_far as (partition by player order by position)) sums
where level_steps.player = sums.player and level_steps.position = sums.position;
