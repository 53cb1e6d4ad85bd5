-- Every role may call every public function: tessera_core.rights() alone decides who may do what.
do $$
declare
  callers constant text := 'tessera_reader, tessera_worker, tessera_applicant, tessera_service, '
    'tessera_auditor, tessera_admin, tessera_data_steward, tessera_monitor, tessera_http';
  used_by_views regprocedure;
begin
  revoke all on all routines in schema tessera, tessera_core, tessera_store from public;
  execute 'grant usage on schema tessera to ' || callers;
  execute 'grant execute on all routines in schema tessera to ' || callers;
  execute 'grant select on all tables in schema tessera to ' || callers;

  -- A view runs its functions as its reader, who still cannot name them: the schema stays closed.
  for used_by_views in
    select distinct p.oid
    from pg_catalog.pg_depend d
    join pg_catalog.pg_rewrite r on d.classid = 'pg_catalog.pg_rewrite'::regclass and r.oid = d.objid
    join pg_catalog.pg_class v on v.oid = r.ev_class
    join pg_catalog.pg_proc p on d.refclassid = 'pg_catalog.pg_proc'::regclass and p.oid = d.refobjid
    where v.relnamespace in ('tessera'::regnamespace, 'tessera_core'::regnamespace)
      and p.pronamespace = 'tessera_core'::regnamespace
  loop
    execute format('grant execute on function %s to %s', used_by_views, callers);
  end loop;
end;
$$;
