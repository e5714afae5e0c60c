-- It has one row while a rule set waits for its time, and none otherwise.
create table waiting_rules (
    position     bigint primary key,
    at           timestamptz not null,
    sender       text not null,
    digest       text not null,
    effective_at timestamptz not null,
    based_on     bigint not null,
    packed       text not null
);
