-- Both moments are pinned, so that a claim against a household can cite them.
create or replace function tessera_core.settle_diff(household_id uuid, known_then timestamptz, known_now timestamptz)
returns timestamptz
language plpgsql
as $$
declare
  known timestamptz;
begin
  perform tessera_core.require_order(known_then, known_now);
  known := tessera_core.settle_household(coalesce(known_now, tessera_core.latest()), household_id);
  perform tessera_core.require_household(household_id, known);
  return known;
end;
$$;

create or replace function tessera_core.diff_items(
  ctx tessera_core.context, household_id uuid, period tessera_core.period, known_then timestamptz, known_now timestamptz
) returns json
language plpgsql stable
as $$
declare
  entries_then constant tessera_core.entry[] := tessera_core.entries(ctx, household_id, period, known_then);
  entries_now constant tessera_core.entry[] := tessera_core.entries(ctx, household_id, period, known_now);
begin
  return to_json(array(
    with runs_then as materialized (select * from tessera_core.rendered_runs(entries_then, period)),
      runs_now as materialized (select * from tessera_core.rendered_runs(entries_now, period))
    select json_build_object(
      'month', tessera_core.month_label(d.number),
      'then', (select r.totals from runs_then r where d.number between r.first_month and r.end_month - 1),
      'now', (select r.totals from runs_now r where d.number between r.first_month and r.end_month - 1),
      'income_difference', tessera_core.whole_sum(sum(d.difference) filter (where d.kind = 'income'),
        count(*) filter (where d.kind = 'income' and d.difference is null)),
      'expense_difference', tessera_core.whole_sum(sum(d.difference) filter (where d.kind = 'expense'),
        count(*) filter (where d.kind = 'expense' and d.difference is null)),
      'asset_difference', tessera_core.whole_sum(sum(d.difference) filter (where d.kind = 'asset'),
        count(*) filter (where d.kind = 'asset' and d.difference is null)),
      'changes', json_agg(json_build_object(
        'fact_id', d.fact_id, 'kind', d.kind, 'person_id', d.person_id, 'then', d.version_then, 'now', d.version_now,
        'difference', d.difference::text, 'causes', d.causes) order by d.ordinality))
    from (
      select d.*, tessera_core.month_of(d.month) as number
      from tessera_core.explained_differences(household_id, entries_then, entries_now, known_then, known_now)
        with ordinality d
    ) d
    group by d.number
    order by d.number));
end;
$$;

-- The first month that differs after `size` others that do, else the end of the period.
create or replace function tessera_core.diff_page_end(
  ctx tessera_core.context, household_id uuid, period tessera_core.period, known_then timestamptz,
  known_now timestamptz, size integer
) returns integer
language plpgsql stable
as $$
declare
  entries_then constant tessera_core.entry[] := tessera_core.entries(ctx, household_id, period, known_then);
  entries_now constant tessera_core.entry[] := tessera_core.entries(ctx, household_id, period, known_now);
begin
  return coalesce((
    select distinct d.month from tessera_core.differing_entries(entries_then, entries_now) d
    order by d.month offset size limit 1
  ), period.end_month);
end;
$$;

create or replace function tessera.household_diff(
  household_id uuid, from_month text, to_month text, known_then timestamptz, known_now timestamptz default null,
  method text default null, page_size integer default null, after text default null
) returns jsonb
language plpgsql security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_generic_plan
as $$
declare
  ctx constant tessera_core.context := tessera_core.enter('read a diff');
  period constant tessera_core.period := tessera_core.valid_period(
    household_diff.from_month, household_diff.to_month, household_diff.method);
  page tessera_core.period := tessera_core.period_after(period, household_diff.after);
  later constant timestamptz := tessera_core.settle_diff(
    household_diff.household_id, household_diff.known_then, household_diff.known_now);
  earlier constant timestamptz := least(household_diff.known_then, later);
begin
  if household_diff.page_size is not null then
    page.end_month := tessera_core.diff_page_end(
      ctx, household_diff.household_id, page, earlier, later, tessera_core.page_size(household_diff.page_size));
  end if;
  return tessera_core.diff_asked(period, earlier, later) || jsonb_build_object(
    'next', tessera_core.next_page(period, page),
    'items', tessera_core.diff_items(ctx, household_diff.household_id, page, earlier, later));
end;
$$;

comment on function tessera.household_diff is
  'tessera.diff as JSON, by month, with the totals then and now. One page, unless page_size is given.';

create or replace function tessera.diff(
  household_id uuid, from_month text, to_month text, known_then timestamptz, known_now timestamptz default null,
  method text default null
) returns setof tessera.difference_row
language plpgsql security definer
set search_path = pg_catalog, pg_temp set plan_cache_mode = force_generic_plan
as $$
declare
  ctx constant tessera_core.context := tessera_core.enter('read a diff');
  period constant tessera_core.period := tessera_core.valid_period(diff.from_month, diff.to_month, diff.method);
  later constant timestamptz := tessera_core.settle_diff(diff.household_id, diff.known_then, diff.known_now);
  earlier constant timestamptz := least(diff.known_then, later);
  -- As arguments of a function that is inlined, these would be worked out again at each use.
  entries_then constant tessera_core.entry[] := tessera_core.entries(ctx, diff.household_id, period, earlier);
  entries_now constant tessera_core.entry[] := tessera_core.entries(ctx, diff.household_id, period, later);
begin
  return query
    select * from tessera_core.explained_differences(diff.household_id, entries_then, entries_now, earlier, later);
end;
$$;

comment on function tessera.diff is
  'Each fact that counts otherwise in a month at known_now (now by default) than it did at known_then: '
  'by how much, and through which changes.';
