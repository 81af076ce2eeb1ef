// The nodes that mindnet wrote into the page, and the small pieces that show one.

const page = JSON.parse(document.getElementById("data").textContent);
const nodes = page.nodes;
const LISTS = ["reasons", "dependants", "inside", "successors", "lastSuccessors", "amendedBy", "disputedBy"];
const LONGEST_LINK = 130;
const STATES = {
  fallen: { mark: "✕", words: "fallen" },
  disputed: { mark: "?", words: "disputed" },
  doubtful: { mark: "!", words: "reason in doubt" },
};

// Turn positions into nodes, and add the two lists that are others read backwards.
nodes.forEach((node, position) => {
  Object.assign(node, { position, replaces: [], amends: [], cause: nodes[node.cause] });
  for (const list of LISTS) node[list] = (node[list] ?? []).map((other) => nodes[other]);
  node.findings ??= [];
  node.missing ??= [];
});
for (const node of nodes) {
  for (const successor of node.successors) successor.replaces.push(node);
  for (const amendment of node.amendedBy) amendment.amends.push(node);
}
const named = nodes.filter((node) => node.address);

/** Returns the HTML that mindnet rendered for the node, or undefined if its text is not published. */
function htmlOf(node) {
  return document.getElementById(`text-${node.position}`)?.textContent;
}

/** Follows one of the lists from `start`, breadth first. Returns each node reached, with its parent and depth. */
function follow(start, list) {
  const seen = new Set(start);
  const queue = start.map((node) => ({ node, depth: 0 }));
  for (const { node: parent, depth } of queue) {
    for (const node of parent[list]) {
      if (!seen.has(node)) queue.push({ node, parent, depth: depth + 1 });
      seen.add(node);
    }
  }
  return queue.slice(start.length);
}

function numberOf(node) {
  return node.number && element("span.number", {}, `${node.number} `);
}

function linkTo(node) {
  if (!node.address) return element("span.unnamed", {}, "a note that is not published");
  const title =
    node.title.length > LONGEST_LINK ? `${node.title.slice(0, LONGEST_LINK).replace(/\s+\S*$/, "")} …` : node.title;
  return element("a", { href: `#${node.address}` }, numberOf(node), title);
}

function badge(kind, mark, words) {
  return element(`span.badge.${kind}`, {}, mark && element("b", { "aria-hidden": "true" }, mark), words);
}

/** Returns the status and the state. Each state has a sign and words of its own, besides its colour. */
function badgesOf(node) {
  const state = STATES[node.state];
  if (node.state === "fallen") return badge("fallen", state.mark, node.status);
  return [node.status && badge("status", "", node.status), state && badge(node.state, state.mark, state.words)];
}

/** Returns a sentence such as "Rests on X, which has fallen.". */
function restsOn(node) {
  const { cause, reasons } = node;
  const how = { fallen: "has fallen", disputed: "is disputed" }[cause.state] ?? "is in doubt";
  return [reasons.includes(cause) ? "Rests on " : "Rests indirectly on ", linkTo(cause), `, which ${how}.`];
}
