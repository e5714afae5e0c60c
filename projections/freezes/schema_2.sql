create index freezes_held on freezes (staff) where released_at is null;

create index freezes_suffered on freezes (player) where released_at is null;
