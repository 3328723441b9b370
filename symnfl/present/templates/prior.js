// The prior to play with. Weights are scaled to whole numbers, so every figure is an exact fraction.
// Labelling i has + at case e when bit e of i, counted from the left, is 0: so ++, +-, -+, --.

const gcd = (a, b) => (b ? gcd(b, a % b) : a);
const total = numbers => numbers.reduce((sum, number) => sum + number, 0n);
const size = number => (number < 0n ? -number : number);

function fraction(top, bottom, signed = false) {
  const common = gcd(size(top), bottom), sign = top < 0n ? "−" : signed && top ? "+" : "";
  return `${sign}${size(top) / common}${bottom === common ? "" : `/${bottom / common}`}`;
}

/** The numerator and denominator of `3`, `0.25` or `3/8`; null for anything else. */
function readWeight(text) {
  const [, whole, decimals = "", over = "1"] = text.trim().match(/^(\d*)(?:\.(\d*))?(?: *\/ *(\d+))?$/) ?? [];
  return (whole || decimals) && BigInt(over) ? [BigInt(whole + decimals), BigInt(over) * 10n ** BigInt(decimals.length)] : null;
}

/** Makes each row's slider and box set its weight. Gives the function that reads the weights. */
function editWeights(rows, texts, onEdit) {
  const weights = texts.map(readWeight), sliders = rows.map(row => row.querySelector("[type=range]"));

  function placeSliders() {
    const hundredths = weights.map(([top, bottom]) => Number((200n * top / bottom + 1n) / 2n));
    sliders.forEach((slider, i) => Object.assign(slider, { max: Math.max(100, ...hundredths), value: hundredths[i] }));
  }

  rows.forEach((row, i) => {
    const box = row.querySelector("[type=text]");
    box.value = texts[i];
    box.ariaLabel = sliders[i].ariaLabel = `The weight of ${row.dataset.label}`;
    row.addEventListener("input", ({ target }) => {
      if (target !== box) box.value = target.value / 100;
      const weight = readWeight(box.value);
      box.ariaInvalid = String(!weight);
      weights[i] = weight ?? weights[i];
      if (target === box) placeSliders();
      onEdit();
    });
  });
  placeSliders();
  return () => {
    const common = weights.reduce((multiple, [, bottom]) => multiple * bottom / gcd(multiple, bottom), 1n);
    return weights.map(([top, bottom]) => top * common / bottom);
  };
}

