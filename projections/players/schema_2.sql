-- The players whose accounts were opened without a style. dealt_in is the position of their choice.
create table deferred_starters (
    player   text primary key,
    dealt_at timestamptz,
    dealt_in bigint
) /*clustered*/;

alter table players add column standing text not null default 'open';

-- The id that has the account now, through any number of merges.
alter table players add column merged_into text;

create index players_by_heir on players (merged_into) where merged_into is not null;

-- Here merged_into is the id that the merge itself named.
create table closures (
    player      text primary key,
    position    bigint not null,
    at          timestamptz not null,
    standing    text not null,
    merged_into text,
    reason      text not null,
    sender      text not null
) /*clustered*/;

-- since is the date of the new id's account afterwards. welcome_pack is true if only the old id had opened that.
create table merges (
    position     bigint primary key,
    at           timestamptz not null,
    from_player  text not null,
    into_player  text not null,
    since        timestamptz not null,
    welcome_pack boolean not null
);

create index merges_by_heir on merges (into_player, position);

create index players_by_lower_id on players (lower(player));

-- Each word of a display name, folded, with the later words joined to it.
create table name_words (
    word   text not null,
    player text not null,
    primary key (word, player)
) /*clustered*/;

create index name_words_by_player on name_words (player);

-- The names that older tables had are indexed a part with each batch, in order of id.
create table name_backlog (
    done_until text not null
);

insert into name_backlog select '' from names limit 1;
