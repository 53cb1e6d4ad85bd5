begin;
select plan(4);
select story.import('person', story.person_row('Ada'));

create function story.raise_on(day date) returns text
language sql
as $$
  select story.import('income',
    story.wage_row('Ada', 'J1', '100.00', '2026-01-01', day), story.wage_row('Ada', 'J1', '200.00', day))
$$;

create function story.june_wage() returns numeric
language sql
as $$
  select v.amount from tessera.income_versions v
  where v.superseded_at is null and daterange(v.valid_from, v.valid_to) @> date '2026-06-15'
$$;

select story.raise_on('2026-06-01');
select story.raise_on('2026-07-01');
select is(story.june_wage(), 100.00, 'before: a second file put the raise off until July');

select is(story.raise_on('2026-06-01'), '2 changed', 'a third moves it back, with a row that the first had too');
select is(story.june_wage(), 200.00, 'after: June has the raise');
select is(story.raise_on('2026-06-01'), '2 unchanged', 'and that file adds nothing a second time');
select * from finish();
rollback;
