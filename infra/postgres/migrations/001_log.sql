-- A realm's row is its head. Appends take turns on it, so commits become visible
-- in the order of their positions, and a reader never skips one.
create table starledger.realms (
    id       text collate "C" primary key,
    position bigint not null,
    hash     bytea not null
) with (fillfactor = 10); -- Room to update each row within its page.

-- The line is text because jsonb would change the bytes that the hash covers.
create table starledger.commits (
    realm    text collate "C" not null,
    position bigint not null,
    line     text not null,
    primary key (realm, position)
);

-- Stores the lines if the realm ends at the given commit. Returns whether they are
-- stored, by this call or an earlier one.
create function starledger.append(realm_id text, after bigint, after_hash bytea, last_hash bytea, lines text[])
returns boolean language plpgsql as $function$
begin
    if after = 0 then
        insert into starledger.realms values (realm_id, 0, after_hash) on conflict do nothing;
    end if;
    update starledger.realms set position = after + cardinality(lines), hash = last_hash
        where id = realm_id and position = after and hash = after_hash;
    if found then
        insert into starledger.commits
            select realm_id, after + number, line from unnest(lines) with ordinality as sent (line, number);
        return true;
    end if;

    -- Writing makes this call wait for the standbys too, which an earlier one that
    -- was cut short may not have done.
    update starledger.realms set position = position where id = realm_id;
    return cardinality(lines) > 0 and lines = array(
        select line from starledger.commits
        where realm = realm_id and position > after and position <= after + cardinality(lines)
        order by position);
end
$function$;
