// Draws the view that the address names: "#?q=words" is the log, and "#/path:section?what-if" a node.

const main = document.querySelector("main");
const byAddress = new Map(named.map((node) => [node.address, node]));
// For each entry of the browser's history, how far the reader had scrolled and how many rows were drawn.
const visits = new Map();
let visit = null;
let logAddress = "#";

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Changes the address without adding to the history, so that Back leaves the view and does not undo a key. */
function setAddress(address) {
  history.replaceState(history.state, "", address);
}

function viewFor(address, filters) {
  if (!address) {
    logAddress = `#?${filters}`;
    return logView(filters, visit.shown, (changed) => setAddress((logAddress = `#?${changed}`)));
  }
  const node = byAddress.get(address);
  if (!node) return notFoundView();
  return noteView(node, logAddress, filters.has("what-if"), (isAsked) =>
    setAddress(`#${address}${isAsked ? "?what-if" : ""}`),
  );
}

function show(event) {
  const [place, query] = location.hash.slice(1).split("?", 2);
  const address = decoded(place).split(":")[0];
  const isReturn = visits.has(history.state);
  visit = visits.get(history.state) ?? { top: 0, shown: {} };
  fill(main, viewFor(address, new URLSearchParams(query)));
  const heading = main.querySelector("h1");
  document.title = address ? `${heading.textContent} · ${page.title}` : page.title;
  if (event) heading.focus({ preventScroll: true });
  const section = !isReturn && place.includes(":") && document.getElementById(decoded(place));
  if (section) section.scrollIntoView();
  else scrollTo(0, visit.top);
}

function rememberVisit() {
  if (!history.state) history.replaceState(`${Date.now()} ${visits.size}`, "");
  visits.set(history.state, Object.assign(visit, { top: scrollY }));
}

history.scrollRestoration = "manual";
addEventListener("hashchange", show);
// A link is clicked, also by keyboard, before the address changes and the browser moves the page.
addEventListener("click", rememberVisit, true);
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
  const search = main.querySelector("input");
  if (search) event.preventDefault();
  search?.focus();
});
show();
prepareSearch();
