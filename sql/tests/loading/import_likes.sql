-- A row with no id of its own looks for its like among its owner's facts of that kind, and no others.
begin;
select plan(9);
select story.import('person', story.person_row('Ada'), story.person_row('Ben')), story.meet('Ada');
select story.import('household', '{"external_id": "Home", "value": {}}'::jsonb, '{"external_id": "Away", "value": {}}');

create function pg_temp.stay(household text, relationship text, more jsonb default '{}') returns jsonb
language sql
as $$
  select jsonb_build_object('person_external_id', 'Ada', 'household_external_id', household,
    'valid_from', '2026-01-01', 'value', jsonb_build_object('relationship', relationship)) || more
$$;

select is(story.import('household_member', pg_temp.stay('Home', 'self')), '1 added', 'before: a membership with no id');
select is(story.import('household_member', pg_temp.stay('Away', 'self')), '1 added', 'another household makes another one');
select is(story.import('household_member', pg_temp.stay('Home', 'self'), pg_temp.stay('Away', 'child')),
  '1 changed, 1 unchanged', 'each is found again in its own household');
select is(story.import('household_member', pg_temp.stay(null, 'child', jsonb_build_object(
    'household_id', (select id from tessera.households where external_id = 'Away')))),
  '1 unchanged', 'also when that is named by its id');
select is(story.import('household_member', pg_temp.stay('Home', 'self', '{"external_id": "m1"}')), '1 row_ambiguous',
  'and a file that gains its ids is noticed');

select is(story.import('income', story.wage_row('Ada', null, '100.00', '2026-01-01')), '1 added', 'before: a wage with no id');
select is(story.import('income', story.wage_row('Ben', null, '100.00', '2026-01-01')), '1 added',
  'the same wage of someone else is theirs');
select is(story.import('income',
    story.wage_row(null, null, '100.00', '2026-01-01') || jsonb_build_object('person_id', story.person('Ada'))),
  '1 unchanged', 'an owner can be named by their id');
select tessera.update_person(story.person('Ada'), '{"external_id": "A-1"}');
select is(story.import('income', story.wage_row('Ada', null, '100.00', '2026-01-01')), '1 unchanged',
  'or by the external id that an earlier file knew');
select * from finish();
rollback;
