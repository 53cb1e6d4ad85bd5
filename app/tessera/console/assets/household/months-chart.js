// Columns of monthly totals, on the same axis as the timeline.
import { addMonths, firstOf, showMonth } from "../base/dates.js";
import { h, svg } from "../base/dom.js";
import { difference, listed, money, moneyLabels } from "../base/words.js";
import { below } from "../ui/parts.js";
import { axisLabels, firstThatFits } from "../ui/scale.js";

export const SERIES = [
  { name: "Income", kind: "income", total: "income_total", change: "income_difference", height: 104 },
  { name: "Expenses", kind: "expense", total: "expense_total", change: "expense_difference", height: 76 },
  { name: "Assets", kind: "asset", total: "asset_total", change: "asset_difference" },
];
const ROOM_FOR_LABELS = 40;

function slotOf({ month }, scale) {
  const left = scale.x(firstOf(month));
  return { left, width: scale.x(firstOf(addMonths(month, 1))) - left };
}

/** A loss hangs below the line of zero. */
function heightScale(months, { total, height }) {
  const amounts = months
    .flatMap(({ past, now }) => [past?.[total], now[total]])
    .map((amount) => Number(amount ?? 0));
  const [least, most] = [Math.min(0, ...amounts), Math.max(0, ...amounts)];
  const y = (amount) => height - 1 - ((amount - least) / (most - least || 1)) * (height - ROOM_FOR_LABELS);
  return { y, most };
}

function column(amount, left, width, y, look) {
  const [top, bottom] = amount == null ? [y(0) - 12, y(0)] : [y(amount), y(0)].sort((a, b) => a - b);
  return svg("rect", {
    x: left,
    y: top,
    width,
    height: bottom - top,
    rx: 1.5,
    class: amount == null ? "unknown" : look,
  });
}

function changeLabel(amount, room) {
  if (!Number(amount)) return null;
  const sign = amount > 0 ? "+" : "−";
  return firstThatFits(
    moneyLabels(Math.abs(amount))
      .slice(1)
      .map((label) => sign + label),
    room,
  );
}

function monthColumns(item, { total, change }, scale, y) {
  const [slot, width] = [slotOf(item, scale), scale.monthWidth];
  const [past, now, moved] = [item.past?.[total], item.now[total], item.diff?.[change]];
  const [x, thickness] = [slot.left + slot.width / 2, Math.min(width * (item.past ? 0.34 : 0.56), 28)];
  const top = Math.min(y(past ?? 0), y(0), now == null ? y(0) - 12 : y(now));
  const label = firstThatFits(now == null ? ["Unknown", "?"] : moneyLabels(now).slice(1), width - 5);
  const changed = item.past && past !== now;
  return svg(
    "g",
    {},
    svg(
      "title",
      {},
      listed(
        showMonth(item.month),
        money(now),
        changed && `was ${money(past)}`,
        changed && item.diff && difference(moved),
      ),
    ),
    item.past && column(past, x - thickness - 1, thickness, y, "then"),
    column(now, item.past ? x + 1 : x - thickness / 2, thickness, y, "now"),
    svg("text", { x, y: top - 5 }, now !== "0.00" && label),
    svg("text", { x, y: top - 18, class: "change" }, changeLabel(moved, width - 2)),
  );
}

function seriesLane(series, months, scale) {
  const { y, most } = heightScale(months, series);
  const anyUnknown = months.some(({ now }) => now[series.total] === null);
  const notes = [most > 0 && `Highest ${money(most)}`, anyUnknown && "Unknown where redacted"].filter(
    Boolean,
  );
  return h(
    "div",
    { class: `lane series ${series.kind}` },
    h(
      "div",
      { class: "label" },
      h("div", {}, series.name, notes.length ? notes.map((note) => below(note)) : below("None")),
    ),
    svg(
      "svg",
      {
        width: scale.width,
        height: series.height,
        role: "img",
        "aria-label": `${series.name} by month. The table below has the figures.`,
      },
      svg("line", { x2: scale.width, y1: y(0) + 0.5, y2: y(0) + 0.5, class: "grid year" }),
      months.map((item) => monthColumns(item, series, scale, y)),
    ),
  );
}

function differenceMarks(months, scale) {
  return months
    .filter(({ differs }) => differs)
    .map((item) => {
      const { left, width } = slotOf(item, scale);
      return svg(
        "g",
        { class: "differs" },
        svg("rect", { x: left + 0.5, width: Math.max(width - 1, 1), height: "100%" }),
        svg("path", { d: `M${left + width / 2 - 4} 0h8l-4 5z` }),
      );
    });
}

export function monthsChart(months, scale) {
  return [
    svg("svg", { class: "backdrop", "aria-hidden": "true" }, differenceMarks(months, scale)),
    SERIES.filter(({ height }) => height).map((series) => seriesLane(series, months, scale)),
    h(
      "div",
      { class: "lane" },
      h("div"),
      svg("svg", { width: scale.width, height: 24, "aria-hidden": "true" }, axisLabels(scale, 16)),
    ),
  ];
}
