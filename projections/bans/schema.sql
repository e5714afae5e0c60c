create table bans (
    position   bigint primary key,
    id         text not null,
    player     text not null,
    reason     text not null,
    sender     text not null,
    since      timestamptz not null,
    until      timestamptz,
    ended_at   timestamptz,
    ended_in   bigint,
    ended_by   text,
    end_cause  text,
    end_reason text
);

create index bans_by_player on bans (player, position);

create index bans_in_force on bans (position) where ended_at is null;
