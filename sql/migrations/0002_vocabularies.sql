create table tessera_store.vocabularies (
  name text primary key,
  extensible boolean not null
);
comment on table tessera_store.vocabularies is 'The lists of codes that values and changes draw on.';

create table tessera_store.codes (
  vocabulary text not null references tessera_store.vocabularies,
  code text not null,
  position bigint not null generated always as identity,
  label text not null,
  earned boolean,
  may_be_negative boolean not null default false,
  retired_at timestamptz,
  primary key (vocabulary, code),
  constraint only_income_is_earned_or_not check ((vocabulary = 'income_type') = (earned is not null))
);
comment on table tessera_store.codes is
  'A code is retired, never deleted: sealed values go on naming it.';

create function tessera_store.refresh_live_codes() returns trigger
language plpgsql set search_path = pg_catalog, pg_temp
as $$
begin
  -- Lock first, so that the next statement sees a rival's codes.
  perform from tessera_store.settings for update;
  update tessera_store.settings
  set live_codes = (
    select jsonb_object_agg(live.vocabulary, live.codes)
    from (
      select c.vocabulary, jsonb_object_agg(c.code, c.may_be_negative) as codes
      from tessera_store.codes c
      where c.retired_at is null
      group by c.vocabulary
    ) live
  );
  return null;
end;
$$;

create trigger refresh_live_codes after insert or update on tessera_store.codes
for each statement execute function tessera_store.refresh_live_codes();

create temporary table starting_codes on commit drop as
select * from (values
  ('frequency', '{
    hourly, daily, weekly, biweekly, semimonthly, monthly, quarterly, semiannual, annual,
    once}'::text[]),
  ('income_type', '{
    wages, self_employment, self_employment_net, farming_fishing, training_allowance,
    other_earned, social_security, ssi, unemployment, workers_compensation, veterans, tanf,
    general_assistance, child_support, alimony, pension_retirement, disability_benefit,
    interest, dividends, rental_royalty, capital_gains, educational_aid, contribution,
    foster_care, winnings, lump_sum, other_unearned}'),
  ('asset_type', '{
    cash, checking, savings, certificate_of_deposit, stocks_bonds, retirement_account,
    education_account, trust, digital_wallet, vehicle, home, other_real_property,
    business_property, life_insurance, burial, other}'),
  ('expense_type', '{
    rent, mortgage, property_tax, home_insurance, condo_fee, heating_cooling, electricity,
    gas_fuel, water_sewer, trash, telephone, dependent_care, child_support_paid, medical,
    health_premium, alimony_paid, student_loan_interest, other}'),
  ('address_type', '{
    residential, mailing}'),
  ('relationship', '{
    self, spouse, domestic_partner, child, stepchild, foster_child, parent, stepparent,
    sibling, grandchild, grandparent, aunt_uncle, niece_nephew, cousin, in_law,
    former_spouse, guardian, ward, other_relative, unrelated}'),
  ('participation', '{
    participating, in_other_unit, ineligible_noncitizen, ineligible_student, disqualified,
    not_in_unit}'),
  ('source', '{
    self_attestation, document, collateral_contact, home_visit, employer, state_wage_match,
    new_hire_match, unemployment_match, ssa_match, conversion}'),
  ('reason', '{
    initial, change, late_report, client_error, agency_error, verification, data_match,
    mass_change, hearing_decision, conversion, entered_in_error}'),
  ('hold_reason', '{
    litigation, audit, open_claim, appeal, retention}'),
  ('redaction_reason', '{
    subject_request, retention_expired, entered_in_error, finalize_orphan,
    finalize_cancelled, court_order}')
) starting (vocabulary, codes);

-- A new frequency would have no monthly equivalent, so that list is fixed.
insert into tessera_store.vocabularies (name, extensible)
select vocabulary, vocabulary <> 'frequency' from starting_codes;

insert into tessera_store.codes (vocabulary, code, label, earned, may_be_negative)
select
  vocabulary,
  code,
  case
    when code in ('ssi', 'tanf') then upper(code)
    when code = 'ssa_match' then 'SSA match'
    when code = 'social_security' then 'Social Security'
    else upper(left(code, 1)) || replace(substr(code, 2), '_', ' ')
  end,
  case when vocabulary = 'income_type' then code in (
    'wages', 'self_employment', 'self_employment_net', 'farming_fishing', 'training_allowance',
    'other_earned'
  ) end,
  code in ('self_employment_net', 'farming_fishing', 'rental_royalty', 'capital_gains')
from starting_codes, unnest(codes) as code;
