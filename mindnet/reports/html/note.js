// The page of one node: its title, banner, map, text and findings.

function whatHoldsNow(node) {
  const stands = node.lastSuccessors.filter((successor) => successor.state !== "fallen");
  if (stands.length) return [" What holds now: ", inSentence(stands, linkTo), "."];
  if (!node.lastSuccessors.length) return " No successor is recorded.";
  return [" It was replaced by ", inSentence(node.lastSuccessors, linkTo), ", which no longer holds either."];
}

function banner(node) {
  if (!node.state) return null;
  const [headline, details] = {
    fallen: () => ["This no longer holds.", whatHoldsNow(node)],
    disputed: () => [
      "This is disputed.",
      node.disputedBy.length > 0 && [" It is contradicted by ", inSentence(node.disputedBy, linkTo), "."],
    ],
    doubtful: () => [
      "A reason for this is in doubt.",
      [" ", restsOn(node), node.cause.lastSuccessors.length > 0 && whatHoldsNow(node.cause)],
    ],
  }[node.state]();
  const mark = element("b", { "aria-hidden": "true" }, STATES[node.state].mark);
  return element(
    `div.banner.${node.state}`,
    { role: "note" },
    mark,
    element("p", {}, element("strong", {}, headline), details),
  );
}

function textOf(node) {
  const html = htmlOf(node);
  if (html === undefined) return element("p.nothing", {}, "The text of this note is not published.");
  // mindnet has escaped all of a note's own HTML.
  const text = element("article", { id: `${node.address}:text` });
  text.innerHTML = html;
  // What scrolls sideways must be reachable by keyboard.
  for (const wide of text.querySelectorAll("pre, table")) wide.tabIndex = 0;
  return text;
}

function findingItem({ code, severity, summary, quotes, lines, about }) {
  const subjects = [
    ...about.map((other) => linkTo(nodes[other])),
    ...(about.length ? [] : quotes.map((words) => `“${words}”`)),
  ];
  const where = lines.length > 0 && [lines.length > 1 ? " · lines " : " · line ", inSentence(lines, String)];
  return element(
    "li",
    {},
    badge(severity === "info" ? "status" : "doubtful", "", severity),
    element(
      "div",
      {},
      element("p", {}, summary, subjects.length > 0 && [" See ", inSentence(subjects, (subject) => subject), "."]),
      element("p.remark", {}, element("code", {}, code), where),
    ),
  );
}

function findingsOf(node) {
  if (!node.findings.length) return null;
  return element(
    "section.findings",
    {},
    element("h2", {}, "Findings"),
    element("ul", {}, node.findings.map(findingItem)),
  );
}

function noteView(node, logAddress, isAsked, onAsk) {
  const toText = element("a.to-text", { href: `#${node.address}:text` }, "To the text ↓");
  return [
    element("nav", {}, element("a", { href: logAddress }, `← ${page.title}`), htmlOf(node) && toText),
    element(node.title.length > 90 ? "h1.long" : "h1", { tabIndex: -1 }, numberOf(node), node.title),
    element(
      "p.facts",
      {},
      element("span.type", {}, node.type),
      badgesOf(node),
      node.date && element("time", {}, node.date),
      node.path && element("span", {}, node.path),
    ),
    banner(node),
    mapView(node, isAsked, onAsk),
    textOf(node),
    findingsOf(node),
  ];
}

function notFoundView() {
  return [
    element("nav", {}, element("a", { href: "#" }, `← ${page.title}`)),
    element("h1", { tabIndex: -1 }, "Not in this page"),
    element("p.nothing", {}, "No decision has this address. It may have been renamed, or left out of this export."),
  ];
}
