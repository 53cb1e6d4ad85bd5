-- Between two edges of any entries the months are alike, so each such run is added up once.
create or replace function tessera_core.run_sums(entries tessera_core.entry[], period tessera_core.period)
returns table (
  first_month integer, end_month integer, members uuid[], version_ids uuid[], unknown tessera_store.kind[],
  income numeric, earned numeric, expenses numeric, assets numeric
)
language sql stable
as $$
  with counted as materialized (
    select e.kind, e.person_id, (e.tile).fact_id, (e.tile).id, e.amount, e.earned, e.value is null as redacted,
      e.first_month, e.end_month
    from unnest(entries) e
    where e.first_month < e.end_month
  ), runs as (
    select edge.month as first_month, lead(edge.month, 1, period.end_month) over (order by edge.month) as end_month
    from (select period.first_month union select unnest(array[c.first_month, c.end_month]) from counted c) edge (month)
    where edge.month < period.end_month
  )
  select r.first_month, r.end_month, sums.*
  from runs r
  cross join lateral (
    select coalesce(array_agg(c.person_id order by c.fact_id) filter (where c.kind = 'household_member'), '{}'),
      coalesce(array_agg(distinct c.id), '{}'),
      coalesce(array_agg(c.kind) filter (where c.redacted), '{}'),
      coalesce(sum(c.amount) filter (where c.kind = 'income'), 0.00),
      coalesce(sum(c.amount) filter (where c.earned), 0.00),
      coalesce(sum(c.amount) filter (where c.kind = 'expense'), 0.00),
      coalesce(sum(c.amount) filter (where c.kind = 'asset'), 0.00)
    from counted c
    where c.first_month <= r.first_month and c.end_month > r.first_month
  ) sums
$$;

-- A total that a redaction leaves unknown is null, so that nobody can take its rest for the whole.
create or replace function tessera_core.run_totals(entries tessera_core.entry[], period tessera_core.period)
returns table (
  first_month integer, end_month integer, members uuid[], income_total numeric, earned_income numeric,
  unearned_income numeric, expense_total numeric, asset_total numeric, incomplete boolean, partial jsonb,
  version_ids uuid[]
)
language sql stable
as $$
  select r.first_month, r.end_month, r.members,
    case when not r.unknown && '{household_member,income}' then r.income end,
    case when not r.unknown && '{household_member,income}' then r.earned end,
    case when not r.unknown && '{household_member,income}' then r.income - r.earned end,
    case when not r.unknown && '{household_member,expense}' then r.expenses end,
    case when not r.unknown && '{household_member,asset}' then r.assets end,
    r.unknown <> '{}',
    case when r.unknown <> '{}' then jsonb_build_object(
      'income_total', r.income::text, 'earned_income', r.earned::text, 'unearned_income', (r.income - r.earned)::text,
      'expense_total', r.expenses::text, 'asset_total', r.assets::text)
    end,
    r.version_ids
  from tessera_core.run_sums(run_totals.entries, run_totals.period) r
$$;

create or replace function tessera_core.rendered_runs(entries tessera_core.entry[], period tessera_core.period)
returns table (first_month integer, end_month integer, totals json)
language sql stable
as $$
  with memberships as materialized (
    select (e.tile).fact_id, (e.tile).id as version_id, e.person_id, e.value ->> 'relationship' as relationship,
      e.value ->> 'participation' as participation, (e.tile).valid_from, (e.tile).valid_to
    from unnest(rendered_runs.entries) e
    where e.kind = 'household_member'
  )
  select r.first_month, r.end_month, to_json(totals)
  from tessera_core.run_totals(rendered_runs.entries, rendered_runs.period) r
  cross join lateral (
    select array(select m from memberships m where m.version_id = any (r.version_ids) order by m.fact_id) as members,
      r.income_total::text, r.earned_income::text, r.unearned_income::text, r.expense_total::text,
      r.asset_total::text, r.incomplete, r.partial, r.version_ids
  ) totals
  offset 0
$$;

