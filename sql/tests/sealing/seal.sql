begin;
select plan(12);

select story.remember('person', 'Ada', (tessera.create_person('Adaeze', 'Quillfeather', '1988-04-23', '900-12-3456',
  'CASE-Quillfeather', idempotency_key => 'Quillfeather 1') ->> 'id')::uuid);
select tessera.create_household('Quillfeather family', 'HOME-Quillfeather');
select story.states('address', 1, '2026-01-01');
select tessera.claim('income', '2026-01-01',
  '{"income_type": "wages", "amount": "7654321.09", "frequency": "once", "employer": "Quillfeather Ltd"}', 'document',
  story.person('Ada'), note => 'Quillfeather said so', evidence_ref => 'Quillfeather.pdf', idempotency_key => 'two');

create function pg_temp.tables_holding(secret text) returns setof name
language plpgsql
as $$
declare
  stored regclass;
  holds boolean;
begin
  for stored in select oid from pg_class where relnamespace = 'tessera_store'::regnamespace and relkind = 'r' loop
    execute format($q$select bool_or(strpos(t::text, $1) > 0 or strpos(t::text, encode($1::bytea, 'hex')) > 0)
      from %s t$q$, stored) into holds using secret;
    if holds then
      return next stored::text;
    end if;
  end loop;
end;
$$;

select isnt_empty($$select pg_temp.tables_holding('accepted_verified')$$, 'the search finds what is in the clear');
select is_empty(format('select pg_temp.tables_holding(%L)', secret), 'no table holds ' || what)
from (values
  ('Quillfeather', 'a surname, an external id, free text or an idempotency key'), ('Adaeze', 'a first name'),
  ('900123456', 'an SSN'), ('1988-04-23', 'a birth date'), ('7654321.09', 'an amount'), ('Quince', 'a street'),
  (current_setting('tessera.master_key'), 'the master key')
) secrets (secret, what);

-- Texts of every length within a block, so that some value sits at its edge.
create temporary table sealed as
select width, (tessera.claim('asset', '2026-01-01', jsonb_build_object('asset_type', 'cash', 'amount', amount,
  'amount_owed', amount, 'description', repeat('d', width)), 'document', story.person('Ada')) ->> 'version_id')::uuid as id
from generate_series(1, 32) width, unnest('{0,1500,999999999999.99}'::text[]) amount;
select is_empty($$
  select width from sealed join tessera_store.changes c using (id)
  group by width having count(distinct length(c.sealed)) > 1$$, 'the length of a sealed value says nothing of its amounts');

select is((select count(distinct tessera_core.decrypt(wrapped, current_setting('tessera.master_key'))) - count(*)
  from tessera_store.redaction_keys), 0::bigint, 'each fact has a key of its own');
select is((select array_agg(distinct get_byte(sealed, 3)) from tessera_store.changes), '{9}',
  'the cipher is AES-256, which OpenPGP numbers 9');

update tessera_store.redaction_keys set wrapped = null, generation = null, shredded_at = now()
where fact_id = story.fact('address');
select results_eq($$select value, redacted from tessera.timeline(story.fact('address'))$$,
  'values (null::jsonb, true)', 'without its key a value reads as redacted, not as absent');
select * from finish();
rollback;
