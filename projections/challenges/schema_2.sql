create index challenges_standing on challenges (challenger, expires_at) where outcome is null;