-- Where a version ends and an equal one begins, the two edges pair off: nothing has changed.
create or replace function tessera_core.split_months(entries tessera_core.entry[]) returns integer[]
language plpgsql immutable
as $$
begin
  return array(
    select tessera_core.month_of(edge)
    from unnest(entries) e, unnest(array[lower(e.days), upper(e.days)]) edge
    where e.paid_on is null and date_part('day', edge) > 1
    group by edge, (e.tile).timeline, coalesce(e.value, to_jsonb((e.tile).stated_by))
    having count(*) = 1);
end;
$$;

-- Each run is rendered once, and its months copy the text.
create or replace function tessera_core.month_items(entries tessera_core.entry[], period tessera_core.period)
returns text
language plpgsql stable
as $$
declare
  split constant integer[] := tessera_core.split_months(entries);
begin
  return (
    select string_agg(concat('{"month":"', tessera_core.month_label(month), '","changes_within":',
      (month = any (split))::text, ',', r.fields), ',' order by month)
    from (
      select r.first_month, r.end_month, substr(r.totals::text, 2) as fields
      from tessera_core.rendered_runs(entries, period) r
      offset 0
    ) r, generate_series(r.first_month, r.end_month - 1) month
  );
end;
$$;

create or replace function tessera.household_months(
  household_id uuid, from_month text, to_month text, method text default null, known_at timestamptz default null,
  page_size integer default null, after text default null
) returns json
language plpgsql security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_generic_plan
as $$
declare
  ctx constant tessera_core.context := tessera_core.enter('read');
  period constant tessera_core.period := tessera_core.valid_period(
    household_months.from_month, household_months.to_month, household_months.method);
  page tessera_core.period := tessera_core.period_after(period, household_months.after);
  size constant integer := tessera_core.page_size(coalesce(household_months.page_size, 120));
  known constant timestamptz := tessera_core.settle_household(household_months.known_at, household_months.household_id);
  entries tessera_core.entry[];
  asked jsonb;
begin
  perform tessera_core.require_household(household_months.household_id, known);
  page.end_month := least(page.end_month, page.first_month + size);
  entries := tessera_core.entries(ctx, household_months.household_id, page, known);
  asked := tessera_core.answer(tessera_core.period_asked(period)::json, null, known)
    || jsonb_build_object('next', tessera_core.next_page(period, page));
  -- As json, because taking this much text apart into jsonb would cost more than working it out.
  return concat(left(asked::text, -1), ',"items":[', tessera_core.month_items(entries, page),
    '],"versions":', to_json(array(
      select distinct on ((e.tile).fact_id, (e.tile).valid_from) tessera_core.entry_version(e)
      from unnest(entries) e
      order by (e.tile).fact_id, (e.tile).valid_from
    )), '}')::json;
end;
$$;

comment on function tessera.household_months is
  'tessera.months as JSON, with every version that its totals draw on. One page, unless page_size is given.';

create or replace function tessera.months(
  household_id uuid, from_month text, to_month text, method text default null, known_at timestamptz default null
) returns setof tessera.month_row
language plpgsql security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_generic_plan
as $$
declare
  ctx constant tessera_core.context := tessera_core.enter('read');
  period constant tessera_core.period := tessera_core.valid_period(months.from_month, months.to_month, months.method);
  known constant timestamptz := tessera_core.settle_household(months.known_at, months.household_id);
  entries constant tessera_core.entry[] := tessera_core.entries(ctx, months.household_id, period, known);
  split constant integer[] := tessera_core.split_months(entries);
begin
  perform tessera_core.require_household(months.household_id, known);
  return query
    select tessera_core.month_start(m), m = any (split), r.members, r.income_total, r.earned_income, r.unearned_income,
      r.expense_total, r.asset_total, r.incomplete, r.partial, r.version_ids
    from tessera_core.run_totals(entries, period) r, generate_series(r.first_month, r.end_month - 1) m
    order by m;
end;
$$;

comment on function tessera.months is
  'The members and totals of a household in each month from from_month to to_month (YYYY-MM, at most 120). '
  'method is snap (weekly times 4.3, the default) or annual (weekly times 52/12).';
