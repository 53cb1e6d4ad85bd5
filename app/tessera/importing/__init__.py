"""`tessera import`: files become rows here, and the store decides what each row means."""
