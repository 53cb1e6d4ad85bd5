-- What counts in which month. Months and diffs are both made from these entries.

-- The tiles of a fact with what they state. Remnants share a change, which is unsealed once.
create or replace function tessera_core.stated_tiles(master_keys text[], fact_id uuid, known timestamptz)
returns table (tile tessera_store.fact_versions, change tessera_store.changes, content jsonb)
language sql stable
as $$
  select tile, stated.change, stated.content
  from tessera_core.data_key(stated_tiles.master_keys, stated_tiles.fact_id) k
  cross join lateral (
    select v.stated_by, array_agg(v) as tiles
    from tessera_core.tiles(stated_tiles.fact_id, stated_tiles.known) v
    group by v.stated_by
  ) alike
  cross join tessera_core.opened(alike.stated_by, k.data_key) stated
  cross join unnest(alike.tiles) tile
$$;

create or replace function tessera_core.member_days(household_id uuid, known timestamptz)
returns table (person_id uuid, days datemultirange)
language sql stable
as $$
  select f.person_id, range_agg(daterange(v.valid_from, v.valid_to))
  from tessera_store.facts f, tessera_core.tiles(f.id, member_days.known) v
  where f.household_id = member_days.household_id and f.kind = 'household_member'
  group by f.person_id
$$;

-- The day of an amount that is paid once, else null.
create or replace function tessera_core.pay_day(change tessera_store.changes, content jsonb) returns daterange
language sql stable
as $$
  select case when content #>> '{value,frequency}' = 'once' then daterange(
    coalesce((content #>> '{value,pay_date}')::date, change.valid_from),
    coalesce((content #>> '{value,pay_date}')::date, change.valid_from) + 1)
  end
$$;

-- Each version with the days on which it belongs to the household. A single payment is one day:
-- it goes when that day is cut from its window, and is not repeated when the window is split.
-- What was damaged before its redaction may have been either, so each of its tiles counts on every day.
create or replace function tessera_core.household_tiles(master_keys text[], household_id uuid, known timestamptz)
returns table (
  kind tessera_store.kind, person_id uuid, tile tessera_store.fact_versions, value jsonb, provenance jsonb,
  paid_on date, days datemultirange
)
language sql stable
as $$
  select distinct on (f.id, once.days, case when upper(once.days) is null then (s.tile).valid_from end)
    f.kind, f.person_id, s.tile, s.content -> 'value', tessera_core.provenance(s.change, s.content, false),
    lower(once.days),
    member.days * datemultirange(coalesce(once.days, daterange((s.tile).valid_from, (s.tile).valid_to)))
  from tessera_core.member_days(household_tiles.household_id, household_tiles.known) member
  join tessera_store.facts f on f.person_id = member.person_id
  cross join tessera_core.stated_tiles(household_tiles.master_keys, f.id, household_tiles.known) s
  cross join lateral (
    select case
      when s.content is not null then tessera_core.pay_day(s.change, s.content)
      else (select p.days from tessera_store.redacted_payments p where p.change_id = (s.tile).stated_by)
    end
    offset 0
  ) once (days)
  where (f.kind in ('income', 'asset', 'expense') or f.household_id = household_tiles.household_id)
    and (once.days is null
      or once.days && daterange((s.tile).valid_from, (s.tile).valid_to)
      or not once.days <@ daterange((s.change).valid_from, (s.change).valid_to))
  order by f.id, once.days, case when upper(once.days) is null then (s.tile).valid_from end,
    (s.tile).stated_by desc, (s.tile).valid_from
$$;

create or replace function tessera_core.entries(
  ctx tessera_core.context, household_id uuid, period tessera_core.period, known timestamptz
) returns tessera_core.entry[]
language plpgsql stable set plan_cache_mode = force_generic_plan
as $$
begin
  return array(
    select (
      t.kind, t.person_id, t.tile, t.value, t.provenance, tessera_core.monthly_amount(t.value, period.method),
      (select c.earned from tessera_store.codes c
        where t.kind = 'income' and c.vocabulary = 'income_type' and c.code = t.value ->> 'income_type'),
      t.paid_on, span.days,
      greatest(period.first_month, case
        when t.paid_on is null then tessera_core.month_from(lower(span.days))
        else tessera_core.month_of(lower(span.days))
      end),
      least(period.end_month, tessera_core.month_from(upper(span.days)))
    )::tessera_core.entry
    from tessera_core.household_tiles(ctx.master_keys, entries.household_id, entries.known) t
    cross join unnest(t.days) span (days)
    where span.days && daterange(
      tessera_core.month_start(period.first_month), tessera_core.month_start(period.end_month))
  );
end;
$$;

create or replace function tessera_core.entry_version(e tessera_core.entry) returns json
language sql stable
as $$
  select json_build_object(
    'kind', e.kind, 'person_id', e.person_id, 'fact_id', (e.tile).fact_id, 'version_id', (e.tile).id,
    'valid_from', (e.tile).valid_from, 'valid_to', (e.tile).valid_to, 'monthly_amount', e.amount::text,
    'value', e.value, 'redacted', e.value is null, 'provenance', e.provenance)
$$;
