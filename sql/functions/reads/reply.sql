-- What reads share at their edges. Replies are built as json, which nests by copying text,
-- and become jsonb once.

-- The date to read, once the caller is known to be allowed this subject.
create or replace function tessera_core.read_date(
  ctx tessera_core.context, as_of date, known_at timestamptz default null,
  person_id uuid default null, household_id uuid default null
) returns date
language plpgsql stable
as $$
begin
  if ctx.confined_to is not null then
    perform tessera_core.confine_read(
      ctx, read_date.person_id, read_date.household_id, read_date.as_of, read_date.known_at);
  end if;
  return coalesce(tessera_core.valid_date(read_date.as_of, 'as_of'), tessera_core.today(ctx.time_zone));
end;
$$;

-- Says what was asked. A read that named no known_at reports none, since it did not wait for one.
create or replace function tessera_core.answer_text(body json, as_of date, known timestamptz, subject text)
returns text
language plpgsql stable
as $$
declare
  asked constant text := json_strip_nulls(json_build_object(
    'as_of', answer_text.as_of, 'known_at', tessera_core.instant(nullif(answer_text.known, tessera_core.latest()))));
begin
  if body is null then
    perform tessera_core.fail('not_found', answer_text.subject);
  end if;
  return case when asked = '{}' then body::text else left(asked, -1) || ',' || right(body::text, -1) end;
end;
$$;

create or replace function tessera_core.answer(body json, as_of date, known timestamptz, subject text default null)
returns jsonb
language sql stable
as $$
  select tessera_core.answer_text(body, as_of, known, subject)::jsonb
$$;

create or replace function tessera_core.page_size(given integer) returns integer
language plpgsql stable
as $$
begin
  if given not between 1 and 1000 then
    perform tessera_core.fail('invalid_field', 'limit', hint => 'A page has from 1 to 1,000 items.');
  end if;
  return coalesce(given, 100);
end;
$$;

-- `items` holds one more than a page when there is a next one.
create or replace function tessera_core.page(items json[], size integer, cursor_field text) returns json
language plpgsql stable
as $$
begin
  return json_build_object(
    'items', items[:size], 'next', case when cardinality(items) > size then items[size] ->> cursor_field end);
end;
$$;

create or replace function tessera_core.no_id() returns uuid
language sql immutable
as $$
  select uuid '00000000-0000-0000-0000-000000000000'
$$;

create or replace function tessera_core.require_person(person_id uuid, known timestamptz) returns void
language plpgsql stable
as $$
begin
  if not exists (
    select from tessera_store.persons p where p.id = require_person.person_id and p.created_at <= known
  ) then
    perform tessera_core.fail('not_found', 'person_id');
  end if;
end;
$$;

create or replace function tessera_core.require_household(household_id uuid, known timestamptz) returns void
language plpgsql stable
as $$
begin
  if not exists (
    select from tessera_store.households h where h.id = require_household.household_id and h.created_at <= known
  ) then
    perform tessera_core.fail('not_found', 'household_id');
  end if;
end;
$$;
