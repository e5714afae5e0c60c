create table season_ends (
    ladder   text not null,
    season   text not null,
    position bigint not null,
    ended_at timestamptz not null,
    ranked   bigint not null,
    primary key (ladder, season)
) /*clustered*/;

create table final_standings (
    ladder       text not null,
    season       text not null,
    final_rank   bigint not null,
    player       text not null,
    wins         bigint not null,
    losses       bigint not null,
    draws        bigint not null,
    rating_milli bigint not null,
    prize        text,
    primary key (ladder, season, final_rank)
) /*clustered*/;
