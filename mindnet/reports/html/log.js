// The log: every decision in one list, with search and filters.

const ROWS_AT_ONCE = 100;
const FEW_ROWS = 20;
const GROUPS = ["Needs attention", "Standing", "Fallen"];
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&#x27;": "'" };

/** Returns a node's place in the log: its group, and within the first group its urgency. */
function rankOf(node) {
  if (node.state) return node.state === "fallen" ? [2, 0] : [0, 0];
  return node.findings.some((finding) => finding.severity !== "info") ? [0, 1] : [1, 0];
}

const logOrder = named
  .map((node) => ({ node, rank: rankOf(node), date: node.date ?? "" }))
  .sort((a, b) => a.rank[0] - b.rank[0] || a.rank[1] - b.rank[1] || (a.date < b.date) - (a.date > b.date));

function plainTextOf(node) {
  const html = htmlOf(node) ?? "";
  return html.replace(/<\/?(?:a|code|em|strong|mark|s)\b[^>]*>|<([^>]*)>|&[#\w]+;/g, (found, block) =>
    block ? " " : (ENTITIES[found] ?? ""),
  );
}

function folded(text) {
  return text.normalize("NFC").toLowerCase();
}

/** Returns the node's title and all its words, in lower case. They are made once, when first needed. */
function searchedIn(node) {
  node.searched ??= {
    title: folded(`${node.number ?? ""} ${node.title}`),
    all: folded(`${node.title} ${node.path ?? ""} ${node.status ?? ""} ${plainTextOf(node)}`),
  };
  return node.searched;
}

/** Prepares the search in short steps after the page has opened, so that the first key need not wait for it. */
function prepareSearch(from = 0) {
  named.slice(from, from + 50).forEach(searchedIn);
  if (from < named.length) setTimeout(prepareSearch, 0, from + 50);
}

/** Returns where a word of the text starts with `word`, or -1. A script without cases has no spaces to rely on. */
function findWord(text, word) {
  let at = text.indexOf(word);
  while (at > 0 && /[\p{Ll}\p{Nd}]/u.test(text[at - 1]) && /^[\p{Ll}\p{Nd}]/u.test(word))
    at = text.indexOf(word, at + 1);
  return at;
}

function excerpt(node, word) {
  const text = plainTextOf(node).normalize("NFC");
  const at = findWord(text.toLowerCase(), word);
  if (at < 0) return null;
  const [start, end] = [Math.max(at - 50, 0), at + word.length];
  const before = start ? `…${text.slice(start, at).replace(/^\S*\s/, "")}` : text.slice(0, at);
  const after = text.slice(end, end + 110) + (end + 110 < text.length ? "…" : "");
  return element("p.remark", {}, before, element("mark", {}, text.slice(at, end)), after);
}

/** Returns what a row says below its title: the successor, or why it needs attention. */
function remarkOn(node) {
  if (node.lastSuccessors.length) return ["Replaced by ", inSentence(node.lastSuccessors, linkTo, 2)];
  if (node.cause) return restsOn(node);
  if (node.disputedBy.length) return ["Contradicted by ", inSentence(node.disputedBy, linkTo, 2)];
  return node.findings.find(({ severity }) => severity !== "info")?.summary;
}

function logRow(node, words) {
  const remark = remarkOn(node);
  const inText = words.find((word) => findWord(searchedIn(node).title, word) < 0);
  return element(
    "li.row",
    {},
    element(
      "div.about",
      {},
      element("h3", {}, linkTo(node)),
      remark && element("p.remark", {}, remark),
      inText && excerpt(node, inText),
    ),
    element("div.badges", {}, !node.isDecision && element("span.type", {}, node.type), badgesOf(node)),
    element("time", {}, node.date),
  );
}

function matching(filters, words) {
  const [status, type, folder] = ["status", "type", "folder"].map((name) => filters.get(name));
  const passes = ({ node }) =>
    (type ? type === "*" || type === node.type : node.isDecision) &&
    (!status || status === node.status) &&
    (!folder || folder === node.folder) &&
    words.every((word) => findWord(searchedIn(node).all, word) >= 0);
  const inTitle = ({ node }) => words.filter((word) => findWord(searchedIn(node).title, word) >= 0).length;
  return logOrder.filter(passes).sort((a, b) => inTitle(b) - inTitle(a));
}

/** Returns the groups of rows. `shown` has how many rows of each group were drawn when the reader left the log. */
function logResults(rows, words, shown) {
  const groups = words.length
    ? [["Matches", rows]]
    : GROUPS.map((name, at) => [name, rows.filter(({ rank }) => rank[0] === at)]);
  return groups.map(([name, members]) => {
    if (!members.length) return null;
    const list = element("ul.rows", {});
    const draw = ({ node }) => logRow(node, words);
    const first = shown[name] ?? (name === GROUPS[0] || words.length ? FEW_ROWS : ROWS_AT_ONCE);
    const more = drawInSteps(list, members, draw, first, ROWS_AT_ONCE, (count) => (shown[name] = count));
    const count = element("span.count", {}, members.length.toLocaleString("en"));
    return element("section", {}, element("h2", {}, name, " ", count), list, more);
  });
}

function filterMenu(name, everything, filters, extra = []) {
  const values = [...new Set(named.map((node) => node[name]).filter(Boolean))].sort();
  const isChoice = values.length > 1 || (values.length && named.some((node) => node.isDecision && !node[name]));
  if (!isChoice) return null;
  const options = [["", everything], ...extra, ...values.map((value) => [value, value])];
  const menu = element(
    "select",
    { name, "aria-label": name },
    options.map(([value, text]) => element("option", { value }, text)),
  );
  menu.value = filters.get(name) ?? "";
  return menu;
}

function emptyLog() {
  const advice = page.isNarrowed
    ? [
        element(
          "p",
          {},
          "No decision is in the part of the vault that was exported. Try it without the filter or the note.",
        ),
      ]
    : [
        element("p", {}, "To begin, write a note like this one, and export the page again:"),
        element(
          "pre",
          {},
          "---\ntype: decision\nstatus: accepted\n---\n# Close on Mondays\n\nbased on:: [[Mondays are quiet]]",
        ),
        element(
          "p",
          {},
          "Numbered records in a folder such as docs/adr need nothing more. To see what mindnet finds, run ",
          element("code", {}, "mindnet doctor"),
          ".",
        ),
      ];
  return element("div.text", {}, element("h2", {}, "No decisions yet"), advice);
}

/** Returns the log. `onChange` gets the filters whenever the reader changes them. */
function logView(filters, shown, onChange) {
  const heading = element("h1", { tabIndex: -1 }, page.title);
  const decisions = logOrder.filter(({ node }) => node.isDecision);
  if (!decisions.length) return [heading, emptyLog()];
  const results = element("div", {});
  const summary = element("p.facts", { role: "status" });
  const draw = () => {
    const words = folded(filters.get("q") ?? "")
      .split(/\s+/)
      .filter(Boolean);
    const rows = matching(filters, words);
    const total = filters.get("type") ? counted(named.length, "note") : counted(decisions.length, "decision");
    summary.textContent = String(filters) ? `${rows.length.toLocaleString("en")} of ${total}` : total;
    const nothing = element("p.nothing", {}, "Nothing matches. ", element("a", { href: "#" }, "Show all decisions"));
    fill(results, rows.length ? logResults(rows, words, shown) : nothing);
  };
  const oninput = ({ target }) => {
    if (target.value) filters.set(target.name, target.value);
    else filters.delete(target.name);
    for (const group of Object.keys(shown)) delete shown[group];
    onChange(filters);
    draw();
  };
  const search = { type: "search", name: "q", value: filters.get("q") ?? "", placeholder: "Search titles and text" };
  const controls = element(
    "div.controls",
    { role: "search", oninput },
    element("input", { ...search, "aria-label": "Search", "aria-keyshortcuts": "/", autocomplete: "off" }),
    filterMenu("status", "Any status", filters),
    filterMenu("type", "Decisions", filters, [["*", "Any type"]]),
    filterMenu("folder", "Any folder", filters),
  );
  draw();
  return [heading, summary, controls, results];
}
