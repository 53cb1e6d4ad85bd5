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
  const amounts = months.flatMap(({ then, now }) => [then?.[total], now[total]]).map((amount) => Number(amount ?? 0));
  const [least, most] = [Math.min(0, ...amounts), Math.max(0, ...amounts)];
  const y = (amount) => height - 1 - ((amount - least) / (most - least || 1)) * (height - ROOM_FOR_LABELS);
  return { y, most };
}

function column(amount, left, width, y, look) {
  const [top, bottom] = amount == null ? [y(0) - 12, y(0)] : [y(amount), y(0)].sort((a, b) => a - b);
  return svg("rect", { x: left, y: top, width, height: bottom - top, rx: 1.5, class: amount == null ? "unknown" : look });
}

function changeLabel(amount, room) {
  if (!Number(amount)) return null;
  const sign = amount > 0 ? "+" : "−";
  return firstThatFits(moneyLabels(Math.abs(amount)).slice(1).map((label) => sign + label), room);
}

function monthColumns(item, { total, change }, scale, y) {
  const { left, width } = slotOf(item, scale);
  const [then, now, moved] = [item.then?.[total], item.now[total], item.diff?.[change]];
  const [x, thickness] = [left + width / 2, Math.min(width * (item.then ? 0.34 : 0.56), 28)];
  const top = Math.min(y(then ?? 0), y(0), now == null ? y(0) - 12 : y(now));
  const label = firstThatFits(now == null ? ["Unknown", "?"] : moneyLabels(now).slice(1), width - 3);
  const changed = item.then && then !== now;
  return svg("g", {},
    svg("title", {}, listed(showMonth(item.month), money(now), changed && `was ${money(then)}`, changed && item.diff && difference(moved))),
    item.then && column(then, x - thickness - 1, thickness, y, "then"),
    column(now, item.then ? x + 1 : x - thickness / 2, thickness, y, "now"),
    svg("text", { x, y: top - 5 }, now !== "0.00" && label),
    svg("text", { x, y: top - 18, class: "change" }, changeLabel(moved, width - 2)));
}

function seriesLane(series, months, scale) {
  const { y, most } = heightScale(months, series);
  return h("div", { class: `lane series ${series.kind}` },
    h("div", { class: "label" }, h("div", {}, series.name, most > 0 && below(`Highest ${money(most)}`))),
    svg("svg", { width: scale.width, height: series.height, role: "img", "aria-label": `${series.name} by month. The table below has the figures.` },
      svg("line", { x2: scale.width, y1: y(0) + 0.5, y2: y(0) + 0.5, class: "grid year" }),
      months.map((item) => monthColumns(item, series, scale, y))));
}

function differenceMarks(months, scale) {
  return months.filter(({ differs }) => differs).map((item) => {
    const { left, width } = slotOf(item, scale);
    return svg("g", { class: "differs" },
      svg("rect", { x: left + 0.5, width: Math.max(width - 1, 1), height: "100%" }),
      svg("path", { d: `M${left + width / 2 - 4} 0h8l-4 5z` }));
  });
}

export function monthsChart(months, scale) {
  return [
    svg("svg", { class: "backdrop", "aria-hidden": "true" }, differenceMarks(months, scale)),
    SERIES.filter(({ height }) => height).map((series) => seriesLane(series, months, scale)),
    h("div", { class: "lane" }, h("div"), svg("svg", { width: scale.width, height: 24, "aria-hidden": "true" }, axisLabels(scale, 16))),
  ];
}
