begin;
select plan(8);

select story.states(kind, 1, '2026-01-01') from story.kinds;
select story.states(kind, 2, '2026-03-01') from story.kinds;

select results_eq(
  format('select %s::text, valid_from, valid_to, superseded_at is null from tessera.%s_versions
    order by known_from, valid_from', typed_column, kind),
  format($$values (%1$L, date '2026-01-01', null::date, false), (%1$L, '2026-01-01', '2026-03-01', true),
    (%2$L, '2026-03-01', null, true)$$, first, second),
  kind || '_versions has every version, superseded ones too')
from (values
  ('income', 'amount', '100.00', '200.00'), ('asset', 'amount', '100.00', '200.00'),
  ('expense', 'amount', '100.00', '200.00'), ('address', 'zip', '81001', '81002'),
  ('household_member', 'custody_share', '0.1', '0.2')
) views (kind, typed_column, first, second);

select results_eq('select first_name, household_id from tessera.persons', $$values ('Ada', story.household('Home'))$$,
  'persons shows names and households');
select results_eq('select name from tessera.households', $$values ('Home')$$, 'households shows names');
select is((select count(*) from tessera.redaction_keys where shredded_at is null), 7::bigint,
  'five facts, a person and a household each have a key');
select * from finish();
rollback;
