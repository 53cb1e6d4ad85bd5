begin;
select plan(13);

create or replace function tessera_core.clock() returns timestamptz
language sql
as $$
  select current_setting('story.clock')::timestamptz
$$;
set local story.clock = '2126-03-01 03:00Z';
set local timezone = 'Asia/Tokyo';

select is(tessera.whoami() ->> 'today', '2126-03-01', 'today starts in UTC');
select tessera.set_time_zone('America/Chicago');
select is(tessera.whoami() ->> 'today', '2126-02-28', 'and then follows the store''s zone, never the session''s');
select is(story.error($$select tessera.set_time_zone('Central')$$), 'invalid_field time_zone', 'which must be a real one');

select story.wage('Ada', '100.00', '2126-01-01', '2126-03-01') ->> 'recorded_at' as first \gset
select is((select value ->> 'amount' from tessera.facts(story.person('Ada'))), '100.00', 'a read defaults to that day');

select is(:'first'::text, '2126-03-01T03:00:00.000001Z', 'on a clock that stands still, each change is a microsecond later');
select is(story.amounts('Ada', '2126-02-28 21:00:00.000001-06'), '100.00', 'its recorded_at shows a write, in any offset');
select is(story.amounts('Ada', '2126-03-01 12:00:00+09'), '', 'and a microsecond less does not');

set local story.clock = '2126-03-01 05:00Z';
select tessera.timeline_page(story.fact('Ada'), known_at => '2199-01-01Z') as answered \gset
select is(:'answered'::jsonb ->> 'known_at', '2126-03-01T05:00:00.000000Z', 'a known_at in the future is clamped to now');

set local story.clock = '2126-03-01 04:00Z';
select is(story.wage('Ada', '200.00', '2126-02-01') ->> 'recorded_at', '2126-03-01T05:00:00.000001Z',
  'when the clock steps back, a write still comes after all that was answered');
select is(tessera.timeline_page(story.fact('Ada'), known_at => '2126-03-01 05:00Z'), :'answered'::jsonb,
  'so that answer repeats');
select is(story.amounts('Ada'), '100.00 200.00', 'and a plain read has the write at once');

set local datestyle = 'German, DMY';
select is(tessera.timeline_page(story.fact('Ada'), known_at => '2126-03-01 05:00Z'), :'answered'::jsonb,
  'no reply depends on DateStyle');
select is(story.error($$select story.amounts('Ada', '-infinity')$$), 'date_out_of_range known_at', 'known_at has a range');
select * from finish();
rollback;
