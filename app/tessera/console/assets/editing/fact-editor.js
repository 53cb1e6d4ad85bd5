// An editor that shows, as the user types, how the fact would be re-tiled.
import { get, pathOf } from "../base/api.js";
import { showMoment } from "../base/dates.js";
import { fill, h, onWidthChange } from "../base/dom.js";
import { keepLatest } from "../base/latest.js";
import { changeEffect, changeSentence } from "../ui/changes.js";
import { openEditor } from "../ui/dialog.js";
import { empty, inWords, notice } from "../ui/notices.js";
import { button } from "../ui/parts.js";
import { retiling } from "./retiling.js";

const TYPING_PAUSE_MS = 200;

async function lastAcceptedChange(factId) {
  const { items } = await get(`${pathOf("facts", factId)}/history`, { order: "desc", limit: 100 });
  return items.find(({ status, action }) => status !== "proposed" && action !== "reject");
}

async function staleNotice(factId, startAgain) {
  const change = await lastAcceptedChange(factId).catch(() => null);
  return notice(
    "danger",
    h("p", {}, h("strong", {}, "Not saved: this fact changed while you were editing.")),
    change &&
      h("p", {}, changeSentence(change), ` on ${showMoment(change.recorded_at)}. `, changeEffect(change)),
    button("Show it as it is now", startAgain),
  );
}

function whyNoPicture(error, form) {
  if (error.code === "missing_field") return "Fill in the required fields to see the result.";
  if (error.code === "stale_version") return "This fact has changed since it was shown.";
  return form.explain(error)?.text ?? inWords(error);
}

/** What a household's page leaves out stays out of the picture, unless saving would replace it. */
function withinPage(reply, { facts }) {
  if (!facts) return reply;
  const ids = (versions) => new Set(versions.map(({ version_id }) => version_id));
  const [drawn, before, after] = [facts.flatMap(({ versions }) => versions), reply.before, reply.after].map(
    ids,
  );
  const matters = ({ version_id: id }) => drawn.has(id) || before.has(id) !== after.has(id);
  return { ...reply, before: reply.before.filter(matters), after: reply.after.filter(matters) };
}

/**
 * Takes openEditor's options, with `preview(values)`, which makes the dry run, the `person`,
 * and the `factId`, if any.
 */
export function openFactEditor({ preview, person, factId, ...options }) {
  const { form, done } = options;
  const picture = h("div");
  const pinned = h("section", { class: "retiling", "aria-label": "What saving would do" }, picture);
  let shown, pause;

  // A dry run may answer after the dialog has closed, when there is no width to draw in.
  const draw = () => shown && picture.clientWidth && fill(picture, retiling(shown, picture.clientWidth));
  const update = keepLatest(
    pinned,
    async () => preview(form.read()),
    (reply) => {
      shown = withinPage(reply, person);
      draw();
    },
    (error) => {
      shown = null;
      fill(picture, empty(whyNoPicture(error, form)));
    },
  );

  function startAgain() {
    dialog.close();
    done();
  }

  function explain(error) {
    if (error.code !== "stale_version") return null;
    update();
    return staleNotice(factId, startAgain);
  }

  const { dialog } = openEditor({ ...options, wide: true, pinned, explain });
  dialog.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(update, TYPING_PAUSE_MS);
  });
  dialog.addEventListener("close", () => clearTimeout(pause));
  onWidthChange(picture, draw);
  update();
}
