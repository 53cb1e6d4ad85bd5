-- The fields of each kind of value, and how a cell of a file spells each.
create or replace function tessera_core.value_fields(kind tessera_store.kind) returns jsonb
language sql immutable
as $$
  select case kind
    when 'person' then '{"first_name": "text", "last_name": "text", "date_of_birth": "date", "ssn": "ssn"}'
    when 'household' then '{"name": "text"}'
    when 'household_member' then '{"relationship": "code", "participation": "code", "custody_share": "number"}'
    when 'income' then '{"income_type": "code", "amount": "money", "frequency": "code", "employer": "text",
      "hours_per_week": "number", "days_per_week": "number", "pay_date": "date"}'
    when 'asset' then '{"asset_type": "code", "amount": "money", "description": "text", "amount_owed": "money",
      "accessible": "boolean"}'
    when 'expense' then '{"expense_type": "code", "amount": "money", "frequency": "code", "description": "text",
      "for_person_id": "id", "hours_per_week": "number", "days_per_week": "number", "pay_date": "date"}'
    when 'address' then '{"address_type": "code", "line1": "text", "line2": "text", "city": "text", "county": "text",
      "state": "text", "zip": "zip", "no_fixed_address": "boolean", "confidential": "boolean"}'
  end::jsonb
$$;
