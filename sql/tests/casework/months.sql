begin;
select plan(32);
select story.joins('Ada', 'Home', '2026-01-01');
select story.wage('Ada', '100.00', '2026-01-01') ->> 'recorded_at' as first \gset
select story.wage('Ada', '200.00', '2026-03-01', '2026-06-01');

select is(story.incomes('Home', '2025-12', '2026-06'), '0.00 100.00 100.00 200.00 200.00 200.00 100.00',
  'a month counts what holds on its first day, and the last month is included');
select is(story.incomes('Home', '2026-03', '2026-03', :'first'), '100.00', 'an earlier known_at gives the earlier total');

select story.wage('Ada', '300.00', '2026-07-15');
select results_eq(
  $$select income_total, changes_within from tessera.months(story.household('Home'), '2026-06', '2026-08')$$,
  $$values (100.00, false), (100.00, true), (300.00, false)$$,
  'a raise in mid-month flags its month, and counts from the next');

select story.wage('Ada', '300.00', '2026-08-10');
select is((select changes_within from tessera.months(story.household('Home'), '2026-08', '2026-08')), false,
  'stating the same value again in mid-month is no change');

select story.joins('Ben', 'Home', '2026-02-10', '2026-04-01', 'spouse');
select story.states('Ben', 'pension', 'income', story.pay('50.00', more => '{"income_type": "ssi"}'), '2020-01-01');
select story.states('Ben', 'rent', 'expense',
  '{"expense_type": "rent", "amount": "10.00", "frequency": "weekly"}', '2020-01-01');
select story.states('Ben', 'car', 'asset', '{"asset_type": "vehicle", "amount": "900.00"}', '2020-01-01');
select results_eq(
  $$select cardinality(members), earned_income, unearned_income, expense_total, asset_total, changes_within
    from tessera.months(story.household('Home'), '2026-02', '2026-04')$$,
  $$values (1, 100.00, 0.00, 0.00, 0.00, true), (2, 200.00, 50.00, 43.00, 900.00, false),
    (1, 200.00, 0.00, 0.00, 0.00, false)$$,
  'a person''s facts count only while they are a member');

select tessera.household_months(story.household('Home'), '2026-01', '2026-12')::jsonb as year \gset
select is(
  (select sum((v ->> 'monthly_amount')::numeric) from jsonb_array_elements(:'year'::jsonb -> 'versions') v
    where v ->> 'kind' = 'income' and :'year'::jsonb #> '{items,2,version_ids}' ? (v ->> 'version_id')),
  250.00, 'the versions that a month names add up to its total');
select is(:'year'::jsonb - 'items' - 'versions', '{"from": "2026-01", "to": "2026-12", "method": "snap", "next": null}',
  'the reply names its method');
select ok(:'year'::jsonb #> '{items,2,members}' @> jsonb_build_array(
  jsonb_build_object('person_id', story.person('Ada'), 'fact_id', story.fact('Ada in Home'), 'valid_to', null),
  jsonb_build_object('person_id', story.person('Ben'), 'relationship', 'spouse', 'valid_from', '2026-02-10')),
  'members have the shape that a household gives them');
select is(page -> 'next' || jsonb_path_query_array(page, '$.items[*].month'), wanted::jsonb, 'a page after ' || after)
from (values
  ('2020-01', '["2026-02", "2026-01", "2026-02"]'), ('2026-02', '[null, "2026-03", "2026-04"]'),
  ('2026-04', '[null]'), ('2030-01', '[null]')
) pages (after, wanted),
  to_jsonb(tessera.household_months(story.household('Home'), '2026-01', '2026-04', page_size => 2, after => after)) page;

select is(
  (tessera_core.monthly_amount(value, 'snap'), tessera_core.monthly_amount(value, 'annual'))::text, wanted, value::text)
from (values
  (story.pay('500.00', 'weekly'), '(2150.00,2166.67)'),
  (story.pay('0.10', 'biweekly'), '(0.22,0.22)'),
  (story.pay('-0.10', 'biweekly'), '(-0.22,-0.22)'),
  (story.pay('15.25', 'hourly', '{"hours_per_week": "37.5"}'), '(2459.06,2478.13)'),
  (story.pay('80.00', 'daily', '{"days_per_week": 3}'), '(1032.00,1040.00)'),
  (story.pay('700.00', 'semimonthly'), '(1400.00,1400.00)'),
  (story.pay('100.00', 'quarterly'), '(33.33,33.33)'),
  (story.pay('0.03', 'semiannual'), '(0.01,0.01)'),
  (story.pay('999999999999.99', 'annual'), '(83333333333.33,83333333333.33)')
) conversions (value, wanted);

select story.joins('Cy', 'Flat', '2026-01-01');
select story.states('Cy', 'bonus', 'income', story.pay('70.00', 'once'), '2026-01-20');
select tessera.close(story.fact('bonus'), '2026-02-01', '2026-03-01');
select is(story.incomes('Flat', '2026-01', '2026-04'), '70.00 0.00 0.00 0.00',
  'a single payment counts in the month that it begins, and a remnant does not repeat it');
select tessera.close(story.fact('bonus'), '2026-01-01', '2026-02-01');
select is(story.incomes('Flat', '2026-01', '2026-04'), '0.00 0.00 0.00 0.00', 'closing its day removes it');
select story.states('Cy', 'back pay', 'income', story.pay('5.00', 'once', '{"pay_date": "2026-03-31"}'),
  '2025-01-01', '2025-07-01');
select story.states('Cy', 'back pay', 'income', story.pay('6.00', 'once', '{"pay_date": "2026-03-31"}'),
  '2025-03-01', '2025-04-01');
select is(story.incomes('Flat', '2026-01', '2026-04'), '0.00 0.00 6.00 0.00',
  'a pay_date outside the window decides the month, and the latest statement of a payment stands');

select story.act_as('service');
select story.wage('Cy', '999.00', '2026-01-01');
select is(story.incomes('Flat', '2026-01', '2026-01'), '0.00', 'a proposal counts for nothing');

select is(story.error(format('select tessera.months(%L, %s)', story.household('Home'), arguments)), wanted, arguments)
from (values
  ($$'2026-02', '2026-01'$$, 'range_reversed from_month'),
  ($$'2016-01', '2025-12'$$, 'no error'),
  ($$'2016-01', '2026-01'$$, 'range_too_long to_month'),
  ($$'2026-13', '2027-01'$$, 'invalid_field from_month'),
  ($$'2026-01', '9026-01'$$, 'date_out_of_range to_month'),
  ($$'2026-01', '2026-01', 'lunar'$$, 'invalid_field method')
) asked (arguments, wanted);
select is(story.error($$select tessera.months(gen_random_uuid(), '2026-01', '2026-01')$$), 'not_found household_id',
  'an unknown household has no months');
select * from finish();
rollback;
