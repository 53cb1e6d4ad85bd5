begin;
select plan(17);

-- What a history says, oldest first.
create function story.told(fact_id uuid default null, person_id uuid default null, household_id uuid default null)
returns text[]
language sql
as $$
  select array(select h.summary from tessera.history(told.fact_id, told.person_id, told.household_id) h)
$$;

select story.act_as('worker', 'ann');
select story.wage('Ada', '100.00', '2026-01-01');
select tessera.claim('income', '2026-03-01', '{"income_type": "wages", "amount": "200", "frequency": "monthly"}',
  'document', fact_id => story.fact('Ada'), reason => 'late_report', note => 'A pay stub') as raise \gset
select tessera.close(story.fact('Ada'), '2026-06-01', '2026-07-01');
select story.wage('Ada', '50.00', '2026-06-01', '2026-07-01');
select tessera.close(story.fact('Ada'), '2026-09-01');

select is(story.told(story.fact('Ada')),
  array['added income', 'changed income', 'ended income for a time', 'added income', 'ended income'],
  'each change to a fact has its sentence');
select results_eq(
  $$ select author ->> 'sub', reason, note, valid_from, before #>> '{0,value,amount}', after ->> 'amount', position
     from tessera.history(story.fact('Ada')) where summary = 'changed income' $$,
  $$ values ('ann', 'late_report', 'A pay stub', date '2026-03-01', '100.00', '200.00', null::bigint) $$,
  'a correction shows who, why, before and after, even before it has a position');
select is((select count(*) from tessera.history(story.fact('Ada'), known_at => (:'raise'::jsonb ->> 'recorded_at')::timestamptz)),
  2::bigint, 'a known_at ends the history there');

create function pg_temp.paged(direction text) returns uuid[]
language plpgsql
as $$
declare
  page jsonb := '{}';
  ids uuid[] := '{}';
begin
  loop
    page := tessera.history_page(person_id => story.person('Ada'), direction => direction, page_size => 2,
      after => (page ->> 'next')::uuid);
    ids := ids || array(select (i ->> 'id')::uuid from jsonb_array_elements(page -> 'items') i);
    exit when page ->> 'next' is null;
  end loop;
  return ids;
end;
$$;
select story.joins('Ada', 'Home', '2026-01-01');
select is(pg_temp.paged('asc'), array(select id from tessera.history(person_id => story.person('Ada')) order by id),
  'pages cover the history, oldest first');
select is(pg_temp.paged('desc'), array(select id from tessera.history(person_id => story.person('Ada')) order by id desc),
  'or newest first');

select tessera.update_person(story.person('Ada'), '{"ssn": "123-45-6789"}');
select tessera.update_person(story.person('Ada'), '{"ssn": "987-65-4321"}');
select results_eq(
  $$ select before #>> '{0,value,ssn_last4}', after ->> 'ssn_last4', valid_from, before #>> '{0,valid_from}'
     from tessera.history(person_id => story.person('Ada')) order by id desc limit 1 $$,
  $$ values ('6789', '4321', null::date, null::text) $$, 'an SSN shows its last four digits, and details have no dates');
select doesnt_match(tessera.history_page(person_id => story.person('Ada'))::text, '123456789|987654321',
  'never the whole of one');

select story.act_as('service');
select story.wage('Ada', '900.00', '2026-02-01');
select story.act_as('auditor');
select results_eq(
  $$ select summary, status, before from tessera.history(story.fact('Ada')) order by id desc limit 1 $$,
  $$ values ('proposed to change income', 'proposed', '[]'::jsonb) $$, 'a proposal says that it is one');

-- Bea belongs to the Flat for the first half of 2020, and then flees.
select story.act_as('worker', 'ann');
select story.joins('Bea', 'Flat', '2020-01-01');
select story.wage('Bea', '10.00', '2020-01-01');
select tessera.close(story.fact('Bea in Flat'), '2020-07-01');
select story.told(household_id => story.household('Flat')) as before_she_left \gset
select is(:'before_she_left'::text[],
  array['created a person', 'created a household', 'added a household member', 'added income',
    'removed a household member'], 'a household has its memberships and its members'' facts');

select story.joins('Bea', 'Shelter', '2020-06-15');
select story.wage('Bea', '77.00', '2020-07-01');
select tessera.update_person(story.person('Bea'), '{"last_name": "Newname"}');
select tessera.claim('address', '2020-07-01',
  '{"address_type": "residential", "line1": "1 Safe St", "city": "Macon", "state": "GA", "zip": "31201"}',
  'document', person_id => story.person('Bea')) ->> 'fact_id' as address \gset
select tessera.close(:'address', '2019-01-01');
select is(story.told(household_id => story.household('Flat')), :'before_she_left'::text[],
  'nothing of her later life reaches the household that she left, nor does her other household');

select story.wage('Bea', '20.00', '2020-06-01');
select is(
  (select jsonb_path_query_array(before, '$[*].value.amount')
   from tessera.history(household_id => story.household('Flat')) order by id desc limit 1),
  '["10.00"]', 'a change that reaches back is shown, without the later windows that it superseded');

select is(story.error($$ select tessera.history_page(story.fact('Ada'), after => gen_random_uuid()) $$),
  'invalid_field after', 'a cursor must be one');
select is(story.error($$ select tessera.history_page(story.fact('Ada'), direction => 'up') $$),
  'invalid_field direction', 'and so must a direction');
select is(story.error($$ select tessera.history_page() $$), 'invalid_field fact_id', 'a history has one subject');
select is(story.error($$ select tessera.history_page(gen_random_uuid()) $$), 'not_found fact_id', 'which must exist');
select is(story.error($$ select tessera.history_page(household_id => story.person('Ada')) $$),
  'not_found household_id', 'as what it is taken for');
select story.act_as('applicant', 'ada', 'Home');
select is(story.error($$ select tessera.history(household_id => story.household('Home')) $$),
  'forbidden read history', 'an applicant sees no history');
select * from finish();
rollback;
