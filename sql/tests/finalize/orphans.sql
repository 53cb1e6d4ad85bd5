begin;
select plan(11);
select story.act_as_everyone();
select story.finalized('Ada', 'Filed'), story.finalized('Ben', 'Orphan'), story.finalized('Cy', 'Headless', 'child');
select story.remember('household', 'Empty', (tessera.create_household(origin => 'finalize') ->> 'id')::uuid);
select story.joins('Di', 'Casework', '2026-01-01');
select story.household('Borrowed'), story.finalized('Eve', 'Borrowed');
select story.finalized('Flo', 'Gone');
select story.compensate('Gone');
select story.remember('household', 'Saga', (tessera.finalize(gen_random_uuid(), '[{"valid_from": "2026-01-01",
  "person": {"first_name": "Gil", "last_name": "O"}, "source": "document", "value": {"relationship": "self"}}]'
) ->> 'household_id')::uuid);
select count(*) as changes from tessera_store.changes \gset

select results_eq($$
  select n.name, o.class
  from tessera.finalize_orphans(array[story.household('Filed'), null, gen_random_uuid()], '0') o
  join story.names n on n.id = o.household_id order by 1 $$, $$ values
  ('Borrowed', 'candidate'), ('Empty', 'ambiguous'), ('Headless', 'ambiguous'), ('Orphan', 'candidate'),
  ('Saga', 'skipped_saga_era') $$, 'what is referenced, erased or not from finalize is left out, and the rest classed');
select is((select count(*) from tessera_store.changes), :changes::bigint, 'discovery changes nothing');
select is_empty($$ select from tessera.finalize_orphans(array[story.household('Filed')]) $$,
  'by default, nothing younger than an hour is listed');
select is(story.error($$ select tessera.finalize_orphans(referenced, '0') from (values ($$ || given || $$)) v (referenced) $$),
  'no_household_referenced referenced', 'it refuses ' || given)
from unnest(array['null::uuid[]', 'array[]::uuid[]', 'array[gen_random_uuid()]']) given;
select is(story.error($$ select tessera.finalize_orphans(array[story.household('Filed')], '-1 hour') $$),
  'invalid_field min_age', 'an age is not negative');

select is(tessera.list_finalize_orphans(min_age_seconds => 0, page_size => 2) ->> 'next',
  story.household('Orphan')::text, 'a page ends at its last household');
select is(jsonb_path_query_array(tessera.list_finalize_orphans(min_age_seconds => 0,
    after => story.household('Orphan'), through => story.household('Empty')), '$.items.household_id'),
  jsonb_build_array(story.household('Headless'), story.household('Empty')), 'a range is (after, through]');
select is(tessera.count_households(array[story.household('Gone'), gen_random_uuid()]), '{"count": 1}',
  'an erased household is still this store''s');

create or replace function tessera_core.clock() returns timestamptz language sql
as $$ select clock_timestamp() + interval '61 minutes' $$;
select is((select count(*) from tessera.finalize_orphans(array[story.household('Filed')])), 5::bigint,
  'an hour on, they are old enough');
select * from finish();
rollback;
