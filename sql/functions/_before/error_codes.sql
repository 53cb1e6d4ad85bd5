-- Each topic's errors.sql lists its codes again.
delete from tessera_store.error_codes;
