-- scope is the JSON of the key's permissions, expiry, cap and server, and cap_used that of its latest KeyCapUsed.
alter table api_keys add column scope text;
alter table api_keys add column cap_used text;
-- The only column of any view that does not come from the log.
alter table api_keys add column last_used_at timestamptz;
