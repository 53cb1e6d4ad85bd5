begin;
select plan(13);
select story.wage('Ada', '1500.00', '2026-03-01'), story.wage('Ben', '900.00', '2026-03-01');
select story.wage('Cy', '700.00', '2026-03-01');

-- Rolling back stands in for a restore: psql's variables are all that is left of the shreds.
savepoint backup;
select tessera.redact_fact(story.fact('Ada'), 'court_order');
select tessera_core.shred(tessera_core.enter('erase'), array[story.fact('Ben'), story.person('Ben')],
  'finalize_orphan', compensates => true);
select jsonb_agg(line) -> 0 as header, jsonb_agg(line) - 0 as entries from tessera.export_shreds() line \gset
rollback to backup;

select is(story.amounts('Ada') || ' ' || story.amounts('Ben'), '1500.00 900.00', 'before: both are back');
select is(story.error(format('select tessera.replay_shreds(%L, %L)',
    :'header', replace(:'entries', story.fact('Ada')::text, story.fact('Cy')::text))),
  'shreds_altered', 'an admin cannot aim a list at another fact');
select is(story.error(format('select tessera.replay_shreds(%L, %L)', :'header', '[7]')),
  'shreds_altered', 'nor send what is no entry');

select is(tessera.replay_shreds(:'header', :'entries'), '{"shredded": 3, "already_shredded": 0, "absent": 0}',
  'the list names three facts');
select is(story.amounts('Ada') || ' ' || story.amounts('Cy'), 'redacted 700.00', 'after: a redaction is a redaction');
select is(story.windows('Ben'), '', 'what was compensated is withdrawn from every date');
select is(tessera.person(story.person('Ben')) -> 'active', 'false', 'and its person is inactive');
select is(array(select c.reason from tessera_store.changes c where c.action = 'redact' order by c.id),
  '{court_order,finalize_orphan,finalize_orphan}', 'each keeps its reason, in the original order');

select story.act_as_everyone();
select story.joins('Di', 'Home', '2020-01-01');
select story.remember('person', 'Eve', (tessera.create_person('Eve', 'O', external_id => 'typo') ->> 'id')::uuid);
select gen_random_uuid() as pending, gen_random_uuid() as late, '[{"valid_from": "2026-01-01",
  "person": {"first_name": "Gil", "last_name": "O"}, "source": "document", "value": {"relationship": "self"}}]' as members \gset
select tessera.finalize(:'pending', :'members');
savepoint later_backup;
select tessera.redact_household(story.household('Home'), 'retention_expired');
select story.windows('Di in Home') as membership \gset
select tessera.update_person(story.person('Eve'), '{"external_id": "right"}');
select tessera.redact_person(story.person('Eve'), 'subject_request');
select tessera.cancel_finalization(:'pending'), tessera.cancel_finalization(:'late');
select array_agg(hash) as tombstones from tessera_store.tombstones \gset
select story.act_as('admin');
select jsonb_agg(line) -> 0 as header, jsonb_agg(line) - 0 as entries from tessera.export_shreds() line \gset
rollback to later_backup;

create or replace function tessera_core.clock() returns timestamptz language sql
as $$ select clock_timestamp() + interval '40 days' $$;
select story.act_as('admin');
select is(story.error(format('select tessera.replay_shreds(%L, %L, dry_run => null)', :'header', :'entries')),
  'missing_field dry_run', 'a null is neither a dry run nor a real one');
select tessera.replay_shreds(:'header', :'entries') from generate_series(1, 2);
select story.act_as_everyone();
select is(story.windows('Di in Home'), :'membership', 'weeks later, memberships still end on the day of the erasure');
select is(array_agg(hash), :'tombstones', 'an id that was corrected before the erasure gets no tombstone')
from tessera_store.tombstones;
select is(story.error(format('select tessera.complete_finalization(%L)', :'pending')),
  'finalization_cancelled finalization_id', 'a finalization that was cancelled cannot be completed');
select is(story.error(format('select tessera.finalize(%L, %L)', :'late', :'members')),
  'finalization_cancelled finalization_id', 'nor can it arrive late');
select * from finish();
rollback;
