begin;
select plan(15);
select story.wage('Ada', '100.00', '2026-01-01');
select story.wage('Bea', '100.00', '2026-01-01');
select tessera.sequence_ledger();
select gen_random_uuid() as first, gen_random_uuid() as second \gset

select ok(tessera.relay_start('pay', '{income.*}') @> '{"position": 0, "lag": 4, "running": false}',
  'a new subscription starts at the start');
select is(tessera.relay_start('pay') -> 'event_types', '["income.*"]', 'and keeps its types');
select is(story.error($$ select tessera.relay_start('pay', '{asset.*}') $$), 'subscription_differs event_types',
  'which a relay cannot change in passing');
select is(story.error($$ select tessera.relay_start('two words') $$), 'invalid_field name', 'a name is a label');

select is(jsonb_path_query_array(tessera.relay_take('pay', :'first'), '$.items[*].position'), '[2, 4]',
  'a relay takes the events that are wanted');
select is(tessera.relay_take('pay', :'second'), null, 'and a second one stands by');
select tessera.relay_advance('pay', 0, 2, 'the broker refused the event');
select ok(tessera.list_subscriptions() @> '{"items": [{"position": 2, "lag": 2, "running": true,
  "failure": "the broker refused the event"}]}', 'a failure shows, with how far the relay came');

update tessera_store.subscriptions set leased_until = now();
select is(jsonb_path_query_array(tessera.relay_take('pay', :'second'), '$.items[*].position'), '[4]',
  'when a lease runs out, the other goes on from there');
select is(tessera.relay_advance('pay', 0, 1), '{"advanced": false}', 'and a late report moves nothing');
select tessera.relay_advance('pay', 2, 4);
select ok(tessera.list_subscriptions() @> '{"items": [{"lag": 0, "lag_seconds": 0, "failure": null, "failing_since": null}]}',
  'delivery clears the failure');

select ok(tessera.set_subscription('pay', after => 1) @> '{"position": 1, "event_types": ["income.*"]}',
  'an administrator can rewind it');
select is(story.error($$ select tessera.set_subscription('pay', after => 5) $$), 'feed_rewound after',
  'but not send it past the end');
select is(tessera.relay_start('other') -> 'position', '0', 'each subscription has its own cursor');
select tessera.remove_subscription('pay');
select is(story.error(format('select tessera.relay_take(%L, %L)', 'pay', :'second')), 'not_found name',
  'a removed subscription stops its relay');
select is(array(select action from tessera.audit_events where resource = 'subscription' order by id),
  '{relay, relay, set, relay, remove}', 'and an auditor sees all of it');
select * from finish();
rollback;
