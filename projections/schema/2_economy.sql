-- Draws, duels, purchases and trades.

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
    expires_at timestamptz not null,
    renewed_at timestamptz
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
           e.at as ended_at, e.outcome, e.rank, e.axis, e.card, e.stars, e.stars_withheld, v.at as voided_at
    from duel_starts s left join duel_ends e on e.duel = s.duel left join voids v on v.subject = s.duel;

create table wins (
    player        text not null,
    opponent      bigint not null,
    season_length text not null,
    season        text not null,
    season_wins   bigint not null,
    primary key (player, opponent, season_length)
) /*clustered*/;

create table commitments (
    draw       text primary key,
    position   bigint not null,
    at         timestamptz not null,
    kind       text not null,
    player     text not null,
    commitment text not null,
    master_key text not null
) /*clustered*/;

create index commitments_by_player on commitments (player, kind, position);

create table reveals (
    draw        text primary key,
    position    bigint not null,
    at          timestamptz not null,
    kind        text not null,
    outcome     text not null,
    rules       bigint not null,
    secret      text not null,
    player_seed text not null,
    pack        text not null,
    drawn       text not null
) /*clustered*/;

create table welcome_closings (
    position bigint primary key,
    at       timestamptz not null
);

create table purchases (
    player   text not null,
    position bigint not null,
    at       timestamptz not null,
    kind     text not null,
    id       text not null,
    item     text not null,
    price    bigint not null,
    stars    bigint not null,
    cards    text not null,
    primary key (player, position)
) /*clustered*/;

create table trades (
    id          text primary key,
    position    bigint not null,
    opened_at   timestamptz not null,
    expires_at  timestamptz not null,
    rules       bigint not null,
    fee         bigint not null,
    status      text not null,
    terms       bigint not null,
    player_a    text not null,
    card_a      bigint,
    rarity_a    text,
    confirmed_a bigint,
    player_b    text not null,
    card_b      bigint,
    rarity_b    text,
    confirmed_b bigint,
    ended_at    timestamptz,
    cause       text
) /*clustered*/;

create index trades_by_position on trades (position);

create index trades_settled_a on trades (player_a, ended_at) where status = 'settled';

create index trades_settled_b on trades (player_b, ended_at) where status = 'settled';

create view rewards as
    select player, at, duel as cause, false as traded, card, rarity, stars from duel_ends
    where odds is not null and not exists (select 1 from voids where subject = duel)
    union all
    select player_a, ended_at, id, true, card_b, rarity_b, cast(0 as bigint) from trades where status = 'settled'
    union all
    select player_b, ended_at, id, true, card_a, rarity_a, cast(0 as bigint) from trades where status = 'settled';
