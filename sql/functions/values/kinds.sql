-- One validator for each kind. It returns the value as it is stored.

create or replace function tessera_core.valid_kind(kind text) returns tessera_store.kind
language plpgsql stable strict
as $$
begin
  if kind not in ('income', 'asset', 'expense', 'address', 'household_member') then
    perform tessera_core.fail('invalid_field', 'kind',
      hint => 'Give income, asset, expense, address or household_member.');
  end if;
  return kind::tessera_store.kind;
end;
$$;

create or replace function tessera_core.valid_value(kind tessera_store.kind, value jsonb, codes jsonb)
returns jsonb
language plpgsql stable
as $$
declare
  given constant jsonb := tessera_core.as_object(value, 'value');
begin
  case kind
    when 'income' then return tessera_core.valid_income(given, codes);
    when 'expense' then return tessera_core.valid_expense(given, codes);
    when 'asset' then return tessera_core.valid_asset(given, codes);
    when 'address' then return tessera_core.valid_address(given, codes);
    when 'household_member' then return tessera_core.valid_member(given, codes);
    when 'person' then return tessera_core.valid_person(given);
    when 'household' then return tessera_core.valid_household(given);
  end case;
end;
$$;

create or replace function tessera_core.valid_income(given jsonb, codes jsonb) returns jsonb
language plpgsql stable
as $$
begin
  return tessera_core.complete(given, tessera_core.schedule(given, codes) || jsonb_build_object(
    'income_type', tessera_core.live_code(given ->> 'income_type', 'value.income_type', codes -> 'income_type'),
    'amount', tessera_core.as_money(given -> 'amount', 'value.amount',
      may_be_negative => (codes -> 'income_type' -> (given ->> 'income_type'))::boolean is not false),
    'employer', tessera_core.as_text(given -> 'employer', 'value.employer')
  ), '{income_type,amount,frequency}', 'value.');
end;
$$;

create or replace function tessera_core.valid_expense(given jsonb, codes jsonb) returns jsonb
language plpgsql stable
as $$
begin
  return tessera_core.complete(given, tessera_core.schedule(given, codes) || jsonb_build_object(
    'expense_type', tessera_core.live_code(given ->> 'expense_type', 'value.expense_type', codes -> 'expense_type'),
    'amount', tessera_core.as_money(given -> 'amount', 'value.amount', may_be_negative => false),
    'description', tessera_core.as_text(given -> 'description', 'value.description'),
    'for_person_id', tessera_core.as_id(given -> 'for_person_id', 'value.for_person_id')
  ), '{expense_type,amount,frequency}', 'value.');
end;
$$;

-- When an income or an expense is paid: enough to turn it into a month.
create or replace function tessera_core.schedule(given jsonb, codes jsonb) returns jsonb
language plpgsql stable
as $$
declare
  frequency constant text := tessera_core.live_code(given ->> 'frequency', 'value.frequency', codes -> 'frequency');
begin
  if frequency = 'hourly' and not given ? 'hours_per_week' then
    perform tessera_core.fail('missing_field', 'value.hours_per_week', hint => 'An hourly amount needs it.');
  elsif frequency = 'daily' and not given ? 'days_per_week' then
    perform tessera_core.fail('missing_field', 'value.days_per_week', hint => 'A daily amount needs it.');
  end if;
  return jsonb_build_object(
    'frequency', frequency,
    'hours_per_week', tessera_core.as_quantity(given -> 'hours_per_week', 'value.hours_per_week', '(0,168]'),
    'days_per_week', tessera_core.as_quantity(given -> 'days_per_week', 'value.days_per_week', '(0,7]'),
    'pay_date', tessera_core.valid_date(tessera_core.as_date(given -> 'pay_date', 'value.pay_date'), 'value.pay_date'));
end;
$$;

