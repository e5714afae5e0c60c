create table jobs (
    position         bigint primary key,
    job              text not null,
    kind             text not null,
    reason           text not null,
    source           text not null,
    digest           text not null,
    sender           text not null,
    started_at       timestamptz not null,
    steps            bigint not null,
    done             bigint not null default 0,
    refused          bigint not null default 0,
    stepped_at       timestamptz,
    cancelled_reason text
);

create unique index jobs_by_name on jobs (job);

create table job_refusals (
    job      text not null,
    step     bigint not null,
    position bigint not null,
    code     text not null,
    detail   text not null,
    primary key (job, step)
) /*clustered*/;
