begin;
select plan(8);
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
select * from finish();
rollback;
