create table webhooks (
    webhook    text primary key,
    position   bigint not null,
    name       text not null,
    origin     text not null,
    format     text not null,
    topics     text not null,
    staff      boolean not null,
    created_at timestamptz not null,
    created_by text not null,
    through    bigint not null,
    failures   bigint not null,
    paused     text not null
) /*clustered*/;

create table webhook_reports (
    webhook         text not null,
    position        bigint not null,
    at              timestamptz not null,
    through         bigint not null,
    delivered       bigint not null,
    failed_position bigint not null,
    cause           text not null,
    status          bigint not null,
    primary key (webhook, position)
) /*clustered*/;
