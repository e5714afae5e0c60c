-- The id of the account's latest movement of an exchange, if it has one.
alter table accounts add column last_exchange bigint;

-- All that a player had after some of their movements, as JSON. Up to that movement, held_until
-- is the latest end of any of their holds, and last_exchange is as in accounts.
create table book_checkpoints (
    account       text not null,
    movement      bigint not null,
    held_until    timestamptz,
    last_exchange bigint not null,
    book          text not null,
    primary key (account, movement)
);
