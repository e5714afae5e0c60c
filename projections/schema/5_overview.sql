-- What staff find players by, and the play of each day.

-- Only players with a display name. folded has no capitals and no accents.
create table names (
    player text primary key,
    folded text not null
) /*clustered*/;

create index names_in_order on names (folded, player);

create table days (
    day     text primary key,
    players bigint not null,
    duels   bigint not null,
    trades  bigint not null,
    matches bigint not null
) /*clustered*/;
