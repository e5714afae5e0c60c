-- The game's own currencies, and all that exchanges move, by system account.
create table account_flows (
    day       text not null,
    kind      text not null,
    account   text not null,
    asset     text not null,
    created   bigint not null,
    destroyed bigint not null,
    primary key (day, kind, account, asset)
) /*clustered*/;

create table currency_days (
    day       text not null,
    currency  text not null,
    created   bigint not null,
    destroyed bigint not null,
    primary key (day, currency)
) /*clustered*/;

-- What is in play now: of each currency, and under cards of all copies. first_day is that of its first flow.
create table supplies (
    asset     text primary key,
    amount    bigint not null,
    first_day text not null
) /*clustered*/;

insert into supplies select 'stars', sum(stars_created - stars_destroyed), min(day) from flows
where stars_created > 0 or stars_destroyed > 0 having count(*) > 0;

insert into supplies select 'cards', sum(cards_created - cards_destroyed), min(day) from flows
where cards_created > 0 or cards_destroyed > 0 having count(*) > 0;

-- The sums of days, in one row.
create table play_totals (
    players bigint not null,
    duels   bigint not null,
    trades  bigint not null,
    matches bigint not null
);

insert into play_totals
select coalesce(sum(players), 0), coalesce(sum(duels), 0), coalesce(sum(trades), 0), coalesce(sum(matches), 0) from days;
