// The graph, its filters, and the entry that is open.

const byId = id => document.getElementById(id);
const every = (selector, within = document) => [...within.querySelectorAll(selector)];

function startExplorer() {
  const canvas = byId("graph-canvas"), lines = byId("graph-lines"), panel = byId("entry-panel");
  const controls = byId("graph-filters").elements, statusButtons = every("button[data-status]");
  const nodes = every(".node", canvas).map(element => ({ element, ...element.dataset }));
  const named = new Map(nodes.map(node => [node.entry, node]));
  for (const node of nodes) node.uses = node.uses.split(" ").filter(Boolean).map(id => named.get(id));
  const headings = every(".group-name", canvas);
  let selected = null, focused = null, shown = new Set(), drawn = [], laidOutAt = 0;

  const restsOn = node => reach([node], other => other.uses);
  const isDefinition = node => node.status === "definition";
  const isWide = () => getComputedStyle(panel).position === "sticky";

  function wanted() {
    if (focused) {
      const cone = restsOn(focused).add(focused);
      return nodes.filter(node => cone.has(node) && (controls.definitions.checked || !isDefinition(node)));
    }
    const statuses = statusButtons.filter(b => b.ariaPressed === "true").map(b => b.dataset.status);
    const words = controls.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const passing = nodes.filter(node =>
      (!controls.paper.value || node.group === controls.paper.value) &&
      (!statuses.length || statuses.includes(node.status)) &&
      words.every(word => node.words.includes(word)) &&
      (words.length || !node.detail || controls[node.detail].checked));
    // A definition that only hidden statements mention would be clutter.
    const mentioned = reach(passing.filter(node => !isDefinition(node)), node => node.uses.filter(isDefinition));
    return passing.filter(node => words.length || !isDefinition(node) || mentioned.has(node) || controls.lemmas.checked);
  }

  function draw(alsoShow) {
    const chosen = new Set(wanted());
    shown = new Set(nodes.filter(node => chosen.has(node) || node === alsoShow));
    for (const node of nodes) node.element.hidden = !shown.has(node);
    for (const node of shown) node.width = node.element.offsetWidth;
    laidOutAt = canvas.parentElement.clientWidth;
    const edges = shownEdges(shown), width = canvas.clientWidth;
    let top = 0, widest = width;
    drawn = [];
    const place = members => {
      const { bottom, right } = layOutGroup(members, edges, width, top, drawn);
      [top, widest] = [bottom + 34, Math.max(widest, right)];
    };
    for (const heading of headings) {
      const members = focused ? [] : [...shown].filter(node => node.group === heading.dataset.group);
      heading.hidden = !members.length;
      if (!members.length) continue;
      heading.style.top = `${top}px`;
      top += heading.offsetHeight + 14;
      place(members);
    }
    if (focused) place([...shown]);
    else for (const [from, used] of edges) for (const to of used) {
      if (from.group !== to.group) drawn.push({ from, to, boxes: [from, to], across: true });
    }
    for (const node of shown) {
      Object.assign(node.element.style, { left: `${node.x - node.width / 2}px`, top: `${node.y}px` });
    }
    canvas.style.height = `${Math.max(top - 24, 0)}px`;
    lines.style.width = `${widest}px`;
    lines.replaceChildren(...drawn.map(edge => {
      edge.path = document.createElementNS(lines.namespaceURI, "path");
      edge.path.setAttribute("d", pathThrough(edge.boxes));
      edge.path.classList.toggle("across", Boolean(edge.across));
      return edge.path;
    }));
    byId("graph-count").textContent = focused
      ? `${focused.element.textContent.trim()} and all that it rests on.`
      : shown.size ? `${shown.size} of ${nodes.length} entries shown.` : "Nothing matches these filters.";
    byId("graph-everything").hidden = !focused;
    highlight();
  }

  function highlight() {
    // Where only one statement's supports are drawn, lighting them all would single nothing out.
    const isLit = shown.has(selected) && selected !== focused, beneath = isLit ? restsOn(selected) : new Set();
    const stop = shown.has(selected) ? selected : [...shown].sort((a, b) => a.y - b.y || a.x - b.x)[0];
    canvas.classList.toggle("has-selection", isLit);
    for (const node of nodes) {
      node.element.classList.toggle("beneath", beneath.has(node));
      node.element.ariaCurrent = node === selected ? "true" : null;
      node.element.tabIndex = node === stop ? 0 : -1;
    }
    for (const { from, path } of drawn) {
      const lit = isLit && (from === selected || beneath.has(from));
      if (path.classList.toggle("beneath", lit)) lines.append(path);
    }
  }

  function open(node) {
    selected = node;
    for (const article of panel.children) article.hidden = article.id !== (node?.entry ?? "entry-none");
    panel.scrollTop = 0;
    if (!node || shown.has(node)) return highlight();
    focused = null;
    draw(node);
  }

  function visit(node, fromGraph) {
    if (node !== selected) history.pushState(null, "", `#${node?.entry ?? "the-graph"}`);
    open(node);
    if (!node) return;
    if (!isWide()) byId(node.entry).focus();
    else if (!fromGraph) {
      node.element.scrollIntoView({ block: "nearest" });
      byId(node.entry).focus({ preventScroll: true });
    }
    if (!isWide()) panel.scrollIntoView();
  }

  function followAddress() {
    const id = location.hash.slice(1);
    const node = nodes.find(({ entry }) => [entry, encodeURIComponent(entry)].includes(id));
    if (node || ["", "the-graph"].includes(id)) open(node ?? null);
    if (node) (isWide() ? node.element : panel).scrollIntoView({ block: isWide() ? "nearest" : "start" });
  }

  function neighbour(node, key) {
    const inOrder = [...shown].sort((a, b) => a.y - b.y || a.x - b.x), place = inOrder.indexOf(node);
    const distance = other => Math.abs(other.y - node.y) * 8 + Math.abs(other.x - node.x);
    const nearest = others => others.sort((a, b) => distance(a) - distance(b))[0];
    return {
      ArrowLeft: inOrder[place - 1], ArrowRight: inOrder[place + 1], Home: inOrder[0], End: inOrder.at(-1),
      ArrowUp: nearest(inOrder.filter(other => other.y < node.y)),
      ArrowDown: nearest(inOrder.filter(other => other.y > node.y)),
    }[key];
  }

  function trace(event) {
    const node = named.get(event.target.closest?.(".node:hover, .node:focus-visible")?.dataset.entry);
    for (const { from, to, path } of drawn) {
      if (path.classList.toggle("traced", node === from || node === to)) lines.append(path);
    }
  }

  function refilter(event) {
    if (event.target !== controls.definitions) focused = null;
    draw();
  }

  document.addEventListener("click", event => {
    const target = event.target.closest("a[href^='#'], button");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const node = named.get(target.getAttribute("href")?.slice(1));
    if (node) {
      event.preventDefault();
      visit(node, canvas.contains(target));
    } else if (target.dataset.status) {
      target.ariaPressed = String(target.ariaPressed !== "true");
      refilter(event);
    } else if (target.matches(".back")) {
      (shown.has(selected) ? selected.element : controls.search).focus();
    } else if (target.matches(".isolate, #graph-everything")) {
      focused = target.matches(".isolate") ? selected : null;
      draw(selected);
      byId("the-graph").scrollIntoView();
      selected?.element.focus();
    }
  });
  document.addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const node = canvas.contains(event.target) && named.get(event.target.dataset.entry);
    const next = node && neighbour(node, event.key);
    if (next) {
      [node.element.tabIndex, next.element.tabIndex] = [-1, 0];
      next.element.focus();
    } else if (event.key === "/" && event.target !== controls.search) controls.search.focus();
    else if (event.key === "Escape" && panel.contains(event.target) && shown.has(selected)) selected.element.focus();
    else if (event.key === "Escape" && node) visit(null);
    else return;
    event.preventDefault();
  });
  byId("graph-filters").addEventListener("input", refilter);
  byId("graph-filters").addEventListener("submit", event => {
    event.preventDefault();
    const exact = [...shown].find(node => node.entry === controls.search.value.trim());
    if (shown.size) visit(exact ?? [...shown][0], false);
  });
  for (const type of ["pointerover", "pointerleave", "focusin", "focusout"]) canvas.addEventListener(type, trace);
  addEventListener("popstate", followAddress);
  addEventListener("resize", () => canvas.parentElement.clientWidth !== laidOutAt && draw(selected));
  open(null);
  draw();
  followAddress();
  // The browser scrolls to the address by itself as the page loads, and knows nothing of the graph.
  addEventListener("load", () => requestAnimationFrame(followAddress));
}
