-- A function that asks for generic plans only follows keys. Its plans are made once for each
-- session, perhaps while the tables are empty, so every other way to read them is ruled out.
do $$
declare
  follows_keys regprocedure;
begin
  for follows_keys in
    select p.oid
    from pg_catalog.pg_proc p
    where p.pronamespace in ('tessera'::regnamespace, 'tessera_core'::regnamespace)
      and pg_get_userbyid(p.proowner) = current_user
      and 'plan_cache_mode=force_generic_plan' = any (p.proconfig)
  loop
    execute format(
      'alter function %s set enable_seqscan = off set enable_bitmapscan = off '
      'set enable_hashjoin = off set enable_mergejoin = off set enable_memoize = off set jit = off', follows_keys);
  end loop;
end;
$$;

-- Estimates grow with the store, and compiling a plan takes far longer than any of these calls.
do $$
declare
  entry regprocedure;
begin
  for entry in
    select p.oid from pg_catalog.pg_proc p where p.pronamespace = 'tessera'::regnamespace and p.prosecdef
  loop
    execute format('alter function %s set jit = off', entry);
  end loop;
end;
$$;
