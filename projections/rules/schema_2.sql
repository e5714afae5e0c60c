create index rule_sets_by_position on rule_sets (position);

create index rule_sets_by_digest on rule_sets (digest, version);
