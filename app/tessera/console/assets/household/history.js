// The household's changes, newest first. Each can be stepped back to.
import { get } from "../base/api.js";
import { h } from "../base/dom.js";
import { can } from "../base/session.js";
import { changeItem } from "../ui/changes.js";
import { pagedList } from "../ui/paged.js";
import { badge, button, card } from "../ui/parts.js";

const PAGE = 15;

function item(view, change) {
  const {
    knownAt,
    now: { moments, persons },
  } = view;
  const { recorded_at: moment, id } = change;
  const goBack = () => {
    view.setMoment(moment === moments.at(-1) ? null : moment);
    scrollTo(0, 0);
  };
  const later = knownAt && moment > knownAt;
  return changeItem(
    change,
    persons,
    { "aria-current": moment === knownAt && "step" },
    later && badge("Not yet known"),
    moment >= moments[0] && button("View then", goBack, { class: "link", "data-key": id }),
  );
}

export function historyCard(view) {
  if (!can("read history")) return null;
  const list = pagedList(
    (after) => get(`${view.path}/history`, { order: "desc", limit: PAGE, after }),
    (changes) =>
      h(
        "ol",
        { class: "changes" },
        changes.map((change) => item(view, change)),
      ),
  );
  view.on("rested", list.redraw);
  view.on("reloaded", list.reload);
  list.reload();
  return card("History", null, list.element);
}
