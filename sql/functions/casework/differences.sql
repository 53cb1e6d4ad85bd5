-- How two sets of entries differ, and through which changes.

create or replace function tessera_core.change_summary(fact tessera_store.facts, change tessera_store.changes)
returns json
language sql stable
as $$
  select json_build_object(
    'change_id', change.id, 'action', change.action, 'kind', fact.kind, 'fact_id', fact.id, 'person_id', fact.person_id,
    'valid_from', change.valid_from, 'valid_to', change.valid_to, 'author', tessera_core.author_of(change),
    'source', change.source, 'reason', change.reason, 'reported_on', change.reported_on,
    'recorded_at', tessera_core.instant(change.recorded_at))
$$;

create or replace function tessera_core.accepted_between(fact_id uuid, known_then timestamptz, known_now timestamptz)
returns setof tessera_store.changes
language sql stable
as $$
  select c.*
  from tessera_store.changes c
  where c.fact_id = accepted_between.fact_id and c.status <> 'proposed'
    and c.recorded_at > accepted_between.known_then and c.recorded_at <= accepted_between.known_now
$$;

create or replace function tessera_core.belongs(person_id uuid, household_id uuid, as_of date, known timestamptz)
returns boolean
language plpgsql stable
as $$
begin
  return exists (
    select from tessera_core.memberships_of(belongs.person_id, belongs.as_of, belongs.known) m
    where m.household_id = belongs.household_id);
end;
$$;

-- A redacted value cannot be compared, so it is taken to differ when another change states it.
create or replace function tessera_core.differing_entries(
  entries_then tessera_core.entry[], entries_now tessera_core.entry[]
) returns table (month integer, entry_then tessera_core.entry, entry_now tessera_core.entry)
language sql stable
as $$
  select pair.month, entries_then[pair.place_then], entries_now[pair.place_now]
  from (
    select month, min(e.place) filter (where not e.is_now) as place_then, min(e.place) filter (where e.is_now) as place_now
    from (
      select false as is_now, e.ordinality::integer as place, e.* from unnest(entries_then) with ordinality e
      union all
      select true, e.ordinality::integer, e.* from unnest(entries_now) with ordinality e
    ) e, generate_series(e.first_month, e.end_month - 1) month
    group by month, (e.tile).fact_id, e.paid_on, case when e.value is null then (e.tile).stated_by end
  ) pair
  where pair.place_then is null or pair.place_now is null
    or (entries_then[pair.place_then]).value <> (entries_now[pair.place_now]).value
$$;

-- The changes to the fact that reach the day on which it counts, and, where its person has come
-- or gone, those to the membership. A single payment or a redacted version is reached anywhere.
create or replace function tessera_core.causes(
  household_id uuid, month integer, entry_then tessera_core.entry, entry_now tessera_core.entry,
  known_then timestamptz, known_now timestamptz
) returns jsonb
language plpgsql stable
as $$
declare
  e constant tessera_core.entry := coalesce(entry_now, entry_then);
  day constant date := coalesce(e.paid_on, tessera_core.month_start(month));
  days constant daterange := case
    when e.value is null then daterange(day, tessera_core.month_start(month + 1))
    else daterange(day, day + 1)
  end;
  reach constant daterange := case
    when e.paid_on <@ daterange((e.tile).valid_from, (e.tile).valid_to) or e.paid_on is null then days
    else daterange((e.tile).valid_from, (e.tile).valid_to)
  end;
  moved constant boolean := e.kind <> 'household_member' and (entry_then.kind is null or entry_now.kind is null)
    and (e.value is null or tessera_core.belongs(e.person_id, household_id, day, known_then)
      <> tessera_core.belongs(e.person_id, household_id, day, known_now));
begin
  return to_jsonb(array(
    select tessera_core.change_summary(f, c)
    from tessera_store.facts f, tessera_core.accepted_between(f.id, known_then, known_now) c
    where f.person_id = e.person_id and c.valid_from is not null
      and (f.id = (e.tile).fact_id or (moved and f.household_id = causes.household_id))
      and daterange(c.valid_from, c.valid_to) && case when f.id = (e.tile).fact_id then reach else days end
    order by c.id));
end;
$$;

-- An amount is zero where the fact does not count, and null where it is redacted or a membership.
create or replace function tessera_core.differences(
  entries_then tessera_core.entry[], entries_now tessera_core.entry[]
) returns table (
  month integer, kind tessera_store.kind, person_id uuid, fact_id uuid, amount_then numeric, amount_now numeric,
  entry_then tessera_core.entry, entry_now tessera_core.entry
)
language sql stable
as $$
  select d.month, either.kind, either.person_id, (either.tile).fact_id,
    case when (d.entry_then).kind is null and either.kind <> 'household_member' then 0.00 else (d.entry_then).amount end,
    case when (d.entry_now).kind is null and either.kind <> 'household_member' then 0.00 else (d.entry_now).amount end,
    d.entry_then, d.entry_now
  from (select * from tessera_core.differing_entries(differences.entries_then, differences.entries_now) offset 0) d
  cross join unnest(array[coalesce(d.entry_now, d.entry_then)]) either
$$;

create or replace function tessera_core.explained_differences(
  household_id uuid, entries_then tessera_core.entry[], entries_now tessera_core.entry[],
  known_then timestamptz, known_now timestamptz
) returns setof tessera.difference_row
language sql stable
as $$
  select tessera_core.month_start(d.month), d.kind::text, d.person_id, d.fact_id, d.amount_then, d.amount_now,
    d.amount_now - d.amount_then,
    case when (d.entry_then).kind is not null then tessera_core.entry_version(d.entry_then)::jsonb end,
    case when (d.entry_now).kind is not null then tessera_core.entry_version(d.entry_now)::jsonb end,
    tessera_core.causes(household_id, d.month, d.entry_then, d.entry_now, known_then, known_now)
  from tessera_core.differences(entries_then, entries_now) d
  order by d.month, d.fact_id, (d.entry_now).paid_on, (d.entry_then).paid_on, ((d.entry_now).tile).id,
    ((d.entry_then).tile).id
$$;

-- Null when any of them is unknown.
create or replace function tessera_core.sum_of_all(amounts numeric[]) returns text
language sql immutable
as $$
  select case when count(*) = count(amount) then coalesce(sum(amount), 0.00)::text end from unnest(amounts) amount
$$;

create or replace function tessera_core.require_order(known_then timestamptz, known_now timestamptz) returns void
language plpgsql stable
as $$
begin
  if tessera_core.required(known_then, 'known_then') > known_now then
    perform tessera_core.fail('range_reversed', 'known_then');
  elsif known_then < '1850-01-01 00:00Z' then
    perform tessera_core.fail('date_out_of_range', 'known_then');
  end if;
end;
$$;

create or replace function tessera_core.diff_asked(
  period tessera_core.period, known_then timestamptz, known_now timestamptz
) returns jsonb
language sql stable
as $$
  select tessera_core.period_asked(period) || jsonb_build_object(
    'known_then', tessera_core.instant(known_then), 'known_now', tessera_core.instant(known_now))
$$;
