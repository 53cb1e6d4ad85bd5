-- An accepted change supersedes the current tiles that its window meets, and writes back what it
-- leaves uncovered. A claim then lays its own tile, which takes the id of the change.
create or replace function tessera_core.retile(changes tessera_store.changes[]) returns void
language plpgsql
as $$
begin
  with superseded as (
    update tessera_store.fact_versions v
    set superseded_at = c.recorded_at
    from unnest(changes) c
    where c.status <> 'proposed' and v.fact_id = c.fact_id and v.superseded_at = 'infinity'
      and tessera_core.windows_meet(v.valid_from, v.valid_to, c.valid_from, c.valid_to)
    returning v.fact_id, v.stated_by, v.timeline, v.superseded_at, v.valid_from, v.valid_to,
      c.id as cut_by, c.valid_from as cut_from, c.valid_to as cut_to
  )
  insert into tessera_store.fact_versions (id, fact_id, stated_by, timeline, recorded_at, valid_from, valid_to)
  select tessera_core.id_beside(s.cut_by, remnant.side), s.fact_id, s.stated_by, s.timeline, s.superseded_at,
    remnant.valid_from, remnant.valid_to
  from superseded s
  cross join lateral (values (1, s.valid_from, s.cut_from), (2, s.cut_to, s.valid_to))
    remnant (side, valid_from, valid_to)
  where remnant.valid_from < coalesce(remnant.valid_to, 'infinity')
  -- Second, so that every tile in its way has been superseded.
  union all
  select c.id, c.fact_id, c.id, (select f.timeline from tessera_store.facts f where f.id = c.fact_id),
    c.recorded_at, c.valid_from, c.valid_to
  from unnest(changes) c
  where c.status <> 'proposed' and c.action = 'claim';
end;
$$;
