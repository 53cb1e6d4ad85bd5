begin;
select plan(19);

select story.wage('Ada', '100.00', '2020-01-01');
select current_setting('tessera.master_key') as right_key \gset

create temporary view statements (statement) as values
  ($$select story.amounts('Ada')$$), ($$select tessera.person(story.person('Ada'))$$),
  ($$select story.wage('Ada', '200.00', '2026-01-01')$$), ('select tessera.create_household()'),
  ('select * from tessera.income_versions'), ('select payload from tessera.event_outbox'),
  ('select tessera.readiness()');

set local tessera.master_key = '';
select is(story.error(statement), 'master_key_missing', 'with no key: ' || statement) from statements;

select set_config('tessera.master_key', repeat('0', 64), true);
select is(story.error(statement), 'master_key_wrong', 'with a wrong key: ' || statement) from statements;
select is(story.error('select tessera_core.install_master_key()'), 'master_key_wrong', 'a store takes no second key');

select set_config('tessera.master_key', repeat('0', 64) || ',' || :'right_key', true);
select is(story.amounts('Ada'), '100.00', 'the right key is found among several');

select is(story.error(format('select tessera_core.require_strong_key(%L)', key)), 'master_key_weak', 'too weak: ' || key)
from unnest(array['hunter2', repeat('a', 63), 'a long sentence that somebody chose as a pass phrase']) key;
select * from finish();
rollback;
