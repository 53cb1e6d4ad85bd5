// Dates are YYYY-MM-DD and months YYYY-MM. Both are reckoned in UTC, and moments are shown in the
// store's time zone, so the browser's own zone changes nothing.
import { session } from "./session.js";

export const OPEN_END = "9999-12-31";

const DAY = 86_400_000;
const inUtc = (options) => new Intl.DateTimeFormat("en-US", { timeZone: "UTC", ...options });
const DATE = inUtc({ dateStyle: "medium" });
const MONTH = inUtc({ month: "short", year: "numeric" });
const MONTH_NAME = inUtc({ month: "short" });
const MOMENT = {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
  second: "2-digit",
  timeZoneName: "short",
};

export const today = () => session.caller.today;
export const dayNumber = (date) => Date.parse(date) / DAY;
export const dateOf = (day) => new Date(day * DAY).toISOString().slice(0, 10);
export const addDays = (date, days) => dateOf(dayNumber(date) + days);
export const isDate = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && dateOf(dayNumber(text) || 0) === text;
export const monthOf = (date) => date.slice(0, 7);
export const firstOf = (month) => `${month}-01`;

const monthNumber = (month) => Number(month.slice(0, 4)) * 12 + Number(month.slice(5)) - 1;
export const monthsBetween = (first, last) => monthNumber(last) - monthNumber(first);

export function addMonths(month, count) {
  return new Date(Date.UTC(0, monthNumber(month) + count - 1900 * 12)).toISOString().slice(0, 7);
}

export const showDate = (date) => DATE.format(Date.parse(date));
export const showMonth = (month) => MONTH.format(Date.parse(firstOf(month)));
export const showMonthName = (month) => MONTH_NAME.format(Date.parse(firstOf(month)));

/** `to` is included, and null when there is no end. */
export function showMonths({ from, to }) {
  if (!to) return `${showMonth(from)} onward`;
  return from === to ? showMonth(from) : `${showMonth(from)} to ${showMonth(to)}`;
}

/** People read an end as included, so this names the last day, not the first that is left out. */
export function showWindow({ valid_from, valid_to }) {
  if (!valid_to) return `from ${showDate(valid_from)}`;
  return `${showDate(valid_from)} through ${showDate(addDays(valid_to, -1))}`;
}

function inStoreZone(options) {
  return new Intl.DateTimeFormat("en-US", { timeZone: session.caller.time_zone, ...options });
}

let moments;
export function showMoment(instant) {
  moments ??= inStoreZone(MOMENT);
  return moments.format(Date.parse(instant));
}

/** The moment at which a date begins in the store's time zone. */
export function startOf(date) {
  const offsets = inStoreZone({ timeZoneName: "longOffset" });
  const midnightBy = (guess) => `${date}T00:00:00${offsets.format(Date.parse(guess)).split("GMT")[1] || "Z"}`;
  // Twice, because the offset may change between midnight in UTC and midnight there.
  return midnightBy(midnightBy(date));
}
