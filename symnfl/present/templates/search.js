// Ranks as `symnfl find` does: `words` and `score` follow ranking.py, and the page holds its tables.

/** The function from a query to the elements that match it, best first. */
function searcher(box) {
  const rewrites = JSON.parse(box.dataset.rewrites).map(([pattern, text]) => [new RegExp(pattern, "g"), text]);
  const tables = every("[data-search]").map(it => [it, new Map(Object.entries(JSON.parse(it.dataset.search)))]);

  function words(query) {
    const text = rewrites.reduce((text, rewrite) => text.replace(...rewrite), query.normalize("NFKC").toLowerCase());
    return text.match(new RegExp(box.dataset.word, "g")) ?? [];
  }

  function score(stems, table) {
    const worth = term => {
      const longer = /[0-9]$/.test(term) ? [] : [...table].filter(([other]) => other.startsWith(term));
      return Math.max(table.get(term) ?? 0, ...longer.map(([, weight]) => weight / 2));
    };
    if (!stems.every(worth)) return 0;
    const phrases = stems.slice(1).map((stem, i) => `${stems[i]} ${stem}`);
    return [...stems, ...phrases].reduce((sum, term) => sum + worth(term), 0) + (table.get(`=${stems.join(" ")}`) ?? 0);
  }

  return query => {
    const stems = words(query), scored = stems.length ? tables.map(([it, table]) => [it, score(stems, table)]) : [];
    return scored.filter(([, points]) => points).sort((a, b) => b[1] - a[1]).map(([it]) => it);
  };
}

/** A link to an entry, or to another part of the page, with its source and what it says. */
function searchResult(found) {
  const { entry, status = "", title, source, about } = found.dataset;
  const name = entry ? [...found.children].map(child => child.cloneNode(true)) : [title];
  const link = element("a", { href: `#${entry ?? found.id}`, className: status },
    element("b", {}, ...name), element("small", {}, source), element("span", {}, about));
  return element("li", {}, link);
}
