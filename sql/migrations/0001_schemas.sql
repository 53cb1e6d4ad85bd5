create schema tessera;
comment on schema tessera is 'The public interface: functions and views. \df+ tessera.* is the manual.';

create schema tessera_core;
comment on schema tessera_core is 'Private functions and types. They change without notice.';

create schema tessera_store;
comment on schema tessera_store is 'Tables. No caller has a right on them.';

create table tessera_store.settings (
  only_row boolean primary key default true check (only_row),
  store_id uuid not null default gen_random_uuid(),
  time_zone text not null default 'UTC',
  key_fingerprints text[] not null default '{}',
  retired_fingerprints text[] not null default '{}',
  hash_key bytea,
  hash_key_generation integer,
  live_codes jsonb not null default '{}'
) with (toast_tuple_target = 8160);  -- Every call reads this row, so it stays uncompressed.
comment on table tessera_store.settings is 'One row: all that a call needs to know about the store.';
comment on column tessera_store.settings.key_fingerprints is
  'One for each generation of master key. The last is current; a retired one is null.';
comment on column tessera_store.settings.retired_fingerprints is
  'Kept so that an old key, left in some setting, is never taken for a new one.';
comment on column tessera_store.settings.hash_key is
  'The key of every keyed hash, wrapped by the master key.';
comment on column tessera_store.settings.live_codes is
  'The codes that a write may use, by vocabulary. A trigger on codes keeps it.';

insert into tessera_store.settings default values;

-- A sequence, because it is the one thing that every session sees change before a commit.
create sequence tessera_store.clock_floor as bigint minvalue 0 start 0;
comment on sequence tessera_store.clock_floor is
  'The latest moment that the store has given out, in microseconds since 1970.';
select setval('tessera_store.clock_floor', 0);

create table tessera_store.error_codes (
  code text primary key,
  sqlstate text unique check (sqlstate ~ '^[0-9A-Z]{5}$'),
  status integer not null,
  message text not null,
  hint text not null
);
comment on table tessera_store.error_codes is
  'The error registry, filled again with the functions. %s in a message stands for the field.';
