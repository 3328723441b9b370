// What all parts of the page share.

const byId = id => document.getElementById(id);
const every = (selector, within = document) => [...within.querySelectorAll(selector)];

/** A new element. Strings among its children stay text. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A formula or a table that cannot be broken any further is set smaller, and scrolls only if that is not enough. */
function fitFormulas(within) {
  const lines = every(".formulas dd, .proof p, .example .numbers, .table-scroller", within).filter(line => line.offsetParent);
  for (const line of lines) line.style.fontSize = "";
  const shares = lines.map(line => line.clientWidth / line.scrollWidth);
  lines.forEach((line, i) => {
    const size = parseFloat(getComputedStyle(line).fontSize);
    if (shares[i] < 1) line.style.fontSize = `${Math.max(size * shares[i] * 0.96, 10)}px`;
  });
}
