// Which entries the controls above the graph ask for.

const isDefinition = node => node.status === "definition";

function startFilters(nodes, onChange) {
  const form = byId("graph-filters"), controls = form.elements, buttons = every("button[data-status]", form);
  const statuses = () => buttons.filter(button => button.ariaPressed === "true").map(button => button.dataset.status);
  const isFiltering = () => Boolean(controls.paper.value || statuses().length);
  let wantsLemmas = controls.lemmas.checked;

  function matching() {
    const paper = controls.paper.value, wanted = statuses();
    return nodes.filter(({ tags }) => (!paper || tags.has(paper)) && (!wanted.length || wanted.some(it => tags.has(it))));
  }

  /** Those of them that the two switches leave. */
  function unfolded() {
    const passing = matching().filter(node => !node.detail || controls[node.detail].checked);
    if (controls.lemmas.checked) return passing;
    // A definition that only hidden statements mention would be clutter.
    const mentioned = reach(passing.filter(node => !isDefinition(node)), node => node.uses.filter(isDefinition));
    return passing.filter(node => !isDefinition(node) || mentioned.has(node));
  }

  function changed(control) {
    // A filter starts with all that it counts. Without one, the reader's own choice comes back.
    if (control === controls.paper || buttons.includes(control)) controls.lemmas.checked = isFiltering() || wantsLemmas;
    if (!isFiltering()) wantsLemmas = controls.lemmas.checked;
    onChange(control);
  }

  form.addEventListener("input", event => changed(event.target));
  for (const button of buttons) button.addEventListener("click", () => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    changed(button);
  });
  byId("graph-unfold").addEventListener("click", () => {
    controls.lemmas.checked = controls.definitions.checked = true;
    controls.lemmas.focus();
    changed(controls.lemmas);
  });
  return { controls, matching, unfolded, isFiltering };
}
