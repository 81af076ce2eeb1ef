// Helpers that build elements. A string always becomes text, never markup.

/** Returns an element for a name such as "p.facts". Properties that start with "aria-" and "role" are attributes. */
function element(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("aria-") || key === "role") made.setAttribute(key, value);
    else made[key] = value;
  }
  fill(made, children);
  return made;
}

/** Replaces an element's children. Lists are flattened, and empty values are skipped. */
function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) parent.append(child);
}

function counted(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

/** Returns the first few items joined as in a sentence: "a, b and 3 more". */
function inSentence(items, draw, most = 5) {
  const shown = items.slice(0, most).map(draw);
  if (items.length > most) shown.push(`${(items.length - most).toLocaleString("en")} more`);
  return shown.map((item, at) => [at === 0 ? "" : at === shown.length - 1 ? " and " : ", ", item]);
}

/** Draws the first items into `list`, and returns the button that draws more. `onMore` gets the number drawn. */
function drawInSteps(list, items, draw, first, step, onMore = () => {}) {
  let drawn = 0;
  const button = element("button.more", { type: "button" });
  const add = (count) => {
    const added = items.slice(drawn, drawn + count).map(draw);
    list.append(...added);
    drawn += added.length;
    const left = items.length - drawn;
    button.hidden = left === 0;
    button.textContent = left > step ? `Show ${step} more of ${left.toLocaleString("en")}` : `Show ${left} more`;
    return added;
  };
  button.onclick = () => {
    add(step)[0].querySelector("a")?.focus({ preventScroll: true });
    onMore(drawn);
  };
  add(first);
  return button;
}
