begin;
select plan(20);

select story.states(kind, 1, '2026-01-01') from story.kinds;
select story.joins('Ben', 'Home', '2026-03-01', relationship => 'child') ->> 'recorded_at' as ben_known \gset
select story.states('income', 2, '2026-01-01');
select story.wage('Stranger', '900.00', '2026-01-01');

create function pg_temp.read(path jsonpath, as_of date, known_at timestamptz default null) returns jsonb
language sql
as $$
  select jsonb_path_query_array(tessera.household_full(story.household('Home'), as_of, known_at), path)
$$;

select is(pg_temp.read('$.members[*].person.first_name', '2026-02-28'), '["Ada"]', 'members are those of the date');
select is(pg_temp.read('$.members[*].person.first_name', '2026-03-01'), '["Ada", "Ben"]', 'in the order that they were added');
select is(pg_temp.read('$.members[*].participation', '2026-03-01'), '["participating", "participating"]',
  'and take part unless it is said otherwise');
select is(pg_temp.read(format('$.members[*].%s[*].value', list)::jsonpath, '2026-03-01'),
  jsonb_build_array(story.numbered_value(kind, number)), list || ' holds the members'' own')
from (values ('income', 'income', 2), ('assets', 'asset', 1), ('expenses', 'expense', 1), ('addresses', 'address', 1))
  lists (list, kind, number);

select is(pg_temp.read('$.members[*].income[*].value.amount', '2026-03-01', :'ben_known'), '["100.00"]',
  'known_at leaves out a later correction');
select is(pg_temp.read('$.members[*].relationship', '2026-03-01', :'ben_known'::timestamptz - interval '1 microsecond'),
  '["self"]', 'and a member who was not yet known');
select is(pg_temp.read('$.known_at', '2026-03-01', :'ben_known'), jsonb_build_array(:'ben_known'::text),
  'a reply repeats its known_at');
select is(pg_temp.read('$.known_at', '2026-03-01'), '[]', 'and reports none when none was named');

select is(tessera.household(story.household('Home'), '2026-03-01') -> 'members',
  (select jsonb_agg(m) from tessera.members(story.household('Home'), '2026-03-01') m), 'members as rows and as JSON agree');
select is(array(select kind from tessera.household_facts(story.household('Home'), '2026-03-01')),
  '{income,asset,expense,address}', 'and so do facts');

select is(story.error(format('select tessera.%s(gen_random_uuid())', read)), 'not_found ' || field, read || ' of nothing')
from (values ('household', 'household_id'), ('household_full', 'household_id'), ('members', 'household_id'),
  ('household_facts', 'household_id'), ('facts', 'person_id'), ('timeline', 'fact_id'), ('timeline_page', 'fact_id'))
  reads (read, field);
select * from finish();
rollback;
