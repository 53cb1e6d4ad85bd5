create or replace function tessera_core.problem(code text, field text default null, item integer default null)
returns jsonb
language plpgsql stable
as $$
declare
  listed tessera_store.error_codes;
begin
  select * into strict listed from tessera_store.error_codes e where e.code = problem.code;
  return jsonb_strip_nulls(jsonb_build_object(
    'code', listed.code, 'status', listed.status, 'field', problem.field, 'index', problem.item,
    'message', format(listed.message, problem.field), 'hint', listed.hint));
end;
$$;

-- The one way to raise. No argument may hold a submitted value.
create or replace function tessera_core.fail(
  code text, field text default null, hint text default null, item integer default null,
  more jsonb default '{}'
) returns void
language plpgsql
as $$
declare
  problem constant jsonb := tessera_core.problem(fail.code, fail.field, fail.item);
begin
  raise using
    errcode = (select e.sqlstate from tessera_store.error_codes e where e.code = fail.code),
    message = problem ->> 'message',
    hint = coalesce(fail.hint, problem ->> 'hint'),
    detail = (problem - 'message' - 'hint') || fail.more;
end;
$$;
