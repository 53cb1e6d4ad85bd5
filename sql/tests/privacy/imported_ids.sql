begin;
select plan(3);
select story.import('person', story.person_row('Ada'), story.person_row('Ben'));
select story.meet('Ada'), story.meet('Ben');
select tessera.update_person(story.person('Ada'), '{"external_id": "Ada-corrected"}');
select tessera.update_person(story.person('Ben'), '{"external_id": "Ben-corrected"}');
select tessera.create_person('Benedict', 'Okafor', external_id => 'Ben');

select tessera.redact_person(story.person(name), 'subject_request') from unnest('{Ada,Ben}'::text[]) name;

select is_empty('select from tessera_store.imported_rows where subject_hash is not null',
  'no hash stays beside an erased person''s imported row');
select is(story.import('person', story.person_row('Ada')), '1 row_erased',
  'the old file does not bring them back, though their id was corrected since');
select is(story.import('income', story.wage_row('Ben', 'W-1', '1.00', '2026-01-01')), '1 added',
  'an id that became someone else''s goes on working');
select * from finish();
rollback;
