begin;
select plan(17);
create function pg_temp.details(name text) returns text language sql as $$
  select concat_ws(' ', p ->> 'first_name', p ->> 'last_name', p ->> 'date_of_birth') from tessera.person(story.person(name)) p
$$;
create function pg_temp.stay(fact text, valid_from date, valid_to date default null) returns jsonb language sql as $$
  select jsonb_build_object('person_external_id', 'Bo', 'household_external_id', 'Home', 'external_id', fact,
    'valid_from', valid_from, 'valid_to', valid_to, 'value', '{"relationship": "self"}'::jsonb)
$$;

select is(story.import('person', story.person_row('Ada'), story.person_row('Cy'), story.person_row('Cy'),
    story.person_row('Bo') || '{"fact_id": "11111111-1111-4111-8111-111111111111"}', story.person_row('Di') - 'external_id'),
  '2 added; 2 row_repeated 3; 3 row_repeated 2; 5 missing_field', 'a person has one row, with an id');
select story.meet('Ada'), story.meet('Bo');
select is(story.person('Bo'), '11111111-1111-4111-8111-111111111111', 'a legacy id is kept');

select tessera.update_person(story.person('Ada'), '{"last_name": "Obi"}');
select is(story.import('person', story.person_row('Ada')), '1 unchanged', 'a row again undoes no correction');
select is(story.import('person', story.person_row('Ada', '{"date_of_birth": "1990-04-23"}')), '1 changed', 'a changed row');
select is(pg_temp.details('Ada'), 'Ada Obi 1990-04-23', 'changes only the fields that changed in the file');
select is(story.import('person', story.person_row('Ada', '{"date_of_birth": "1990-04-23"}')), '1 unchanged', 'once');
select is(story.import('person', story.person_row('Ada', '{"last_name": "Eze"}')), '1 details_differ',
  'a field that both changed is for a person to settle');

select tessera.update_person(story.person('Ada'), '{"external_id": "A-1"}');
select is(story.import('person', story.person_row('Ada')), '1 unchanged', 'a corrected external id makes no twin');
select tessera.redact_person(story.person('Ada'), 'subject_request');
select is(story.import('person', story.person_row('Ada'), story.person_row('A-1')), '1 row_erased; 2 row_erased',
  'and neither id brings her back once she is erased');

select tessera.create_person('Ed', 'Okafor', external_id => 'Ed');
select is(story.import('person', story.person_row('Ed')), '1 unchanged', 'someone entered by hand is recognised');

select story.import('household', '{"external_id": "Home", "value": {"name": "Okafor"}}'::jsonb);
select is(story.import('household', jsonb_build_object('fact_id', story.person('Bo'))), '1 ids_disagree',
  'a household cannot take the id of a person');
select is(story.import('household_member', pg_temp.stay('m1', '2026-01-01')), '1 added', 'Bo joins');
select is(story.import('household_member', pg_temp.stay('m2', '2026-06-01')), '1 membership_overlap',
  'and cannot join twice');
select is(story.import('household_member', pg_temp.stay('m2', '2026-06-01'), pg_temp.stay('m1', '2026-01-01', '2026-03-01')),
  '1 added, 1 changed', 'unless the same file ends the first stay');
select is((select string_agg(daterange(valid_from, valid_to)::text, ' ' order by valid_from)
  from tessera.household_member_versions where superseded_at is null), '[2026-01-01,2026-03-01) [2026-06-01,)',
  'which leaves two stays');
select is(story.import('household_member', pg_temp.stay('m3', '2020-01-01', '2022-01-01'),
  pg_temp.stay('m4', '2021-01-01', '2023-01-01')), '1 rows_overlap 2; 2 rows_overlap 1', 'stays in one file cannot overlap');

select story.import('expense', '{"person_external_id": "Bo", "for_person_external_id": "Ed", "valid_from": "2026-01-01",
  "value": {"expense_type": "dependent_care", "amount": "5.00", "frequency": "weekly"}}'::jsonb), story.meet('Ed');
select is((select for_person_id from tessera.expense_versions), story.person('Ed'), 'an expense can be for someone else');
select * from finish();
rollback;
