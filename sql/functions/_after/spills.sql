-- Past work_mem, PostgreSQL writes a sort or a set of rows to a temporary file, unsealed values and all.
-- So each public function brings its own, which holds the largest batch whatever the server's is.
do $$
declare
  unseals regprocedure;
begin
  for unseals in
    select p.oid
    from pg_catalog.pg_proc p
    where p.pronamespace = 'tessera'::regnamespace and p.prosecdef and pg_get_userbyid(p.proowner) = current_user
  loop
    execute format('alter function %s set work_mem = %L', unseals, '64MB');
  end loop;
end;
$$;
