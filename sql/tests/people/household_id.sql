begin;
select plan(14);

select story.joins('Ada', 'Old', '2020-01-01', '2021-01-01');
select story.joins('Ada', 'Home', '2021-01-01');
select story.joins('Ada', 'Shelter', '2020-06-01');

select is((reply ->> 'household_id')::uuid, story.household(household), format('%s on %s', read, coalesce(day::text, 'today')))
from (values (date '2020-07-01', 'Old'), (null, 'Home')) days (day, household), lateral (values
  ('person', tessera.person(story.person('Ada'), day)),
  ('list_persons', tessera.list_persons(day) #> '{items,0}'),
  ('persons_batch', tessera.persons_batch(array[story.person('Ada')], day) #> '{items,0}'),
  ('people', (select to_jsonb(p) from tessera.people(array[story.person('Ada')], day) p)),
  ('household_full', tessera.household_full(story.household(household), day) #> '{members,0,person}')
) reads (read, reply);

select is(tessera.update_person(story.person('Ada'), '{}') -> 'household_ids',
  to_jsonb(array[story.household('Home'), story.household('Shelter')]), 'an update lists the households by fact id');
select is((tessera.household_full(story.household('Shelter')) #>> '{members,0,person,household_id}')::uuid,
  story.household('Shelter'), 'inside a household''s own read, it is that household');
select is(tessera.person(story.person('Ada'), '2019-12-31') -> 'household_id', 'null', 'before the first, there is none');
select is(tessera.household(story.household('Old')) -> 'members', '[]', 'and the one that she left no longer lists her');
select * from finish();
rollback;
