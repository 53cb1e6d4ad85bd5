begin;
select plan(27);
select story.act_as('worker,service,data_steward', 'sam');
select story.remember('person', 'Ada', (tessera.create_person('Ada', 'Okafor', external_id => 'P-1') ->> 'id')::uuid);
select story.wage('Ada', '1500.00', '2026-01-01');
select story.wage('Ada', '1700.00', '2026-03-01') ->> 'recorded_at' as corrected_at \gset
select story.wage('Ben', '900.00', '2026-01-01'), story.wage('Cy', '50.00', '2026-01-01');
select story.joins('Ada', 'Home', '2020-01-01'), story.joins('Ben', 'Home', '2020-01-01', relationship => 'spouse');
select story.joins('Ben', 'Flat', '2021-01-01');
select story.act_as('service');
select story.wage('Ada', '1900.00', '2026-05-01');
select story.act_as('worker,data_steward', 'sam');

select is(story.error($$ select tessera.redact_fact(story.fact('Cy'), 'because') $$), 'unknown_code reason',
  'a reason is a code');
select is(story.error($$ select tessera.redact_fact(story.fact('Cy'), null) $$), 'missing_field reason',
  'and is required');
select is(story.error($$ select tessera.redact_fact(story.person('Cy'), 'court_order') $$), 'not_found fact_id',
  'the id of a person is not that of a fact');
select is(story.error($$ select tessera.redact_person(story.household('Home'), 'court_order') $$),
  'not_found person_id', 'nor is that of a household a person''s');

select is(story.error($$ select tessera.redact_fact(story.fact('Cy'), 'court_order', dry_run => null) $$),
  'missing_field dry_run', 'a null dry_run is not taken for false');

select tessera.redact_fact(story.fact('Cy'), 'entered_in_error');
select is(story.windows('Cy') || ' ' || story.amounts('Cy'), '[2026-01-01,) redacted',
  'a redacted fact keeps its window and loses its value');
select is(tessera.person(story.person('Cy')) ->> 'first_name', 'Cy', 'its person stays');
select is(story.error($$ select story.wage('Cy', '1.00', '2026-02-01') $$), 'fact_redacted fact_id',
  'it refuses claims');
select tessera.close(story.fact('Cy'), '2026-06-01');
select is(story.windows('Cy'), '[2026-01-01,2026-06-01)', 'and can still be closed');

select is(jsonb_path_query_array(
    tessera.redact_person(story.person('Ada'), 'subject_request', dry_run => true), '$.entities.kind'),
  '["person", "household_member", "income"]', 'a dry run lists the identity, the membership and the wage');
select is(story.amounts('Ada'), '1500.00 1700.00', 'and destroys nothing');

select tessera.redact_person(story.person('Ada'), 'subject_request') as first_reply \gset
select is(story.amounts('Ada', :'corrected_at'), 'redacted redacted', 'the values are gone at an earlier known_at too');
select ok(tessera.person(story.person('Ada')) @> '{"active": false, "redacted": true, "first_name": null}',
  'the person reads as erased');
select is(tessera.search_persons(external_id => 'P-1') -> 'items', '[]', 'search finds nobody');
select is((select count(*) from tessera_store.search_hashes where fact_id = story.person('Ada')), 0::bigint,
  'no hash of the identity is left');
select is((select count(*) from tessera_store.tombstones), 1::bigint, 'the external id leaves a tombstone');
select is_empty('select from tessera_store.pending_proposals', 'the proposal is void');
select is(story.error($$ select story.wage('Ada', '1.00', '2026-02-01') $$), 'subject_erased person_id',
  'an erased person takes no writes');
select is(tessera.redact_person(story.person('Ada'), 'subject_request'), :'first_reply', 'a repeat has the same reply');
select results_eq($$
  select routing_key, payload #>> '{payload,author,sub}', payload #>> '{payload,reason}' from tessera.event_outbox
  where person_id = story.person('Ada') and routing_key like '%redacted' $$, $$ values
  ('income.redacted', 'sam', 'subject_request'), ('household.member_redacted', 'sam', 'subject_request'),
  ('person.redacted', 'sam', 'subject_request') $$, 'each shred has one event, which names the steward');

select tessera.redact_household(story.household('Home'), 'retention_expired');
select ok(tessera.household(story.household('Home')) @> '{"active": false, "redacted": true, "name": null}',
  'the household reads as erased');
select is(story.amounts('Ben'), '900.00', 'its persons keep their facts');
select is(tessera.person(story.person('Ben')) -> 'household_ids', jsonb_build_array(story.household('Flat')),
  'from today they belong to it no more');
select is(tessera.person(story.person('Ben'), '2020-06-01') ->> 'household_id', story.household('Home')::text,
  'though they once did');
select is(story.error($$ select story.joins('Cy', 'Home', '2026-01-01') $$), 'subject_erased household_id',
  'an erased household takes no writes');

select story.act_as('service,data_steward');
select tessera.close(story.fact('Cy'), '2026-03-01',
  author => jsonb_build_object('author_type', 'applicant', 'household_id', story.household('Flat')));
select tessera.redact_fact(story.fact('Cy'), 'entered_in_error');
select isnt_empty('select from tessera_store.pending_proposals', 'a repeat leaves a close that was proposed since');
select tessera.redact_person(story.person('Cy'), 'subject_request');
select is_empty('select from tessera_store.pending_proposals', 'erasing its person voids it');
select * from finish();
rollback;
