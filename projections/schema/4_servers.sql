-- What game servers report: presence, arenas, freezes and snapshots.

create table presence (
    player        text primary key,
    server        text not null,
    online        boolean not null,
    since         timestamptz not null,
    hidden        boolean not null,
    can_freeze    boolean not null,
    freeze_bypass boolean not null
) /*clustered*/;

create index presence_online on presence (player) where online;

create table arenas (
    arena   text primary key,
    enabled boolean not null,
    spawn_a text,
    spawn_b text
) /*clustered*/;

create table freezes (
    position        bigint primary key,
    id              text not null,
    player          text not null,
    staff           text,
    server          text not null,
    reason          text,
    since           timestamptz not null,
    until           timestamptz,
    quits           bigint not null,
    released_at     timestamptz,
    released_in     bigint,
    released_by     text,
    released_server text,
    release_reason  text,
    expired         boolean
);

create index freezes_by_player on freezes (player, position);

create index freezes_by_staff on freezes (staff, position);

create index freezes_by_releaser on freezes (released_by, position);

create index freezes_in_force on freezes (position) where released_at is null;

-- Only those that no server has restored.
create table snapshots (
    player    text not null,
    position  bigint not null,
    id        text not null,
    server    text not null,
    kept_with text not null,
    data      text not null,
    primary key (player, position)
);
