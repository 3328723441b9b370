// The graph or the search's results, and the entry that is open.

function startExplorer() {
  const canvas = byId("graph-canvas"), lines = byId("graph-lines"), panel = byId("entry-panel");
  const nodes = every(".node", canvas).map(element => ({ element, ...element.dataset }));
  const named = new Map(nodes.map(node => [node.entry, node]));
  for (const node of nodes) {
    node.uses = node.uses.split(" ").filter(Boolean).map(id => named.get(id));
    node.tags = new Set(node.tags.split(" "));
  }
  const filters = startFilters(nodes, refilter), { controls } = filters, search = searcher(controls.search);
  const headings = every(".group-name", canvas), results = byId("search-results");
  let selected = null, focused = null, shown = new Set(), drawn = [], laidOutAt = innerWidth;

  const restsOn = node => reach([node], other => other.uses);
  const isWide = () => getComputedStyle(panel).position === "sticky";
  const isSearching = () => Boolean(controls.search.value.trim());

  function wanted() {
    if (!focused) return filters.unfolded();
    const cone = restsOn(focused);
    return nodes.filter(node => node === focused || cone.has(node) && (controls.definitions.checked || !isDefinition(node)));
  }

  function show() {
    results.hidden = !isSearching();
    canvas.parentElement.hidden = byId("graph-hint").hidden = isSearching();
    byId("graph-everything").hidden = !focused;
    byId("graph-unfold").hidden = true;
    if (isSearching()) list();
    else draw();
    highlight();
  }

  function list() {
    const allowed = new Set(filters.matching().map(node => node.element)), all = search(controls.search.value);
    const found = all.filter(it => !filters.isFiltering() || allowed.has(it));
    results.replaceChildren(...found.map(searchResult));
    shown = new Set();
    byId("graph-count").textContent =
      all.length > found.length ? `${found.length} found, and ${all.length - found.length} outside the filters.`
      : found.length ? `${found.length} found, best first.`
      : "Nothing has all of these words.";
  }

  function draw() {
    shown = new Set(wanted());
    for (const node of nodes) node.element.hidden = !shown.has(node);
    for (const node of shown) node.width = node.element.offsetWidth;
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
    const folded = filters.matching().length - shown.size;
    byId("graph-count").textContent =
      focused ? `${focused.element.querySelector("span").textContent} and all that it rests on.`
      : folded ? `${shown.size} shown, and ${folded} folded away.`
      : shown.size ? `${shown.size} of ${nodes.length} entries shown.`
      : "Nothing matches these filters.";
    byId("graph-unfold").hidden = Boolean(focused) || !folded;
  }

  function highlight() {
    // Where only one statement's supports are drawn, lighting them all would single nothing out.
    const isLit = selected && selected !== focused && !isSearching(), beneath = isLit ? restsOn(selected) : new Set();
    const stop = shown.has(selected) ? selected : [...shown].sort((a, b) => a.y - b.y || a.x - b.x)[0];
    byId("graph-hint").textContent = isLit && !shown.has(selected)
      ? "The open entry is not among those shown." : "A line runs down to what an entry rests on.";
    canvas.classList.toggle("has-selection", Boolean(isLit));
    for (const link of every("a", results)) link.ariaCurrent = link.getAttribute("href") === `#${selected?.entry}` || null;
    for (const node of nodes) {
      node.element.classList.toggle("beneath", beneath.has(node));
      node.element.ariaCurrent = node === selected ? "true" : null;
      node.element.tabIndex = node === stop ? 0 : -1;
    }
    for (const { from, path } of drawn) {
      const lit = Boolean(isLit) && (from === selected || beneath.has(from));
      if (path.classList.toggle("beneath", lit)) lines.append(path);
    }
  }

  /** The graph stays as it is, even if the entry is not in it, so that the reader keeps their place. */
  function open(node) {
    selected = node;
    for (const article of panel.children) article.hidden = article.id !== (node?.entry ?? "entry-none");
    byId("entry-unknown").hidden = true;
    panel.scrollTop = 0;
    if (node) complete(byId(node.entry), node);
    highlight();
  }

  function complete(article, node) {
    const chip = ({ entry, status, element: drawing }) =>
      element("a", { href: `#${entry}`, className: status, title: status }, ...drawing.cloneNode(true).children);
    const statements = [...restsOn(node)].filter(other => !isDefinition(other));
    article.querySelector(".rests-on .chips")?.replaceChildren(...statements.map(chip));
    fitFormulas(article);
  }

  function visit(node, fromGraph) {
    if (node !== selected || location.hash.includes("-")) history.pushState(null, "", `#${node?.entry ?? "the-graph"}`);
    open(node);
    if (!node) return;
    if (!isWide()) byId(node.entry).focus();
    else if (!fromGraph) {
      if (shown.has(node)) node.element.scrollIntoView({ block: "nearest" });
      byId(node.entry).focus({ preventScroll: true });
    }
    if (!isWide()) panel.scrollIntoView();
  }

  function followAddress() {
    const isAddressed = id => [id, encodeURIComponent(id)].includes(location.hash.slice(1));
    const node = nodes.find(({ entry }) => isAddressed(entry));
    const isUnknown = location.hash && !node && !every("[id]").some(({ id }) => isAddressed(id));
    if (node || isUnknown || ["", "the-graph"].some(isAddressed)) open(node ?? null);
    if (isUnknown) {
      byId("entry-unknown").hidden = false;
      byId("entry-unknown").querySelector("code").textContent = location.hash;
    }
    if (isWide() && shown.has(node)) node.element.scrollIntoView({ block: "nearest" });
    else if (node || isUnknown) (isWide() ? byId("the-graph") : panel).scrollIntoView();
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

  function refilter(control) {
    if (control !== controls.definitions) focused = null;
    show();
  }

  document.addEventListener("click", event => {
    const target = event.target.closest("a[href^='#'], button");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const node = named.get(target.getAttribute("href")?.slice(1));
    if (node) {
      event.preventDefault();
      visit(node, canvas.contains(target) || results.contains(target));
    } else if (target.matches(".back")) {
      (shown.has(selected) ? selected.element : controls.search).focus();
    } else if (target.matches(".isolate, #graph-everything")) {
      focused = target.matches(".isolate") ? selected : null;
      controls.search.value = "";
      show();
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
    } else if (event.key === "/" && !event.target.matches("[type=search], [type=text]")) controls.search.focus();
    else if (event.key === "Escape" && panel.contains(event.target) && shown.has(selected)) selected.element.focus();
    else if (event.key === "Escape" && node) visit(null);
    else return;
    event.preventDefault();
  });
  byId("graph-filters").addEventListener("submit", event => {
    event.preventDefault();
    const best = isSearching() && results.querySelector("a"), node = best && named.get(best.getAttribute("href").slice(1));
    if (node) visit(node, false);
    else if (best) best.click();
  });
  for (const details of every("#the-trust details")) details.addEventListener("toggle", () => fitFormulas(details));
  for (const type of ["pointerover", "pointerleave", "focusin", "focusout"]) canvas.addEventListener(type, trace);
  addEventListener("popstate", followAddress);
  addEventListener("resize", () => {
    if (innerWidth === laidOutAt) return;
    laidOutAt = innerWidth;
    show();
    fitFormulas(document);
  });
  open(null);
  show();
  fitFormulas(document);
  followAddress();
  // The browser scrolls to the address by itself as the page loads, and knows nothing of the graph.
  addEventListener("load", () => requestAnimationFrame(followAddress));
  document.fonts.addEventListener("loadingdone", () => fitFormulas(document));
}
