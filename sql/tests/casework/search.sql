begin;
select plan(27);
select is(tessera_core.fold(written), tessera_core.fold(typed), written || ' is found as ' || typed)
from (values
  ('O’Brien-Núñez', 'o''brien nunez'), ('NGUYỄN Đức', 'nguyen duc'), ('Łukasz Søren', 'lukasz soren'),
  ('Strauß Þór Æsa', 'STRAUSS THOR AESA'), ('İpek Yıldız', 'ipek yildiz'), ('Kaʻōhai', 'Kaohai'),
  ('ПЁТР Їжак', 'петр їжак'), ('ΟΔΥΣΣΕΑΣ', 'Οδυσσέας'), ('ԱՐԱՄ', 'Արամ'), ('مُحَمَّد', 'محمد'), ('Ａｄａ', 'ada')
) spellings (written, typed);
select is((select count(distinct tessera_core.fold(name)) from unnest('{王,李,कमल,कमला,Иван,Олег,김,박}'::text[]) name),
  8::bigint, 'names in other scripts stay apart');

select tessera.create_person('José', 'de la Peña', '1980-02-29', '900-11-2222', 'AB-12') ->> 'id' as jose \gset
select tessera.create_person('Rosa', 'De La Pena', '1980-02-29', external_id => 'AB12') as rosa \gset
create function pg_temp.names(reply jsonb) returns jsonb
language sql
as $$
  select jsonb_path_query_array(reply, '$.items[*].first_name')
$$;

select is(pg_temp.names(tessera.search_persons(ssn => '900 11.2222')), '["José"]', 'by SSN, however it is spaced');
select is(pg_temp.names(tessera.search_persons(first_name => 'JOSE', last_name => 'Delapena', date_of_birth => '1980-02-29')),
  '["José"]', 'by name and birth date');
select is(pg_temp.names(tessera.search_persons(last_name => 'Delapena', date_of_birth => '1980-02-29')), '["José", "Rosa"]',
  'by last name and birth date');
select is(pg_temp.names(tessera.search_persons('AB12')), '["Rosa"]', 'an exact external id finds its person alone');
select is(pg_temp.names(tessera.search_persons('ab 12')), '["José", "Rosa"]', 'another spelling finds those like it');
select is(story.error($$select tessera.search_persons(last_name => 'Pena')$$), 'missing_field date_of_birth',
  'a name alone is refused');
select is(story.error('select tessera.search_persons()'), 'missing_field external_id', 'and so is no term at all');
select is((select count(*) from tessera_store.access_log where action = 'search'), 5::bigint, 'each search is audited');
select is((select detail from tessera_store.access_log order by id limit 1),
  jsonb_build_object('fields', array['ssn'], 'found', array[:'jose']), 'by its fields and results, without its terms');

select is(:'rosa'::jsonb -> 'likely_duplicates', '[]', 'a twin is no duplicate');
select ok(tessera.create_person('Jose', 'Delapena', '1980-02-29', '900112222') -> 'likely_duplicates'
  @> jsonb_build_array(jsonb_build_object('id', :'jose', 'matched_on', array['name', 'ssn'])), 'a worker is told of one');
select tessera.update_person(:'jose', '{"ssn": "900-33-4444"}');
select is(pg_temp.names(tessera.search_persons(ssn => '900112222')), '["Jose"]', 'a corrected SSN no longer finds them');
select tessera.create_household('Peña', 'CASE-7');
select is(tessera.search_households('case 7') #>> '{items,0,name}', 'Peña', 'a household is found by its external id');
select story.household('Home');
select story.act_as('applicant', household => 'Home');
select ok(not tessera.create_person('José', 'de la Peña', '1980-02-29') ? 'likely_duplicates', 'an applicant is told of no duplicate');
select is(story.error($$select tessera.search_persons(ssn => '900112222')$$), 'forbidden read', 'and cannot search');
select * from finish();
rollback;
