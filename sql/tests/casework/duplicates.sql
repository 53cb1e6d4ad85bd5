begin;
select plan(4);
create function pg_temp.create_again() returns jsonb language sql as $$
  select tessera.create_person('Ada', 'Okafor', '1988-04-23', '900123456', idempotency_key => 'once')
$$;
select tessera.create_person('Ada', 'Okafor', '1988-04-23') ->> 'id' as namesake,
  tessera.create_person('Bo', 'Reyes', ssn => '900123456') ->> 'id' as same_ssn,
  tessera.create_person('Cy', 'Tran') ->> 'id' as other \gset
select pg_temp.create_again() as first \gset
select is(jsonb_path_query_array(:'first', '$.likely_duplicates[*].matched_on'), '[["name"], ["ssn"]]',
  'before: two persons are like her');

select tessera.update_person(:'namesake', '{"first_name": "Adaeze"}');
select tessera.update_person(:'other', '{"ssn": "900123456"}');

select is(pg_temp.create_again(), :'first', 'after: a retry lists the same two, as they were');
select is((select count(*) from tessera_store.access_log where action = 'search'), 1::bigint, 'and searches no more');
select tessera.redact_person(:'same_ssn', 'subject_request');
select is(jsonb_path_query_array(pg_temp.create_again(), '$.likely_duplicates[*].id'), jsonb_build_array(:'namesake'),
  'but for one who has been erased');
select * from finish();
rollback;
