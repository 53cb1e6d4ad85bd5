// Signs in, and shows the page that the address names.
import { get } from "./base/api.js";
import { fill, h } from "./base/dom.js";
import { finishSignIn } from "./base/pkce.js";
import { currentPlace } from "./base/places.js";
import { can, forgetToken, session, takeTokenFromAddress, token } from "./base/session.js";
import { loadVocabularies } from "./base/vocabularies.js";
import { householdPage } from "./household/page.js";
import { auditPage } from "./pages/audit.js";
import { holdsPage } from "./pages/holds.js";
import { personPage } from "./pages/person.js";
import { proposalsPage } from "./pages/proposals.js";
import { searchPage } from "./pages/search.js";
import { signInPage } from "./pages/sign-in.js";
import { masthead } from "./ui/masthead.js";
import { empty, failure } from "./ui/notices.js";

const SECTIONS = [
  { page: "search", name: "Search", right: "read", draw: searchPage },
  { page: "proposals", name: "Proposals", right: "read history", draw: proposalsPage },
  { page: "audit", name: "Audit log", right: "audit", draw: auditPage },
  { page: "holds", name: "Holds", right: "erase", draw: holdsPage },
];
const main = document.getElementById("page");
let visits = 0;

function sectionAt(place) {
  if (place.household) return { right: "read", draw: householdPage };
  if (place.person) return { right: "read", draw: personPage };
  return SECTIONS.find(({ page }) => page === place.page) ?? SECTIONS[0];
}

function deadEnd(title, explanation) {
  return h("div", { class: "card narrow" }, h("h1", {}, title), explanation);
}

async function identify() {
  session.caller = await get("/v1/whoami");
  if (can("read")) await loadVocabularies();
}

async function draw(section, place) {
  if (!token()) return signInPage();
  try {
    if (!session.caller) await identify();
    if (can(section.right)) return await section.draw(place);
    return deadEnd("Not for your role", empty("Your role does not include this page."));
  } catch (error) {
    if (error.status === 404) return deadEnd("Not found", empty("No record has the id in this address."));
    if (error.status !== 401) return deadEnd("This page could not be shown", failure(error));
    forgetToken();
    return signInPage(new Error("Your sign-in has expired or is not valid here."));
  }
}

function show(page, section) {
  fill(
    document.getElementById("masthead"),
    masthead(
      SECTIONS.filter(({ right }) => can(right)),
      section,
      main,
    ),
  );
  fill(main, page);
  // A tab's title reaches the browser's history, where no name belongs.
  document.title = section?.name ? `${section.name} · Tessera` : "Tessera";
  main.removeAttribute("aria-busy");
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function visit() {
  takeTokenFromAddress();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const [thisVisit, place] = [++visits, currentPlace()];
  const section = sectionAt(place);
  main.setAttribute("aria-busy", "true");
  const page = await draw(section, place);
  if (thisVisit === visits) show(page, section);
}

addEventListener("hashchange", visit);
finishSignIn().then(visit, async (error) => show(await signInPage(error)));