function startPrior() {
  const form = byId("prior-form"), presets = every("button[data-weights]", form);
  let cases = 0, weights = [], labellings = [], readPrior, readChances;

  const isPlus = (i, e) => !((i >> (cases - 1 - e)) & 1);
  /** The weight of the labellings among `those` with + at e, less that of the others. */
  const lead = (e, those = labellings) => total(those.map(i => (isPlus(i, e) ? weights[i] : -weights[i])));
  const upTo = count => [...Array(count).keys()];
  const spelling = i => upTo(cases).map(e => (isPlus(i, e) ? "+" : "-")).join("");

  function fill(id, labels) {
    byId(id).replaceChildren(...labels.map(label => {
      const row = byId(`${id}-row`).content.firstElementChild.cloneNode(true);
      row.dataset.label = label;
      row.querySelector(".name").textContent = label.replaceAll("-", "−");
      return row;
    }));
    return [...byId(id).children];
  }

  /** Sets each row's figure, and its bar from `origin` to the figure, on a scale of one unit. */
  function show(id, values, origin) {
    [...byId(id).children].forEach((row, i) => {
      const [top, bottom] = values[i], length = bottom ? Number((top * 10000n) / bottom) / 10000 : 0;
      row.querySelector(".value").textContent = bottom ? fraction(top, bottom, origin > 0) : "…";
      row.classList.toggle("loss", top < 0n);
      const bar = row.querySelector(".bar"), start = origin + Math.min(length, 0);
      if (bar) Object.assign(bar.style, { left: `${100 * start}%`, width: `${100 * Math.abs(length)}%` });
    });
  }

  function bayesTegp(n) {
    const seenSets = labellings.filter(seen => upTo(cases).filter(e => !isPlus(seen, e)).length === n);
    const margin = total(seenSets.flatMap(seen =>
      labellings.filter(labels => (labels & seen) === labels).flatMap(labels => {
        const consistent = labellings.filter(i => (i & seen) === labels);
        return upTo(cases).filter(e => isPlus(seen, e)).map(e => size(lead(e, consistent)));
      })));
    return [margin, 2n * total(weights) * BigInt(seenSets.length * (cases - n))];
  }

  function verdict(isSymmetric, best, winner) {
    if (best[0]) return ["Not symmetric.", `The learner ${winner} gains ${fraction(...best)}, and its opposite loses as much.`];
    if (!isSymmetric) return ["Not symmetric.", "Yet every learner has EGP 0: D never draws a case that leans to + or −."];
    return weights.every((weight, i) => weight === weights.at(-1 - i))
      ? ["Symmetric.", "Every learner has EGP 0. Each labelling is as likely as its opposite."]
      : ["Symmetric.", "Every learner has EGP 0, although some labelling is likelier than its opposite."];
  }

  function update() {
    weights = readPrior();
    const chances = readChances(), sum = total(weights), scale = 2n * sum * total(chances);
    const leads = upTo(cases).map(e => lead(e));
    const gains = labellings.map(i => total(leads.map((lead, e) => chances[e] * (isPlus(i, e) ? lead : -lead))));
    const best = gains.reduce((a, b) => (a > b ? a : b));
    show("prior-weights", weights.map(weight => [weight, sum]), 0);
    show("prior-chances", chances.map(chance => [chance, total(chances)]), 0);
    show("prior-marginals", leads.map(lead => [sum + lead, 2n * sum]), 0);
    show("prior-learners", gains.map(gain => [gain, scale]), 0.5);
    show("prior-bayes", upTo(cases).map(bayesTegp), 0.5);
    [...byId("prior-learners").children].forEach((row, i) => row.classList.toggle("best", best > 0n && gains[i] === best));
    byId("prior-mistake").hidden = !form.querySelector("[aria-invalid=true]");
    const words =
      !sum ? ["No prior.", "Give some labelling a weight."]
      : !scale ? ["No case to test on.", "Give some case a weight."]
      : verdict(leads.every(lead => !lead), [best, scale], spelling(gains.indexOf(best)).replaceAll("-", "−"));
    words.forEach((text, i) => (byId("prior-verdict").children[i].textContent = text));
  }

  const press = preset => presets.forEach(button => (button.ariaPressed = String(button === preset)));
  /** The presets that exist for any number of cases. */
  const rules = {
    uniform: () => `1/${2 ** cases}`,
    parity: i => (upTo(cases).filter(e => isPlus(i, e)).length % 2 ? "0" : `1/${2 ** (cases - 1)}`),
    single: i => (i ? "0" : "1"),
  };

  function choose(preset) {
    const rule = rules[preset.dataset.weights], listed = preset.dataset.weights.split(" ");
    cases = form.elements.cases.value = rule ? Number(form.elements.cases.value) : Math.log2(listed.length);
    labellings = upTo(2 ** cases);
    const names = upTo(cases).map(e => `case ${e + 1}`);
    const chances = preset.dataset.chances ? preset.dataset.chances.split(" ") : names.map(() => `1/${cases}`);
    const edited = () => (press(null), update());
    readPrior = editWeights(fill("prior-weights", labellings.map(spelling)), rule ? labellings.map(rule) : listed, edited);
    readChances = editWeights(fill("prior-chances", names), chances, edited);
    fill("prior-learners", labellings.map(spelling));
    fill("prior-marginals", names);
    fill("prior-bayes", upTo(cases).map(n => `n = ${n}`));
    press(preset);
    update();
  }

  for (const preset of presets) preset.addEventListener("click", () => choose(preset));
  for (const radio of form.elements.cases) radio.addEventListener("change", () => {
    choose(presets.find(preset => preset.ariaPressed === "true" && rules[preset.dataset.weights]) ?? presets[0]);
  });
  for (const link of every("a[data-preset]")) link.addEventListener("click", () => choose(byId(link.dataset.preset)));
  form.addEventListener("submit", event => event.preventDefault());
  choose(presets[1]);
}
