create index activities_by_kind on activities (player, kind, position);
