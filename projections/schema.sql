-- The views of one realm, version 1. docs/views.md explains each column.

create table players (
    player        text primary key,
    name          text,
    registered_at timestamptz not null
) /*clustered*/;

create table accounts (
    account       text primary key,
    stars         bigint not null,
    last_movement bigint not null
) /*clustered*/;

create table holdings (
    account text not null,
    card    bigint not null,
    copies  bigint not null,
    bound   bigint not null,
    primary key (account, card)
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

create table starter_deals (
    draw     text primary key,
    position bigint not null,
    at       timestamptz not null,
    player   text not null,
    style    text not null,
    rules    bigint not null,
    secret   text not null,
    cards    text not null
) /*clustered*/;

create table duel_starts (
    duel       text primary key,
    position   bigint not null,
    at         timestamptz not null,
    player     text not null,
    opponent   bigint not null,
    kind       text not null,
    tier       text not null,
    rules      bigint not null,
    allowance  text not null,
    commitment text not null,
    expires_at timestamptz not null
) /*clustered*/;

create index duel_starts_by_player on duel_starts (player, position);

create table duel_ends (
    duel           text primary key,
    position       bigint not null,
    at             timestamptz not null,
    player         text not null,
    outcome        text not null,
    rank           text,
    axis           text,
    secret         text not null,
    player_seed    text not null,
    odds           text,
    card           bigint,
    rarity         text,
    stars          bigint not null,
    stars_withheld bigint not null
) /*clustered*/;

create index rewards_by_player on duel_ends (player, at) where odds is not null;

create view duels as
    select s.duel, s.player, s.opponent, s.kind, s.tier, s.rules, s.at as started_at, s.expires_at,
           e.at as ended_at, e.outcome, e.rank, e.axis, e.card, e.stars, e.stars_withheld
    from duel_starts s left join duel_ends e on e.duel = s.duel;

create view rewards as
    select player, at, duel, card, rarity, stars from duel_ends where odds is not null;

create table wins (
    player       text not null,
    opponent     bigint not null,
    season       text not null,
    season_wins  bigint not null,
    story_won_at timestamptz,
    primary key (player, opponent)
) /*clustered*/;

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
