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

-- One row if the person is a member on that day, else none.
create or replace function tessera_core.membership_on(person_id uuid, household_id uuid, as_of date, known timestamptz)
returns setof tessera_store.facts
language sql stable
as $$
  select m.*
  from tessera_core.memberships_of(membership_on.person_id, membership_on.as_of, membership_on.known) m
  where m.household_id = membership_on.household_id
$$;

-- A redacted value cannot be compared, so it is taken to differ when another change states it.
-- One that was damaged counts from the first day, and any cut of its window may have changed any month.
create or replace function tessera_core.differing_entries(
  entries_then tessera_core.entry[], entries_now tessera_core.entry[]
) returns table (month integer, entry_then tessera_core.entry, entry_now tessera_core.entry)
language sql stable
as $$
  select month, entries_then[min(e.place) filter (where not e.is_now)],
    entries_now[min(e.place) filter (where e.is_now)]
  from (
    select false as is_now, e.ordinality::integer as place, e.* from unnest(entries_then) with ordinality e
    union all
    select true, e.ordinality::integer, e.* from unnest(entries_now) with ordinality e
  ) e, generate_series(e.first_month, e.end_month - 1) month
  group by month, (e.tile).fact_id, e.paid_on, case when e.value is null then
    case when e.paid_on = tessera_core.first_day() then (e.tile).id else (e.tile).stated_by end
  end
  having bool_and(e.is_now) = bool_or(e.is_now) or count(distinct e.value) > 1
$$;

-- The changes to the fact that reach the day on which it counts, and, where its person has come
-- or gone, those to the membership. A payment that is dated outside its window rests on all of it,
-- and a redacted one may have fallen on any day of its month.
create or replace function tessera_core.causes(
  household_id uuid, month integer, e tessera_core.entry, one_sided boolean,
  known_then timestamptz, known_now timestamptz
) returns table (change_id uuid, summary json)
language sql stable
as $$
  select c.id, tessera_core.change_summary(f, c)
  from (select coalesce(e.paid_on, tessera_core.month_start(month))) counted (day)
  cross join lateral (select e.value is null and e.paid_on is not null) payment (redacted)
  cross join lateral (
    select daterange(day, case when payment.redacted then tessera_core.month_start(month + 1) else day + 1 end),
      daterange((e.tile).valid_from, (e.tile).valid_to)
  ) reach (days, whole)
  join tessera_store.facts f on f.person_id = e.person_id
  cross join tessera_core.accepted_between(f.id, known_then, known_now) c
  where (f.id = (e.tile).fact_id or f.household_id = causes.household_id) and c.valid_from is not null
    and case when f.id = (e.tile).fact_id then
      daterange(c.valid_from, c.valid_to) && case when not e.paid_on <@ reach.whole then reach.whole else reach.days end
    else
      one_sided and e.kind <> 'household_member' and daterange(c.valid_from, c.valid_to) && reach.days
      and (payment.redacted
        or exists (select from tessera_core.membership_on(e.person_id, f.household_id, day, known_then))
          <> exists (select from tessera_core.membership_on(e.person_id, f.household_id, day, known_now)))
    end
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
    case when (d.entry_then).kind is null then absent.amount else (d.entry_then).amount end,
    case when (d.entry_now).kind is null then absent.amount else (d.entry_now).amount end,
    d.entry_then, d.entry_now
  from (select * from tessera_core.differing_entries(differences.entries_then, differences.entries_now) offset 0) d
  cross join unnest(array[coalesce(d.entry_now, d.entry_then)]) either
  cross join lateral (select case when either.kind <> 'household_member' then 0.00 end) absent (amount)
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
    to_jsonb(array(
      select c.summary
      from tessera_core.causes(household_id, d.month, coalesce(d.entry_now, d.entry_then),
        (d.entry_then).kind is null or (d.entry_now).kind is null, known_then, known_now) c
      order by c.change_id))
  from tessera_core.differences(entries_then, entries_now) d
  order by d.month, d.fact_id, (d.entry_now).paid_on, (d.entry_then).paid_on, ((d.entry_now).tile).id,
    ((d.entry_then).tile).id
$$;

-- A sum as money, or null when some of its terms are unknown.
create or replace function tessera_core.whole_sum(total numeric, unknown bigint) returns text
language sql immutable
as $$
  select case when unknown = 0 then coalesce(total, 0.00)::text end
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
