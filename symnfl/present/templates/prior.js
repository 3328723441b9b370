// The prior to play with. Weights are whole numbers, so every figure is an exact fraction.
// Labelling i has + at case e when bit e of i, counted from the left, is 0: so ++, +-, -+, --.

const gcd = (a, b) => (b ? gcd(b, a % b) : a);
const total = numbers => numbers.reduce((sum, number) => sum + number, 0n);
const size = number => (number < 0n ? -number : number);

function fraction(top, bottom, signed = false) {
  const common = gcd(size(top), bottom), sign = top < 0n ? "−" : signed && top ? "+" : "";
  return `${sign}${size(top) / common}${bottom === common ? "" : `/${bottom / common}`}`;
}

function startPrior() {
  const form = byId("prior-form"), presets = every("button[data-weights]", form);
  let cases = 0, weights = [], labellings = [];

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

  function update() {
    const sum = total(weights), leads = upTo(cases).map(e => lead(e)), scale = 2n * sum * BigInt(cases);
    const gains = labellings.map(i => total(leads.map((lead, e) => (isPlus(i, e) ? lead : -lead))));
    const best = total(leads.map(size));
    show("prior-weights", weights.map(weight => [weight, sum]), 0);
    show("prior-marginals", leads.map(lead => [sum + lead, 2n * sum]), 0);
    show("prior-learners", gains.map(gain => [gain, scale]), 0.5);
    show("prior-bayes", upTo(cases).map(bayesTegp), 0.5);
    [...byId("prior-learners").children].forEach((row, i) => row.classList.toggle("best", best > 0n && gains[i] === best));
    every("input", byId("prior-weights")).forEach((slider, i) => {
      slider.ariaValueText = sum ? `probability ${fraction(weights[i], sum)}` : "0";
    });
    const mirror = weights.every((weight, i) => weight === weights.at(-1 - i));
    const winner = spelling(gains.indexOf(best)).replaceAll("-", "−");
    const [verdict, reason] =
      !sum ? ["No prior.", "Give some labelling a weight."]
      : best ? ["Not symmetric.", `The learner ${winner} gains ${fraction(best, scale)}, and its opposite loses as much.`]
      : mirror ? ["Symmetric.", "Every learner has EGP 0. Each labelling is as likely as its opposite."]
      : ["Symmetric.", "Every learner has EGP 0, although some labelling is likelier than its opposite."];
    byId("prior-verdict").children[0].textContent = verdict;
    byId("prior-verdict").children[1].textContent = reason;
  }

  function load(given, preset) {
    const heaviest = given.reduce((a, b) => (a > b ? a : b)), stretch = 60n / heaviest || 1n;
    weights = given.map(weight => weight * stretch);
    cases = Math.log2(weights.length);
    labellings = upTo(weights.length);
    form.elements.cases.value = cases;
    fill("prior-weights", labellings.map(spelling));
    fill("prior-learners", labellings.map(spelling));
    fill("prior-marginals", upTo(cases).map(e => `case ${e + 1}`));
    fill("prior-bayes", upTo(cases).map(n => `n = ${n}`));
    const unit = heaviest / 100n + 1n;
    every("input", byId("prior-weights")).forEach((slider, i) => {
      slider.value = Number(weights[i] / unit);
      slider.addEventListener("input", () => {
        weights[i] = BigInt(slider.value) * unit;
        press(null);
        update();
      });
    });
    press(preset);
    update();
  }

  const press = preset => presets.forEach(button => (button.ariaPressed = String(button === preset)));

  function choose(preset) {
    const count = Number(form.elements.cases.value), listed = preset.dataset.weights;
    const hasEvenPluses = i => (count - i.toString(2).replaceAll("0", "").length) % 2 === 0;
    const rule = { uniform: () => 1n, parity: i => BigInt(hasEvenPluses(i)) }[listed];
    load(rule ? upTo(2 ** count).map(rule) : listed.split(" ").map(BigInt), preset);
  }

  for (const preset of presets) preset.addEventListener("click", () => choose(preset));
  for (const radio of form.elements.cases) radio.addEventListener("change", () => {
    choose(presets.find(p => p.ariaPressed === "true" && p.dataset.weights === "parity") ?? presets[0]);
  });
  for (const link of every("a[data-preset]")) link.addEventListener("click", event => {
    event.preventDefault();
    choose(byId(link.dataset.preset));
    byId("the-prior").scrollIntoView();
    byId(link.dataset.preset).focus({ preventScroll: true });
  });
  choose(presets[1]);
}
