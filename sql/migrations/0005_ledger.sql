create table tessera_store.ledger_queue (
  change_id uuid primary key
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
comment on table tessera_store.ledger_queue is
  'Changes that await a position. Their ids sort in the order that they were recorded.';

create table tessera_store.ledger (
  position bigint primary key,
  change_id uuid not null unique,
  hash bytea not null
);
comment on table tessera_store.ledger is
  'Committed changes in feed order: positions from 1 with no gap, each hash covering the one before.';

create trigger append_only before update or delete or truncate on tessera_store.ledger
for each statement execute function tessera_store.refuse();
