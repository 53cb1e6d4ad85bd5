begin;
select plan(20);

select story.person(n::text), story.household(n::text) from generate_series(1, 4) n;
select story.household('Home');
select story.wage('Ada', '100.00', make_date(2026, n, 1)) from generate_series(1, 5) n;
select tessera.claim('asset', '2020-01-01', story.numbered_value('asset', n), 'document', story.person('Ada'))
from generate_series(1, 5) n;

create function pg_temp.pages(call text, size integer, after text default null) returns setof jsonb
language plpgsql
as $$
declare
  page jsonb;
begin
  loop
    execute format('select tessera.%s page_size => %s, after => %L)', call, size, after) into page;
    return next page -> 'items';
    after := page ->> 'next';
    exit when after is null;
  end loop;
end;
$$;

create temporary view lists (call) as values
  ('list_persons('), ('list_households('), ($$list_facts(story.person('Ada'), 'asset',$$),
  ($$timeline_page(story.fact('Ada'),$$);

select is(array(select jsonb_array_length(page) from pg_temp.pages(call, size) page), sizes::integer[],
  format('%s by %s has no empty last page', call, size))
from lists, (values (2, '{2,2,1}'), (5, '{5}')) splits (size, sizes);
select is((select jsonb_agg(item) from pg_temp.pages(call, 2) page, jsonb_array_elements(page) item),
  pg_temp.pages(call, 1000), call || ' in pages is the whole list')
from lists;
select is(story.error(format('select pg_temp.pages(%L, %s)', call, size)), 'invalid_field limit',
  format('%s refuses %s', call, size))
from lists, unnest('{0,1001}'::integer[]) size;
select * from finish();
rollback;
