// The map around one node, its line of successors, and "What if this is wrong?".

const CARDS_AT_FIRST = 5;

function card(node, tag = "li", isCurrent = false) {
  const title = isCurrent ? element("strong", { "aria-current": "page" }, numberOf(node), node.title) : linkTo(node);
  const facts = element("div.badges", {}, element("span.type", {}, node.type), badgesOf(node));
  return element(`${tag}.card`, { node, title: node.title ?? "" }, title, node.address && facts);
}

function emptyCard({ question, wanted }) {
  const facts = element("div.badges", {}, element("span.type", {}, wanted ? `missing ${wanted}` : "missing reason"));
  return element("li.card.missing", {}, element("span", {}, question), facts);
}

/** Returns one side of the map. Nodes in doubt come first, and those without a name last. */
function side(name, heading, members, node, draw) {
  const order = (member) => (member.state ? 0 : member.address ? 1 : 2);
  const missing = node.missing.filter((step) => step.side === name);
  const list = element("ul", {}, missing.map(emptyCard));
  const more = drawInSteps(
    list,
    members.toSorted((a, b) => order(a) - order(b)),
    draw,
    CARDS_AT_FIRST,
    50,
  );
  const count = members.length > 1 && element("span.count", {}, members.length.toLocaleString("en"));
  const cards = list.children.length ? element("div.cards", {}, list) : element("p.nothing", {}, "None linked");
  return element(`div.side.${name}`, {}, element("h2", {}, heading, " ", count), cards, more);
}

function relatedRow(heading, members, name = "ul", draw = (member) => card(member)) {
  const list = element(name, {});
  const more = drawInSteps(list, members, draw, 6, 50);
  return members.length > 0 && element("div.related", {}, element("h2", {}, heading), list, more);
}

/** Returns what the node replaced and what replaced it: as one line with arrows, unless that forks or is long. */
function lineOfSuccessors(node) {
  const [earlier, later] = ["replaces", "successors"].map((list) => follow([node], list));
  const [before, after] = [earlier, later].map((steps) => steps.map((step) => step.node));
  const line = [...before.toReversed(), node, ...after];
  const isStraight = [earlier, later].every((steps) => steps.every(({ depth }, at) => depth === at + 1));
  if (line.length === 1) return null;
  if (!isStraight || line.length > 6) return [relatedRow("Replaces", before), relatedRow("Replaced by", after)];
  return relatedRow("Line of successors", line, "ol.line", (member) => card(member, "li", member === node));
}

function impactList(impact) {
  const shown = impact.filter(({ node }) => node.address);
  const unnamed = impact.length - shown.length;
  const direct = impact.filter(({ depth }) => depth === 1).length;
  const how = ({ parent, depth }) => (depth === 1 ? "directly" : [`${depth} steps away, through `, linkTo(parent)]);
  const item = (step) =>
    element("li", {}, linkTo(step.node), element("span.remark", {}, `${step.node.type} · `, how(step)));
  if (!impact.length) return element("p", {}, "Nothing that stands rests on this, so nothing else would be in doubt.");
  const total = element("strong", {}, `${counted(impact.length, "note")} would be in doubt`);
  const rest = unnamed > 0 && ` ${counted(unnamed, "of them is", "of them are")} not published.`;
  return [
    element("p", {}, total, direct < impact.length ? `, ${direct.toLocaleString("en")} of them directly.` : ".", rest),
    shown.length > 0 && element("ul", { tabIndex: 0, "aria-label": "Would be in doubt" }, shown.map(item)),
  ];
}

/** Returns the map. `isAsked` says whether "what if" is on, and `onAsk` is told when the reader switches it. */
function mapView(node, isAsked, onAsk) {
  const impact = follow([node, ...node.inside], "dependants");
  const affected = new Set(impact.map((step) => step.node));
  const mark = (made) => {
    const isMarked = isAsked && affected.has(made.node);
    made.classList.toggle("affected", isMarked);
    made.querySelector(".if-wrong")?.remove();
    if (isMarked) (made.querySelector(".badges") ?? made).append(badge("if-wrong", "!", "would be in doubt"));
    return made;
  };
  const draw = (member) => mark(card(member));
  const answer = element("div.impact", { role: "status" });
  const button = element("button.what-if", { type: "button" }, "What if this is wrong?");
  const direct = impact.filter(({ depth }) => depth === 1).map((step) => step.node);
  const around = () => [
    side("reasons", "Reasons", node.reasons, node, draw),
    element("div.centre", {}, element("div", {}, card(node, "div", true), button)),
    side("dependants", "What rests on it", direct, node, draw),
  ];
  const isAlone = !node.reasons.length && !direct.length && !node.missing.length;
  const alone = element("p.nothing", {}, "No reasons are linked, and nothing that stands rests on it.");
  const map = element(
    "section.map",
    { "aria-label": "Map" },
    isAlone ? element("div.alone", {}, alone, button) : element("div.around", {}, around()),
    answer,
    lineOfSuccessors(node),
    relatedRow(
      "Amends",
      node.amends.filter((other) => !node.reasons.includes(other)),
    ),
    relatedRow("Amended by", node.amendedBy),
    relatedRow(
      "Sections with a page of their own",
      node.inside.filter((inner) => inner.address),
    ),
  );
  const update = () => {
    button.setAttribute("aria-pressed", isAsked);
    map.querySelectorAll(".card").forEach(mark);
    fill(answer, isAsked && impactList(impact));
  };
  button.onclick = () => {
    isAsked = !isAsked;
    update();
    onAsk(isAsked);
  };
  update();
  return map;
}
