begin;
select plan(8);
select story.joins('Ada', 'Home', '2020-01-01', '2021-01-01');
select story.joins('Ada', 'Shelter', '2021-01-01');
select story.wage('Ada', '100.00', '2020-01-01') ->> 'recorded_at' as hired \gset
select story.wage('Ada', '200.00', '2020-06-01');
select story.act_as('service');
select story.wage('Ada', '300.00', '2020-09-01') ->> 'version_id' as lead \gset
select story.joins('Ben', 'Home', '2020-01-01') ->> 'recorded_at' as proposed \gset
select story.act_as('worker');
select tessera.household_timelines(story.household('Home'), :'proposed') as page \gset
select tessera.reject_proposal(:'lead', 'verification');

create function pg_temp.shown(path jsonpath, known_at timestamptz default null) returns jsonb
language sql
as $$
  select jsonb_path_query_array(tessera.household_timelines(story.household('Home'), known_at), path)
$$;

select is(pg_temp.shown('$.persons[*].first_name'), '["Ada", "Ben"]', 'past and proposed members are shown');
select is(pg_temp.shown('$.persons[0].facts[*].kind'), '["household_member", "income"]',
  'with their facts, and no membership of another household');
select is(pg_temp.shown('$.persons[0].facts[1].versions[*].value.amount'), '["100.00", "200.00"]', 'in every version');
select is(pg_temp.shown('$.persons[0].facts[1].versions[*].value.amount', :'hired'), '["100.00"]', 'as known then');
select is(pg_temp.shown('$.proposals[*].kind'), '["household_member"]', 'a decided proposal is gone');
select is(tessera.household_timelines(story.household('Home'), :'proposed'), :'page', 'but was pending at the time');
select is(jsonb_path_query_array(:'page', '$.moments[last]') ->> 0, :'proposed', 'the moments end at the last change');
select story.act_as('reader');
select is(pg_temp.shown('$.proposals[*]') || pg_temp.shown('$.persons[*].first_name'), '["Ada"]',
  'a reader sees no proposal, nor a person who is only proposed');
select * from finish();
rollback;
