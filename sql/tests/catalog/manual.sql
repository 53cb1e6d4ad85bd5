begin;
select plan(6);

select is_empty($$select oid::regprocedure from pg_proc
  where pronamespace = 'tessera'::regnamespace and obj_description(oid, 'pg_proc') is null$$,
  'every public function has a comment');
select is_empty($$select oid::regclass from pg_class
  where relnamespace in ('tessera'::regnamespace, 'tessera_store'::regnamespace) and relkind in ('r', 'v')
    and obj_description(oid, 'pg_class') is null$$,
  'and so has every view and table');
select is_empty($$select proname from pg_proc where pronamespace = 'tessera'::regnamespace
  group by proname having count(*) > 1$$, 'no public name is overloaded');

select is_empty($$select oid::regprocedure from pg_proc
  where pronamespace in ('tessera'::regnamespace, 'tessera_core'::regnamespace, 'tessera_store'::regnamespace)
    and proname <> 'fail' and prosrc ~* '(^|\n|then) *raise (?!sqlstate ''TS999'')'$$,
  'errors are raised through fail alone');
select is_empty($$select oid::regprocedure from pg_proc where prosrc ~* 'when +sqlstate +''TS000'''$$,
  'and no handler names TS000, which would catch the whole class');
select is_empty($$select code from tessera.error_codes where hint = '' or status not between 400 and 599$$,
  'each has a hint and an HTTP status');
select * from finish();
rollback;
