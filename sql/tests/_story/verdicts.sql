-- The first fault that a whole verification finds, as 'position code', or 'ok'. Its chunks are tiny,
-- so that a story crosses their edges.
create function story.verdict() returns text
language plpgsql
as $$
declare
  chunk jsonb := '{"next": 0}';
  faults jsonb[] := '{}';
begin
  while chunk ->> 'next' is not null loop
    chunk := tessera.verify_chain((chunk ->> 'next')::bigint, 2);
  end loop;
  if chunk ->> 'fault' is not null then
    return concat_ws(' ', chunk #>> '{fault,position}', chunk #>> '{fault,code}');
  end if;
  loop
    chunk := tessera.verify_versions((chunk ->> 'next')::uuid, 2);
    faults := faults || (chunk -> 'fault');
    exit when chunk ->> 'next' is null;
  end loop;
  return coalesce((
    select concat_ws(' ', f ->> 'position', f ->> 'code') from unnest(faults) f where f <> 'null'
    order by f -> 'position' limit 1), 'ok');
end;
$$;

-- The verdict after a superuser has run the statements with triggers off. They are then undone.
create function story.verdict_after(statements text) returns text
language plpgsql
as $$
declare
  verdict text;
begin
  set local session_replication_role = replica;
  execute statements;
  verdict := story.verdict();
  raise sqlstate 'TS999';
exception when sqlstate 'TS999' then
  return verdict;
end;
$$;
