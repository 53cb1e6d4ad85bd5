begin;
select plan(4);
select story.import('person', story.person_row('Ada'));

create function story.wage_at(employer text) returns text
language sql
as $$
  select story.import('income',
    jsonb_set(story.wage_row('Ada', null, '100.00', '2026-01-01'), '{value,employer}', to_jsonb(employer)))
$$;

select is(story.wage_at('O''Neil Foods, Inc.'), '1 added', 'before: a wage with no id of its own');
select is(story.wage_at(U&'O\2019NEIL FOODS INC'), '1 changed', 'its employer typed another way is the same job');
select is(story.wage_at(U&'\4EA7\5351'), '1 added', 'another employer is another job');
select is(story.wage_at(U&'\8584\7470'), '1 added', 'in any script');
select * from finish();
rollback;
