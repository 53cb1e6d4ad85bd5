begin;
select plan(11);
select story.joins('Ada', 'Home', '2026-01-01', '2026-09-01', 'child');
select story.joins('Ada', 'Home', '2026-09-01', relationship => 'unrelated');
select story.joins('Ada', 'Cabin', '2026-12-01');
select story.wage('Ada', '100.00', '2026-01-01');
select story.household('Flat');

create function pg_temp.move(destination text, day date, key text default null) returns jsonb
language sql
as $$
  select tessera.move_person(story.person('Ada'), story.household('Home'), story.household(destination), day,
    '{"relationship": "self"}', 'document', idempotency_key => key)
$$;

select is(story.error($$select pg_temp.move('Cabin', '2026-06-01')$$), 'membership_overlap person_id',
  'a move whose second half is refused');
select is(story.windows('Ada in Home'), '[2026-01-01,2026-09-01)', 'leaves its first half undone');
select is(story.error($$select pg_temp.move('Flat', '2025-06-01')$$), 'not_a_member person_id', 'only a member can leave');
select is(story.error($$select pg_temp.move('Home', '2026-06-01')$$), 'invalid_field to_household_id', 'and not to stay');
select is(story.error(format($$select tessera.move_person(story.person('Ada'), %L, %L, '2026-06-01',
  '{"relationship": "self"}', 'document')$$, leaving, joining)), 'not_found ' || field, 'an unknown ' || field || ' is named')
from (values
  ('from_household_id', gen_random_uuid(), story.household('Flat')),
  ('to_household_id', story.household('Home'), gen_random_uuid())
) asked (field, leaving, joining);
select story.act_as('service');
select is(story.error($$select pg_temp.move('Flat', '2026-06-01')$$), 'forbidden move a person without a worker',
  'a move is never half proposed');

select story.act_as('worker');
select pg_temp.move('Flat', '2026-08-01', 'k') as moved \gset
select is(story.incomes('Home', '2026-07', '2026-09'), '100.00 0.00 0.00', 'after: every later membership has ended');
select is(story.incomes('Flat', '2026-07', '2026-09'), '0.00 100.00 100.00', 'and the income has gone along');
select is(jsonb_array_length(:'moved'::jsonb -> 'left'), 2, 'the reply lists what was closed');
select is(pg_temp.move('Flat', '2026-08-01', 'k'), :'moved', 'a retry gets the same reply');
select * from finish();
rollback;
