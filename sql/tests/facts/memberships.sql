begin;
select plan(12);

select story.joins('Ada', 'Home', '2026-01-01', '2026-06-01');

select is(story.error($$select story.joins('Ada', 'Home', '2026-05-31')$$), 'membership_overlap person_id',
  'a person is never in one household twice');
select throws_ok($$select story.joins('Ada', 'Home', '2025-01-01')$$, '23P01', null, 'which is an exclusion violation');
select is(story.error($$select story.joins('Ada', 'Home', '2026-06-01')$$), 'no error',
  'memberships that only touch are fine');
select is(story.error($$select story.joins('Ada', 'Shelter', '2026-03-01')$$), 'no error',
  'and so are two households at once');

select is(story.error(format($$select tessera.claim('household_member', '2026-02-01', '{"relationship": "spouse"}',
  'document', %s)$$, arguments)), expected, why)
from (values
  ($$fact_id => story.fact('Ada in Home')$$, 'membership_overlap person_id', 'a correction into an overlap'),
  ($$fact_id => story.fact('Ada in Home'), valid_to => '2026-06-01'$$, 'no error', 'a correction that stops short'),
  ($$fact_id => story.fact('Ada in Home'), person_id => story.person('Ben')$$, 'person_changed person_id',
    'a changed person'),
  ($$person_id => gen_random_uuid(), household_id => story.household('Home')$$, 'unknown_person person_id',
    'an unknown person'),
  ($$person_id => story.person('Ada'), household_id => gen_random_uuid()$$, 'not_found household_id',
    'an unknown household'),
  ($$person_id => story.person('Ada')$$, 'missing_field household_id', 'no household'),
  ($$household_id => story.household('Home')$$, 'missing_field person_id', 'no person')
) cases (arguments, expected, why);

select throws_ok($$
  insert into tessera_store.fact_versions (fact_id, id, stated_by, timeline, recorded_at, valid_from)
  select gen_random_uuid(), gen_random_uuid(), gen_random_uuid(), timeline, now(), '2026-02-15'
  from tessera_store.facts where id = story.fact('Ada in Home')$$, '23P01', null,
  'the constraint refuses an overlap that comes round the functions');
select * from finish();
rollback;
