begin;
select plan(13);
select story.remember('person', 'Ada', (tessera.create_person('Ada', 'Okafor', '1990-04-23', '012345678', 'A-77') ->> 'id')::uuid);
select story.joins('Ada', 'Home', '2026-01-01'), story.joins('Ada', 'Shelter', '2026-01-01'),
  story.wage('Ada', '100.00', '2026-01-01');
select tessera.claim('address', '2026-01-01', '{"address_type": "residential", "line1": "12 Elm St", "city": "Pueblo",
  "state": "CO", "zip": "81003-9944"}', 'document', story.person('Ada'), note => 'Ada called');
select count(story.person('P' || n)) from generate_series(1, 200) n;

select tessera.export_persons('2026-06-01') as first \gset
select is(:'first'::jsonb #>> '{persons,0,income,0,value,amount}', '100.00', 'a person comes with their facts');
select is(:'first'::jsonb #> '{persons,0,household_id}', tessera.person(story.person('Ada'), '2026-06-01') -> 'household_id',
  'and the household that a read gives');
select is(:'first'::jsonb #> '{persons,0,ssn}', null, 'but no whole SSN unless it is asked for');

select story.wage('P200', '1.00', '2026-01-01'), story.person('Late');
select tessera.export_persons(after => :'first'::jsonb ->> 'next') as second \gset
select is(jsonb_path_query_array(:'second', '$.persons[*].first_name') || (:'second'::jsonb #> '{persons,0,income}'),
  '["P200"]', 'a later page shows nothing written since the first');
select is((select count(*) from tessera.audit_events where action = 'export'), 1::bigint, 'the export is audited once');
select is(story.error(format('select tessera.export_persons(after => %L)', replace(:'first'::jsonb ->> 'next', 'standard', 'full'))),
  'invalid_field after', 'and a cursor cannot be altered to get round that');

select is(tessera.export_persons(identity => 'full') #>> '{persons,0,ssn}', '012345678', 'full has the SSN');
select tessera.export_persons('2026-06-01', identity => 'none') #> '{persons,0}' as anonymous \gset
select doesnt_match(:'anonymous'::text, 'Ada|Okafor|1990-04|"5678"|A-77|Elm|81003-', 'none has no identity, street or note');
select is(:'anonymous'::jsonb #> '{addresses,0,value}',
  '{"address_type": "residential", "city": "Pueblo", "state": "CO", "zip": "81003"}', 'but keeps the town');

select story.wage('Ada', '200.00', '2026-01-01'), tessera.close(story.fact('Ada'), '2026-01-01');
select is(jsonb_path_query_array(tessera.export_record(story.person('Ada')),
  '$.facts[*] ? (@.kind == "income").changes[*].value.amount'), '["100.00", "200.00"]',
  'a whole record has what was superseded and closed');
select is((select count(*) from tessera.audit_events where action = 'export' and resource_id::text = story.person('Ada')::text),
  1::bigint, 'and is audited under the person');

select tessera.redact_person(story.person('Ada'), 'subject_request');
select doesnt_match(tessera.export_record(story.person('Ada'))::text, 'Okafor|Elm|"100.00"', 'erasure reaches the record');
select is(tessera.export_persons(known_at => (:'first'::jsonb ->> 'known_at')::timestamptz) #>> '{persons,0,first_name}', 'P1',
  'and takes the person out of every export');
select * from finish();
rollback;
