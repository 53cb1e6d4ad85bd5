begin;
select plan(17);
select story.act_as('worker', 'ann');
select story.wage('Ada', '100.00', '2026-01-01', '2026-05-01') ->> 'version_id' as first \gset
select story.wage('Ada', '150.00', '2026-07-01');
select story.act_as('worker', 'bo');
select story.wage('Ada', '900.00', '2026-03-01', '2026-09-01') as slip \gset
select :'slip'::jsonb ->> 'version_id' as mistake \gset
select tessera.close(story.fact('Ada'), '2026-08-01', '2026-10-01') ->> 'version_id' as gap \gset
select story.wage('Ada', '170.00', '2026-12-01');

select is(story.error(format('select tessera.undo(%L)', :'mistake')), 'later_change change_id',
  'a change that a later one overlaps cannot be undone');
select is(story.error(format('select tessera.undo(%L, dry_run => true)', :'mistake')), 'later_change change_id',
  'which a dry run says too');
select ok(tessera.undo(:'gap', dry_run => true) @> '{"months": [{"from": "2026-08", "to": "2026-09"}],
  "after": [{"valid_from": "2026-08-01", "value": {"amount": "900.00"}}]}', 'a dry run shows what would come back');
select tessera.undo(:'gap');
select is(story.amounts('Ada'), '100.00 900.00 900.00 150.00 150.00 170.00', 'undoing a close fills its gap again');
select is(tessera.undo(:'mistake', idempotency_key => 'k'), tessera.undo(:'mistake', idempotency_key => 'k'),
  'the earlier one can then be undone, and a retry gets the same reply');
select is(story.windows('Ada'), '[2026-01-01,2026-03-01) [2026-03-01,2026-05-01) [2026-07-01,2026-09-01) '
  '[2026-09-01,2026-10-01) [2026-10-01,2026-12-01) [2026-12-01,)', 'the gap that it had covered is back');
select is(story.amounts('Ada'), '100.00 100.00 150.00 150.00 150.00 170.00', 'and so are the amounts');
select is((select provenance #>> '{author,sub}' from tessera.timeline(story.fact('Ada')) where valid_from = '2026-03-01'),
  'ann', 'each under its first author');
select is(story.amounts('Ada', (:'slip'::jsonb ->> 'recorded_at')::timestamptz), '100.00 900.00 150.00',
  'what was known at the time stands');
select results_eq(format('select author_sub, reason from tessera_store.changes where refers_to = %L', :'mistake'),
  $$values ('bo', 'entered_in_error')$$, 'the undo is a change of its own');
select is(story.error(format('select tessera.undo(%L)', :'mistake')), 'already_undone change_id', 'and happens once');

select is(story.error(format('select tessera.undo(%L)', c.id)), 'not_undoable change_id', 'an undo is not undone')
from tessera_store.changes c where c.refers_to = :'mistake';
select is(story.error(format('select tessera.undo(%L)', c.id)), 'not_undoable change_id', 'nor is a person')
from tessera_store.changes c where c.fact_id = story.person('Ada');
select story.act_as('service');
select story.wage('Ada', '1.00', '2026-01-01') ->> 'version_id' as lead \gset
select story.act_as('worker');
select is(story.error(format('select tessera.undo(%L)', :'lead')), 'not_undoable change_id', 'nor a proposal');
select is(story.error(format('select tessera.undo(%L)', :'first')), 'no error', 'a proposal is no obstacle');

select story.joins('Ada', 'Home', '2026-01-01');
select tessera.close(story.fact('Ada in Home'), '2026-03-01') ->> 'version_id' as departure \gset
select story.joins('Ada', 'Home', '2026-06-01');
select is(story.error(format('select tessera.undo(%L)', :'departure')), 'membership_overlap person_id',
  'an undo never puts a person in a household twice');
select set_config('tessera.caller', '', true);
select is(story.verdict(), 'ok', 'the versions that were put back verify');
select * from finish();
rollback;
