begin;
select plan(155);

-- Claims a good value with the patch laid over it.
create function pg_temp.claim(kind text, patch jsonb) returns jsonb
language sql
as $$
  select tessera.claim(kind, '2026-01-01', story.numbered_value(kind, 1) || patch, 'document', story.person('Ada'),
    case when kind = 'household_member' then (tessera.create_household() ->> 'id')::uuid end)
$$;

create temporary table bad (kinds text[], field text, code text, given jsonb);
insert into bad values
  ('{income}', 'income_type', 'unknown_code', '["lottery", "Wages", "", 1, ["wages"]]'),
  ('{asset}', 'asset_type', 'unknown_code', '["wages"]'),
  ('{expense}', 'expense_type', 'unknown_code', '["wages"]'),
  ('{address}', 'address_type', 'unknown_code', '["wages"]'),
  ('{household_member}', 'relationship', 'unknown_code', '["friend"]'),
  ('{household_member}', 'participation', 'unknown_code', '["self"]'),
  ('{income,expense}', 'frequency', 'unknown_code', '["fortnightly"]'),
  ('{income,asset,expense}', 'amount', 'invalid_money',
    '[100, "", "1.005", "1,000.00", "$5", "NaN", "Infinity", "1e3", ".5", "5.", " 5", "5\n", "1000000000000", {}]'),
  ('{income,asset,expense}', 'amount', 'negative_amount', '["-0.01"]'),
  ('{asset}', 'amount_owed', 'invalid_money', '[5]'),
  ('{asset}', 'amount_owed', 'negative_amount', '["-1"]'),
  ('{income,expense}', 'hours_per_week', 'invalid_field', '[0, -1, 168.5, "NaN", "many", true]'),
  ('{income,expense}', 'days_per_week', 'invalid_field', '[0, 8]'),
  ('{household_member}', 'custody_share', 'invalid_field', '[-0.1, 1.01, "half"]'),
  ('{income,expense}', 'pay_date', 'invalid_field', '["2026-02-30", "01/02/2026", "today", 20260101]'),
  ('{income,expense}', 'pay_date', 'date_out_of_range', '["1849-12-31", "2200-01-01"]'),
  ('{expense}', 'for_person_id', 'invalid_field', '["Tobi", 7]'),
  ('{expense}', 'for_person_id', 'unknown_person', jsonb_build_array(gen_random_uuid())),
  ('{asset}', 'accessible', 'invalid_field', '["true", 1]'),
  ('{address}', 'no_fixed_address', 'invalid_field', '["yes"]'),
  ('{address}', 'confidential', 'invalid_field', '["yes"]'),
  ('{address}', 'state', 'invalid_field', '["Colorado", "C1"]'),
  ('{address}', 'zip', 'invalid_field', '["8100", "81003-12", 81003]'),
  ('{address}', 'city', 'missing_field', '[" "]'),
  ('{income,asset,expense,address,household_member}', 'colour', 'unknown_field', '["red"]');
insert into bad
select array[kind], field, 'missing_field', '[null]'
from story.kinds, jsonb_object_keys(story.numbered_value(kind, 1) - '{line2,custody_share}'::text[]) field;
insert into bad
select kinds::text[], field, code, jsonb_build_array(given)
from (values ('{income}', 'employer'), ('{asset,expense}', 'description'), ('{address}', 'line1'),
    ('{address}', 'line2'), ('{address}', 'city'), ('{address}', 'county')) texts (kinds, field),
  (values ('too_long', to_jsonb(repeat('é', 501))), ('invalid_field', '12')) faults (code, given);

select is(story.error(format('select pg_temp.claim(%L, %L)', kind, jsonb_build_object(field, one))),
  format('%s value.%s', code, field), format('%s %s: %s', kind, field, left(one::text, 20)))
from bad, unnest(kinds) kind, jsonb_array_elements(given) one;

select is(story.error(format('select pg_temp.claim(%L, %L)', kind, patch)), expected, kind || ': ' || why)
from unnest('{income,expense}'::text[]) kind, (values
  ('{"frequency": "hourly"}', 'missing_field value.hours_per_week', 'an hourly amount needs its hours'),
  ('{"frequency": "daily"}', 'missing_field value.days_per_week', 'a daily amount needs its days'),
  ('{"900-12-3456": 1}', 'unknown_field value.(a key)', 'a key that may be a value is not echoed')
) cases (patch, expected, why);

select is_empty('select from tessera.event_outbox', 'no refusal wrote anything');

select is(
  (select value from tessera.timeline((pg_temp.claim(kind, patch) ->> 'fact_id')::uuid)),
  jsonb_strip_nulls(story.numbered_value(kind, 1) || coalesce(stored, patch)), why)
from (values
  ('income', '{"amount": "7.5"}'::jsonb, '{"amount": "7.50"}'::jsonb, 'money has two places'),
  ('income', '{"amount": "-0"}', '{"amount": "0.00"}', 'zero has no sign'),
  ('income', '{"amount": "999999999999.99"}', null, 'the largest amount keeps every digit'),
  ('income', '{"income_type": "self_employment_net", "amount": "-40.00"}', null, 'a loss is negative'),
  ('income', '{"frequency": "hourly", "hours_per_week": 37.5, "pay_date": "2024-02-29"}', null, 'a schedule'),
  ('income', '{"employer": " "}', '{}', 'a blank text is absent'),
  ('income', jsonb_build_object('employer', repeat('雇', 500)), null, 'a limit counts characters'),
  ('asset', '{"amount_owed": "5.00", "accessible": false, "description": "it''s \"ours\" \\ %s"}', null,
    'text stays as it was typed'),
  ('expense', jsonb_build_object('frequency', 'daily', 'days_per_week', '7', 'for_person_id', story.person('Tobi')),
    null, 'an expense for someone else'),
  ('address', '{"state": "co", "zip": "01001-0001"}', '{"state": "CO", "zip": "01001-0001"}', 'a state is upper case'),
  ('address', '{"no_fixed_address": true, "line1": null}', null, 'no fixed address needs no street'),
  ('household_member', '{"participation": "disqualified", "custody_share": 0}', null, 'a member who is left out')
) good (kind, patch, stored, why);
select * from finish();
rollback;
