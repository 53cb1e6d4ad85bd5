begin;
select plan(19);
select story.act_as_everyone();

create function pg_temp.kept(household text) returns text language sql
as $$ select story.listed(story.compensate(household) -> 'quarantined') $$;

create function pg_temp.whole(name text, reason text) returns text language sql
as $$ select format('household %1$s: %2$s, household_member %1$s in %1$s: %2$s, income %1$s: %2$s, person %1$s: %2$s',
  name, reason) $$;

select story.finalized(name, name) from unnest('{A,B,C,D,E,F,G,H,I,J,K,L,M}'::text[]) name;

select tessera.update_household(story.household('A'), '{"name": "Renamed"}');
select is(pg_temp.kept('A'), pg_temp.whole('A', 'household_touched'), 'a touched household keeps its whole graph');
select tessera.close(story.fact('B in B'), '2026-06-01');
select is(pg_temp.kept('B'), pg_temp.whole('B', 'household_touched'), 'a touch to a membership touches the household');
select tessera.create_snapshot(story.household('C'), '2026-02-01');
select is(pg_temp.kept('C'), pg_temp.whole('C', 'household_has_snapshot'), 'a snapshot keeps it');
select tessera.hold_person(story.person('D'), 'appeal') ->> 'id' as hold \gset
select is(pg_temp.kept('D'), pg_temp.whole('D', 'member_held'), 'a held member keeps it');
select story.joins('E', 'Held', '2020-01-01', '2021-01-01');
select tessera.hold_household(story.household('Held'), 'audit');
select is(pg_temp.kept('E'), pg_temp.whole('E', 'member_held'), 'even one held through another household');
select is_empty('select from tessera.redaction_keys where shredded_at is not null', 'none of these lost anything');
select tessera.release_hold(:'hold');
select is(pg_temp.kept('D'), '', 'once the hold is released, the same call finishes the work');

select story.wage('Old', '1.00', '2020-01-01'), story.finalized('Old', 'F', 'parent');
select is(pg_temp.kept('F'), 'income Old: not_from_finalize, person Old: not_from_finalize',
  'a person who did not come from finalize stays, with their facts');
select is(story.amounts('Old') || '|' || story.windows('Old in F'), '1.00|', 'their membership goes all the same');

select story.wage('G', '200.00', '2026-03-01');
select is(pg_temp.kept('G'), 'income G: touched, person G: touched', 'a correction touches its person');
select tessera.close(story.fact('H'), '2026-03-01');
select is(pg_temp.kept('H'), 'income H: touched, person H: touched', 'so does a close');
select story.act_as('service'), story.wage('I', '200.00', '2026-03-01'), story.act_as_everyone();
select is(pg_temp.kept('I'), 'income I: touched, person I: touched', 'and a proposal');
select is((select count(*) from tessera_store.pending_proposals), 1::bigint, 'which stays pending');

select story.finalized('J', 'Second');
select is(pg_temp.kept('J'), 'income J: other_household, person J: other_household', 'another household keeps a person');
select is(pg_temp.kept('Second'), 'income J: other_household, person J: other_household',
  'as does one that they belonged to');

select story.pays_for('Stranger', 'K');
select is(pg_temp.kept('K'), 'income K: named_from_outside, person K: named_from_outside',
  'so does an expense of someone outside');

select story.finalized('Kid', 'L', 'child'), story.finalized('Baby', 'L', 'grandchild'), story.finalized('Uncle', 'L', 'sibling');
select story.pays_for('L', 'Kid', 'finalize'), story.pays_for('Kid', 'Baby', 'finalize'), story.pays_for('Uncle', 'L', 'finalize');
select story.joins('L', 'Live', '2026-01-01');
select is(story.listed(jsonb_path_query_array(story.compensate('L'), '$.quarantined[*] ? (@.kind == "person")')),
  'person Baby: named_from_outside, person Kid: named_from_outside, person L: other_household',
  'a fact that stays keeps whoever it names, and so on, but not whoever names them');

select story.finalized('Shared', 'M', 'child'), story.joins('Shared', 'Live', '2026-01-01', relationship => 'child');
select story.compensate('M') -> 'compensated' as compensated \gset
select tessera.hold_person(story.person('Shared'), 'audit');
select is(story.compensate('M') -> 'compensated', :'compensated', 'a later hold does not hide what was compensated');
select is(tessera.person(story.person('Shared')) ->> 'household_id', story.household('Live')::text,
  'the person who stays is left with their live household');
select * from finish();
rollback;
