-- Players, their books, and the realm itself. docs/views.md explains the tables.

create table players (
    player        text primary key,
    name          text,
    registered_at timestamptz not null,
    position      bigint not null
) /*clustered*/;

create table imports (
    player         text primary key,
    since          timestamptz not null,
    welcome_opened boolean not null
) /*clustered*/;

-- A level is never stored: it is the sum of these.
create table level_steps (
    player          text not null,
    position        bigint not null,
    at              timestamptz not null,
    story_opponents bigint not null,
    online_wins     bigint not null,
    primary key (player, position)
) /*clustered*/;

create table accounts (
    account       text primary key,
    stars         bigint not null,
    last_movement bigint not null
) /*clustered*/ /*roomy*/;

create table holdings (
    account text not null,
    card    bigint not null,
    copies  bigint not null,
    bound   bigint not null,
    primary key (account, card)
) /*clustered*/;

create index holdings_by_card on holdings (card, account);

create table decks (
    player   text not null,
    position bigint not null,
    at       timestamptz not null,
    cards    text not null,
    primary key (player, position)
) /*clustered*/;

-- A copy that leaves while it is held has a second row, with negative copies.
create table holds (
    account  text not null,
    until    timestamptz not null,
    movement bigint not null,
    card     bigint not null,
    copies   bigint not null,
    primary key (account, until, movement)
) /*clustered*/;

-- The bound copies that came or went after a player's registration.
create table bound_moves (
    account  text not null,
    movement bigint not null,
    card     bigint not null,
    copies   bigint not null,
    primary key (account, movement)
) /*clustered*/;

create view balances as
    select account, 'stars' as asset, stars as amount from accounts
    union all
    select account, 'card:' || cast(card as text), copies from holdings;

-- Each row points to the movement before it, for both of its accounts. An index
-- by account would be written all over, and cost more than everything else.
create table movements (
    id            bigint primary key,
    position      bigint not null,
    at            timestamptz not null,
    asset         text not null,
    amount        bigint not null,
    from_account  text not null,
    from_balance  bigint not null,
    from_previous bigint not null,
    to_account    text not null,
    to_balance    bigint not null,
    to_previous   bigint not null,
    kind          text not null,
    cause         text not null,
    reason        text,
    sender        text not null,
    rules         bigint not null
);

create table flows (
    day             text not null,
    kind            text not null,
    stars_created   bigint not null,
    stars_destroyed bigint not null,
    cards_created   bigint not null,
    cards_destroyed bigint not null,
    primary key (day, kind)
) /*clustered*/;

create table voids (
    subject  text primary key,
    position bigint not null,
    at       timestamptz not null,
    sender   text not null,
    reason   text not null,
    details  text not null
) /*clustered*/;

-- What keeps players busy, but for duels, which are too many to be written twice.
create table activities (
    player     text not null,
    position   bigint not null,
    kind       text not null,
    id         text not null,
    rules      bigint not null,
    server     text,
    arena      text,
    reason     text,
    staked     bigint not null,
    started_at timestamptz not null,
    expires_at timestamptz not null,
    ended_at   timestamptz,
    ended_in   bigint,
    primary key (player, position)
) /*clustered*/;

create index activities_open on activities (player) where ended_at is null;

create table rule_sets (
    version      bigint primary key,
    position     bigint not null,
    published_at timestamptz not null,
    published_by text not null,
    digest       text not null,
    change_count bigint not null,
    live_events  text not null,
    changes      text not null,
    packed       text not null
);

create table api_keys (
    position   bigint primary key,
    id         text not null,
    name       text not null,
    role       text not null,
    hash       text not null,
    created_at timestamptz not null,
    created_by text not null,
    revoked_at timestamptz
);

create index api_keys_by_id on api_keys (id);
