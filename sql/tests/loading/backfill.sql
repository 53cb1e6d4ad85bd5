begin;
select plan(15);
select is(story.error('select tessera.backfill_household_member_versions_v1()'), 'legacy_table_unfit was not found',
  'there has to be a legacy table');

set timezone = 'America/Chicago';
create table household_members (
  id uuid primary key, household_id uuid, person_id uuid, relationship text, effective_date date, end_date date,
  active boolean, created_at timestamptz, updated_at timestamptz
);
create function pg_temp.legacy(
  fact text, person text, effective_date date, end_date date, active boolean, updated_at timestamptz default now(),
  created_at timestamptz default '2020-01-05 12:00Z'
) returns void language sql as $$
  insert into household_members values (story.remember('fact', fact, gen_random_uuid()), story.household('Home'),
    story.person(person), 'child', effective_date, end_date, active, created_at, updated_at)
$$;
select pg_temp.legacy('first stay', 'Ada', '2020-01-01', null, false, '2021-03-01 02:00Z'),
  pg_temp.legacy('second stay', 'Ada', '2021-03-01', null, true),
  pg_temp.legacy('ended', 'Bo', '2020-01-01', '2020-07-01', false, created_at => '2190-01-01'),
  pg_temp.legacy('same day', 'Cy', '2020-01-01', null, false, '2020-01-01 20:00Z'),
  pg_temp.legacy('erased', 'Di', '2020-01-01', null, true);
select tessera.redact_person(story.person('Di'), 'subject_request');
create temporary table frozen as table household_members;
select clock_timestamp() as before \gset

select is(tessera.backfill_household_member_versions_v1(dry_run => true) -> 'inserted', '3', 'a dry run counts');
select is(tessera.backfill_household_member_versions_v1(),
  '{"inserted": 3, "skipped_empty": 1, "skipped_loaded": 0, "skipped_erased": 1}', 'the run loads and counts');
select is(story.windows('first stay'), '[2020-01-01,2021-03-01)', 'a removed row closes on the UTC date of its update');
select is(story.windows('second stay'), '[2021-03-01,)', 'a re-add is a disjoint window under its own legacy id');
select is(story.windows('ended'), '[2020-01-01,2020-07-01)', 'an end date wins over the update');
select ok(provenance @> '{"author": {"author_type": "system"}, "source": "self_attestation", "origin": "backfill:v1",
    "status": "accepted_unverified", "recorded_at": "2020-01-05T12:00:00.000000Z", "reconstructed": true}',
  'provenance shows when the legacy system recorded it')
from tessera.timeline(story.fact('first stay'));
select cmp_ok((provenance ->> 'recorded_at')::timestamptz, '<=', clock_timestamp(), 'but never a time to come')
from tessera.timeline(story.fact('ended'));
select is(tessera.household(story.household('Home'), '2020-02-01', :'before') -> 'members', '[]',
  'a known_at from before the load keeps its answer');
select results_eq('table household_members', 'table frozen', 'the legacy table is untouched');

select tessera.close(story.fact('second stay'), '2021-03-01');
select is(tessera.backfill_household_member_versions_v1(),
  '{"inserted": 0, "skipped_empty": 1, "skipped_loaded": 3, "skipped_erased": 1}', 'a rerun skips even what was closed since');

select pg_temp.legacy('good', 'Ed', '2020-01-01', null, true), pg_temp.legacy('one', 'Flo', '2020-01-01', null, true),
  pg_temp.legacy('other', 'Flo', '2020-06-01', null, true);
select throws_ok('select tessera.backfill_household_member_versions_v1()', '23P01',
  format('legacy row %s (with %s): person_id already belongs to this household for part of the window',
    story.fact('one'), story.fact('other')), 'a true overlap fails the run and names both rows');
select is((select count(*) from tessera.household_member_versions where fact_id = story.fact('good')), 0::bigint,
  'and nothing of that run is loaded');

create view mended as select * from household_members where id <> story.fact('other');
select is(tessera.backfill_household_member_versions_v1('mended') -> 'inserted', '2', 'a view can stand in for the table');
select is(story.error($$select tessera.backfill_household_member_versions_v1('story.names')$$),
  'legacy_table_unfit has no household_id, person_id, relationship, effective_date, end_date, active, created_at, updated_at',
  'missing columns are named');
select * from finish();
rollback;
