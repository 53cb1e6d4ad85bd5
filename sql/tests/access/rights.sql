begin;
select plan(36);

select story.joins('Ada', 'Home', '2020-01-01'), story.wage('Ada', '100.00', '2020-01-01');

-- The roles that are not forbidden the statement.
create function pg_temp.allowed(statement text) returns text
language plpgsql
as $$
declare
  role text;
  allowed text[];
begin
  foreach role in array '{admin,applicant,auditor,data_steward,monitor,reader,service,worker,http,unheard_of}'::text[] loop
    perform story.act_as(role, household => 'Home');
    if story.error(statement) not like 'forbidden%' then
      allowed := allowed || role;
    end if;
  end loop;
  return array_to_string(allowed, ' ');
end;
$$;

select is(pg_temp.allowed('select * from tessera.' || call), roles, call)
from (values
  ('applicant auditor data_steward reader service worker', array[
    $$person(story.person('Ada'))$$, $$facts(story.person('Ada'))$$, $$list_facts(story.person('Ada'), 'income')$$,
    $$household(story.household('Home'))$$, $$household_full(story.household('Home'))$$,
    $$members(story.household('Home'))$$, $$household_facts(story.household('Home'))$$]),
  ('auditor data_steward reader service worker', array[
    'list_persons()', 'list_households()', $$persons_batch('{}')$$, $$people('{}')$$,
    $$search_persons(external_id => 'none')$$, $$timeline(story.fact('Ada'))$$, $$timeline_page(story.fact('Ada'))$$,
    'persons', 'households', 'fact_versions', 'income_versions', 'asset_versions', 'expense_versions',
    'address_versions', 'household_member_versions', 'redaction_keys']),
  ('applicant service worker', array[
    $$create_person('Ben', 'Okafor')$$, $$close(story.fact('Ada'), '2150-01-01')$$,
    $$claim('asset', '2026-01-01', story.numbered_value('asset', 1), 'document', story.person('Ada'))$$]),
  ('service worker', array[
    'create_household()', $$update_person(story.person('Ada'), '{}')$$,
    $$update_household(story.household('Home'), '{}')$$]),
  ('admin auditor service worker', array['event_outbox']),
  ('admin', array[$$add_code('source', 'portal')$$, $$retire_code('source', 'portal')$$, $$set_time_zone('UTC')$$]),
  ('admin applicant auditor data_steward reader service worker', array['vocabularies', 'list_vocabularies()'])
) rights (roles, calls), unnest(calls) call;

select story.act_as('worker', sub => '');
select is(story.error('select tessera.create_household()'), 'forbidden write', 'a caller with no name has no rights');
select * from finish();
rollback;
