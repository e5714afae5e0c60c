-- Commits from the second format on, a few to a row. position is that of the last.
create table starledger.blocks (
    position bigint not null,
    commits  smallint not null,
    realm    text collate "C" not null,
    data     bytea not null,
    primary key (realm, position)
);

-- It is compressed already.
alter table starledger.blocks alter column data set storage external;

-- Stores the lines, and then the blocks, if the realm ends at the given commit. Returns
-- whether this call stored them.
create function starledger.append_blocks(
    realm_id text, after bigint, after_hash bytea, last_position bigint, last_hash bytea,
    lines text[], ends bigint[], counts smallint[], blocks bytea[])
returns boolean language plpgsql as $function$
begin
    if after = 0 then
        insert into starledger.realms values (realm_id, 0, after_hash) on conflict do nothing;
    end if;
    update starledger.realms set position = last_position, hash = last_hash
        where id = realm_id and position = after and hash = after_hash;
    if not found then
        -- Writing makes this call wait for the standbys too, which an earlier one that
        -- was cut short may not have done.
        update starledger.realms set position = position where id = realm_id;
        return false;
    end if;
    -- The keys alone would miss a row that ends elsewhere, or is in the other table.
    if exists (select from starledger.commits where realm = realm_id and position > after)
        or exists (select from starledger.blocks where realm = realm_id and position > after) then
        raise unique_violation using message = format('realm %s has a row after position %s', realm_id, after);
    end if;
    if cardinality(lines) > 0 then
        insert into starledger.commits
            select realm_id, after + number, line from unnest(lines) with ordinality as sent (line, number);
    end if;
    insert into starledger.blocks select unnest(ends), unnest(counts), realm_id, unnest(blocks);
    return true;
end
$function$;
