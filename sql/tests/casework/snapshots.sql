begin;
select plan(10);
select story.joins('Ada', 'Home', '2026-01-01');
select story.wage('Ada', '100.00', '2026-01-01') ->> 'recorded_at' as hired \gset
select tessera.create_snapshot(story.household('Home'), '2026-03-01', idempotency_key => 'k') as taken \gset
select :'taken'::jsonb ->> 'id' as id \gset
select is(:'taken'::jsonb -> 'household', tessera.household_full(story.household('Home'), '2026-03-01') - 'as_of',
  'a snapshot holds the household as it was read');

select story.wage('Ada', '200.00', '2026-02-01');
select story.wage('Ada', '300.00', '2026-06-01');
select story.joins('Ben', 'Home', '2026-02-01', relationship => 'child');
select story.wage('Cy', '1.00', '2026-01-01');
set local timezone = 'Asia/Tokyo';
set local datestyle = 'German';
select is(tessera.snapshot(:'id'), :'taken', 'later changes and other session settings leave it as it was');
select is(tessera.create_snapshot(story.household('Home'), '2026-03-01', idempotency_key => 'k'), :'taken',
  'a retry takes no second one');
select is(jsonb_array_length(tessera.list_snapshots(story.household('Home')) -> 'items'), 1, 'as the list shows');
select results_eq(format($$select c ->> 'kind', c -> 'affects_snapshot' = 'true'
    from jsonb_array_elements(tessera.snapshot_changes(%L) -> 'items') c$$, :'id'),
  $$values ('income', true), ('income', false), ('person', true), ('household_member', true)$$,
  'what has changed since is listed, and marked where it reaches the date');
select is(tessera.create_snapshot(story.household('Home'), '2026-03-01', :'hired')
  #>> '{household,members,0,income,0,value,amount}', '100.00', 'an earlier moment can be pinned');
select isnt(tessera.create_snapshot(story.household('Home'), '2026-03-01') -> 'digest', :'taken'::jsonb -> 'digest',
  'other content has another digest');
select is((select count(*) from tessera_store.access_log where action = 'snapshot'), 3::bigint, 'each one is audited');
select is(story.error('delete from tessera_store.snapshots'), 'append_only snapshots', 'none is ever deleted');

set local session_replication_role = replica;
update tessera_store.changes set source = 'home_visit' where recorded_at = :'hired';
select is(story.error(format('select tessera.snapshot(%L)', :'id')), 'snapshot_altered snapshot_id',
  'a row altered behind the store''s back fails the digest');
select * from finish();
rollback;