create or replace function tessera_core.valid_asset(given jsonb, codes jsonb) returns jsonb
language plpgsql stable
as $$
begin
  return tessera_core.complete(given, jsonb_build_object(
    'asset_type', tessera_core.live_code(given ->> 'asset_type', 'value.asset_type', codes -> 'asset_type'),
    'amount', tessera_core.as_money(given -> 'amount', 'value.amount', may_be_negative => false),
    'description', tessera_core.as_text(given -> 'description', 'value.description'),
    'amount_owed', tessera_core.as_money(given -> 'amount_owed', 'value.amount_owed', may_be_negative => false),
    'accessible', tessera_core.as_boolean(given -> 'accessible', 'value.accessible')
  ), '{asset_type,amount}', 'value.');
end;
$$;

create or replace function tessera_core.valid_address(given jsonb, codes jsonb) returns jsonb
language plpgsql stable
as $$
declare
  no_fixed_address constant boolean := tessera_core.as_boolean(given -> 'no_fixed_address', 'value.no_fixed_address');
begin
  return tessera_core.complete(given, jsonb_build_object(
    'address_type', tessera_core.live_code(given ->> 'address_type', 'value.address_type', codes -> 'address_type'),
    'line1', tessera_core.as_text(given -> 'line1', 'value.line1'),
    'line2', tessera_core.as_text(given -> 'line2', 'value.line2'),
    'city', tessera_core.as_text(given -> 'city', 'value.city'),
    'county', tessera_core.as_text(given -> 'county', 'value.county'),
    'state', upper(tessera_core.as_matching(given -> 'state', 'value.state', '^[A-Za-z][A-Za-z]$',
      'Give the two-letter postal code.') collate "C"),
    'zip', tessera_core.as_matching(given -> 'zip', 'value.zip', '^[0-9]{5}(-?[0-9]{4})?$',
      'Give five digits, or five and four.'),
    'no_fixed_address', no_fixed_address,
    'confidential', tessera_core.as_boolean(given -> 'confidential', 'value.confidential')
  ), array_remove('{address_type,line1,city,state,zip}', case when no_fixed_address then 'line1' end), 'value.');
end;
$$;

create or replace function tessera_core.valid_member(given jsonb, codes jsonb) returns jsonb
language plpgsql stable
as $$
begin
  return tessera_core.complete(given, jsonb_build_object(
    'relationship', tessera_core.live_code(given ->> 'relationship', 'value.relationship', codes -> 'relationship'),
    'participation', tessera_core.live_code(given ->> 'participation', 'value.participation', codes -> 'participation'),
    'custody_share', tessera_core.as_quantity(given -> 'custody_share', 'value.custody_share', '[0,1]')
  ), '{relationship}', 'value.');
end;
$$;

create or replace function tessera_core.valid_person(given jsonb) returns jsonb
language plpgsql stable
as $$
begin
  return tessera_core.complete(given, jsonb_build_object(
    'first_name', tessera_core.as_text(given -> 'first_name', 'first_name'),
    'last_name', tessera_core.as_text(given -> 'last_name', 'last_name'),
    'date_of_birth', tessera_core.valid_date(
      tessera_core.as_date(given -> 'date_of_birth', 'date_of_birth'), 'date_of_birth'),
    'ssn', tessera_core.as_ssn(given -> 'ssn'),
    'external_id', tessera_core.as_text(given -> 'external_id', 'external_id')
  ), '{first_name,last_name}', '');
end;
$$;

create or replace function tessera_core.as_ssn(given jsonb) returns text
language sql stable
as $$
  select replace(tessera_core.as_matching(given, 'ssn', '^[0-9]{3}-?[0-9]{2}-?[0-9]{4}$',
    'Give nine digits, with or without dashes.'), '-', '')
$$;

create or replace function tessera_core.valid_household(given jsonb) returns jsonb
language plpgsql stable
as $$
begin
  return tessera_core.complete(given, jsonb_build_object(
    'name', tessera_core.as_text(given -> 'name', 'name'),
    'external_id', tessera_core.as_text(given -> 'external_id', 'external_id')
  ), '{}', '');
end;
$$;
