import random
from fractions import Fraction
from itertools import combinations

import pytest

from symnfl import Prior, analyse_prior
from symnfl.exact.evaluator import evaluate
from symnfl.frontend.loader import Loader, parse_expression
from symnfl.present.report.contents import Contents
from symnfl.present.report.figures import bounds
from symnfl.present.report.site import render, write_report
from symnfl.registry.cache import Cache
from symnfl.registry.results import Entry, Result, Verification


def names(page, selector):
    return {text.strip() for text in page.locator(selector).all_inner_texts()}


def figures(page, meters):
    rows = page.locator(f"#prior-{meters} > *").evaluate_all(
        "rows => rows.map(row => [row.dataset.label, row.querySelector('.value').textContent])"
    )
    return {label: Fraction(value.replace("−", "-")) for label, value in rows}


def test_a_click_opens_an_entry_and_lights_what_it_rests_on(visit, report):
    page = visit(report)
    page.click(".node[data-entry=grows]")
    assert names(page, "article:visible h2") == {"grows"}
    assert names(page, ".node.beneath") == {"doubled", "double"}
    text = page.inner_text("#grows")
    assert "conditional on doubled" in text and "use doubled(n)" in text and "Eq. 1" in text
    assert names(page, "#grows .trust .chips a") == {"doubled"}
    page.click("#grows .trust .chips a")
    page.click("#doubled math a")
    assert names(page, "article:visible h2") == {"double"}
    page.go_back()
    page.go_back()
    page.click("#grows .isolate")
    assert names(page, ".node:visible") == {"grows", "doubled", "double"}


def test_filters(visit, report):
    page = visit(report)
    page.click("button[data-status=refuted]")
    assert names(page, ".node:visible") == {"nobody_gains", "θ_is_small"}
    page.click("button[data-status=refuted]")
    page.select_option("select", label="Ann & <b>Bo</b> 2020")
    assert names(page, ".node:visible") == {"grows"}


def test_users_text_stays_text(visit, report):
    page = visit(report, "#grows")
    assert 'Doubling <script>window.ran = 1</script> helps {{ 7 * 7 }} & "more".' in page.inner_text(
        "#grows .doc"
    )
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 1, 0]


def test_a_counterexample_has_a_table_a_picture_and_a_preset(visit, report):
    page = visit(report, "#θ_is_small")
    assert page.locator("article:visible .chart rect.fill").count() == 2
    page.click(".node[data-entry=nobody_gains]")
    assert "P([True, False])\t3/4" in page.inner_text("article:visible table")
    page.click("text=Play with this prior")
    assert figures(page, "weights") == {"++": 0, "+-": Fraction(3, 4), "-+": 0, "--": Fraction(1, 4)}


@pytest.mark.parametrize("cases", [2, 3, 4])
def test_a_moved_weight_gives_the_exact_evaluators_egp(visit, report, sample, cases):
    page = visit(report)
    page.check(f"input[name=cases][value='{cases}']")
    page.click("text=Parity")
    assert set(figures(page, "learners").values()) == {0}
    sliders = page.locator("#prior-weights input")
    sliders.nth(1).fill("37")
    sliders.nth(0).press("ArrowLeft")
    positions = sliders.evaluate_all("sliders => sliders.map(slider => Number(slider.value))")
    weights = figures(page, "weights")
    assert list(weights.values()) == [Fraction(position, sum(positions)) for position in positions]

    def written(labelling):
        return str([label == "+" for label in labelling])

    module, shown = Loader().load(sample), figures(page, "learners")
    table = ", ".join(f"{written(f)}: {weight}" for f, weight in weights.items())
    assert len(shown) == 2**cases and any(shown.values())
    for learner, egp in shown.items():
        assert egp == evaluate(
            parse_expression(f"EGP[Fin[{cases}]]({{{table}}}, {written(learner)})", module)
        )
    prior = Prior(weights)
    assert tuple(figures(page, "marginals").values()) == prior.marginals
    assert list(figures(page, "bayes").values()) == [
        row["bayes_optimal"] for row in analyse_prior(prior).tegp.values()
    ]


def test_no_weight_at_all_is_no_prior(visit, report):
    page = visit(report)
    page.click("text=One target")
    page.locator("#prior-weights input").first.fill("0")
    assert page.inner_text("#prior-verdict").startswith("No prior.")


def test_the_keyboard_reaches_every_node_and_opens_it(visit, report):
    page = visit(report)
    page.focus("input[name=definitions]")
    page.keyboard.press("Tab")
    reached = set()
    for _ in names(page, ".node"):
        reached |= names(page, ".node:focus")
        page.keyboard.press("ArrowRight")
    assert reached == names(page, ".node")
    page.keyboard.press("Enter")
    assert names(page, "article:visible h2") == names(page, ".node:focus")
    page.keyboard.press("Escape")
    assert page.is_visible("#entry-none")
    page.keyboard.type("/nobody\n")
    assert names(page, "article:focus h2") == {"nobody_gains"}


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    """A report of 120 statements whose verdicts are made up, since only the drawing is under test."""
    choose, loader = random.Random(0), Loader()
    cited = [choose.sample(range(max(0, i - 25), i), min(i, choose.randrange(4))) for i in range(120)]
    text = "".join(
        f"{'lemma' if i % 6 else 'theorem'} step_{i}(x: Real):\n    show x == x\n"
        + (f"    proof:\n        use {', '.join(f'step_{j}' for j in used)}\n" if used else "")
        for i, used in enumerate(cited)
    )
    module = loader.load_text(text)
    keys = [statement.key for statement in module.statements]
    results = tuple(
        Result(
            **vars(Entry.of(statement)), status="proved", engine="kernel", cites=tuple(keys[j] for j in used)
        )
        for statement, used in zip(module.statements, cited, strict=True)
    )
    contents = Contents([module], loader.implicit_modules(), Verification(results))
    return write_report(render(contents, bounds(Cache()), "Many"), tmp_path_factory.mktemp("crowd")), cited


@pytest.mark.parametrize("width", [1400, 360])
def test_a_crowded_graph_stays_legible(visit, crowd, width):
    path, cited = crowd
    page = visit(path, width=width)
    assert page.locator(".node:visible").count() == 20
    page.check("input[name=lemmas]")
    boxes = page.locator(".node").evaluate_all(
        "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"
    )
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or abs(a["top"] - b["top"]) >= a["height"]
    assert all(boxes[i]["bottom"] < boxes[j]["top"] for i, used in enumerate(cited) for j in used)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
