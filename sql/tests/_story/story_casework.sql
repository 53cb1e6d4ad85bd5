-- Begins the fact that story.fact(label) names, or corrects it.
create function story.states(
  name text, label text, kind text, value jsonb, valid_from date, valid_to date default null, reason text default null
) returns jsonb
language plpgsql
as $$
declare
  receipt constant jsonb := tessera.claim(
    kind => kind, person_id => story.person(name), fact_id => story.fact(label), valid_from => states.valid_from,
    valid_to => states.valid_to, source => 'document', value => value, reason => reason);
begin
  perform story.remember('fact', label, (receipt ->> 'fact_id')::uuid);
  return receipt;
end;
$$;

create function story.pay(amount text, frequency text default 'monthly', more jsonb default '{}') returns jsonb
language sql
as $$
  select jsonb_build_object('income_type', 'wages', 'amount', amount, 'frequency', frequency) || more
$$;

create function story.incomes(household text, from_month text, to_month text, known_at timestamptz default null)
returns text
language sql
as $$
  select string_agg(coalesce(m.income_total::text, 'unknown'), ' ' order by m.month)
  from tessera.months(story.household(household), from_month, to_month, known_at => known_at) m
$$;
