-- An event is a view of its change, rendered when it is read: the two cannot part,
-- and shredding reaches both.

create or replace function tessera_core.event_type(kind tessera_store.kind, change tessera_store.changes)
returns text
language sql stable
as $$
  select case when kind = 'household_member' then 'household.member_' else kind::text || '.' end || case
    when change.action = 'redact' then 'redacted'
    when change.action = 'reject' then 'rejected'
    when change.action = 'undo' then 'undone'
    when change.refers_to is not null then 'accepted'
    when kind in ('person', 'household') then case when change.begins_fact then 'created' else 'updated' end
    when change.action = 'claim' then 'claimed'
    when change.status = 'proposed' then 'close_proposed'
    else 'closed'
  end
$$;

create or replace function tessera_core.event(
  master_keys text[], fact tessera_store.facts, change tessera_store.changes, ledger_position bigint
) returns jsonb
language plpgsql stable
as $$
begin
  return jsonb_build_object(
    'position', ledger_position, 'id', change.id, 'source', 'tessera',
    'event_type', tessera_core.event_type(fact.kind, change),
    'timestamp', tessera_core.instant(change.recorded_at),
    'payload', tessera_core.event_subject(fact, change) || tessera_core.event_details(master_keys, fact, change));
end;
$$;

create or replace function tessera_core.event_subject(fact tessera_store.facts, change tessera_store.changes)
returns jsonb
language sql stable
as $$
  select jsonb_strip_nulls(jsonb_build_object(
    'person_id', fact.person_id, 'household_id', fact.household_id,
    'fact_id', case when not tessera_core.is_identity(fact.kind) then fact.id end,
    'author', tessera_core.author_of(change),
    case when change.action = 'undo' then 'undone_id' else 'proposal_id' end, change.refers_to))
$$;

-- Never the details of a person or household, nor a street.
create or replace function tessera_core.event_details(
  master_keys text[], fact tessera_store.facts, change tessera_store.changes
) returns jsonb
language plpgsql stable
as $$
declare
  street constant text[] := array['line1', 'line2'];
  after jsonb;
begin
  if change.action in ('redact', 'reject') then
    return jsonb_build_object('reason', change.reason);
  elsif tessera_core.is_identity(fact.kind) then
    return '{}'::jsonb;
  elsif change.action = 'close' then
    return jsonb_build_object('close_date', change.valid_from, 'until', change.valid_to,
      'before', tessera_core.before(master_keys, change, street));
  end if;
  select (tessera_core.unseal(change.sealed, k.data_key) -> 'value') - street into after
  from tessera_core.data_key(master_keys, fact.id) k;
  return jsonb_build_object(
    'version_id', change.id, 'claim_source', change.source, 'claim_status', change.status,
    'valid_from', change.valid_from, 'valid_to', change.valid_to,
    'before', tessera_core.before(master_keys, change, street), 'after', after
  ) || case when after is null then '{"redacted": true}' else '{}' end::jsonb;
end;
$$;
