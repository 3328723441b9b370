import random
from fractions import Fraction
from itertools import combinations
from urllib.parse import unquote

import pytest

from symnfl import Prior, analyse_prior
from symnfl.exact.evaluator import evaluate
from symnfl.frontend.loader import Loader, parse_expression, with_imports
from symnfl.present.ranking import declaration_weights, score, words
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
    assert (
        "conditional on doubled" in text
        and "Apply doubled" in " ".join(page.text_content("#grows .proof").split())
        and "Eq. 1" in text
    )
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
    assert names(page, ".node:visible") == {"nobody_gains", "someone_gains", "θ_is_small"}
    page.click("button[data-status=refuted]")
    page.select_option("select", label="Ann & <b>Bo</b> 2020")
    assert names(page, ".node:visible") == {"grows"}
    page.select_option("select", label="sample.nfl")
    assert {"grows", "nobody_gains", "GA"} <= names(page, ".node:visible")


def test_a_failed_proof_is_counted_labelled_and_marked_at_its_step(visit, report):
    page = visit(report)
    assert "proof fails" in page.inner_text(".legend") and "1 with a failed proof" in page.inner_text(
        "footer"
    )
    page.click("button[data-status=failed]")
    assert names(page, ".node:visible span") == {"slip"} and "proof fails" in page.inner_text(".node:visible")
    page.click(".node:visible")
    assert page.locator("#slip .proof p").count() == 3
    assert "".join(page.text_content("#slip .fails").split()) == "Wehavex<1.Thisfails:thisstepisfalse."


def test_a_lemma_that_is_cited_and_not_needed_has_a_link_and_no_edge(visit, report):
    page = visit(report, "#plain")
    assert "cited, but not needed" in page.inner_text("#plain").lower() and not names(page, ".node.beneath")
    page.click("#plain .proof a")
    assert names(page, "article:visible h2") == {"exp_positive"}


def test_a_cited_axiom_of_the_kernel_is_no_entry(visit, report):
    page = visit(report, "#by_axiom")
    assert "not needed" not in page.text_content("#by_axiom") and "exp_tangent" not in names(page, ".node")
    page.click("#by_axiom .proof a")
    assert page.is_visible("#the-trust #kernel-axiom-exp_tangent")


def test_an_unknown_address_says_so(visit, report):
    page = visit(report, "#renamed")
    assert "nothing at #renamed" in page.inner_text("#entry-unknown")
    for known in ("#grows", "#the-bounds", "#θ_is_small"):
        assert not visit(report, known).is_visible("#entry-unknown")


def test_users_text_stays_text(visit, report):
    page = visit(report, "#grows")
    assert 'Doubling <script>window.ran = 1</script> helps {{ 7 * 7 }} & "more".' in page.inner_text(
        "#grows .doc"
    )
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 1, 0]


def test_a_counterexample_has_a_table_a_picture_and_a_preset(visit, report):
    page = visit(report, "#θ_is_small")
    assert page.locator("article:visible .chart .track").count() == 2
    page.click(".node[data-entry=nobody_gains]")
    assert "P([True, False]) 3/4" in " ".join(page.inner_text("article:visible table").split())
    page.click("text=Play with this prior")
    assert figures(page, "weights") == {"++": 0, "+-": Fraction(3, 4), "-+": 0, "--": Fraction(1, 4)}
    assert list(figures(page, "chances").values()) == [Fraction(1, 2)] * 2


def test_a_preset_brings_its_cases_distribution_and_back_returns_to_its_entry(visit, report):
    page = visit(report, "#grows")
    page.click(".node[data-entry=someone_gains]")
    assert "found no counterexample" not in page.inner_text("#someone_gains")
    page.click("#someone_gains .button")
    assert list(figures(page, "chances").values()) == [0, 1] and set(figures(page, "learners").values()) == {
        0
    }
    assert page.inner_text("#prior-verdict").startswith("Not symmetric. Yet every learner has EGP 0")
    page.go_back()
    assert page.url.endswith("#someone_gains") and names(page, "article:visible h2") == {"someone_gains"}


def test_a_weight_can_be_typed(visit, report):
    page = visit(report)
    boxes = page.locator("#prior-weights [type=text]")
    for i, text in enumerate(["1/3", ".25", "2", "0"]):
        boxes.nth(i).clear()
        boxes.nth(i).press_sequentially(text)
    typed = [Fraction(n, 31) for n in (4, 3, 24, 0)]
    assert list(figures(page, "weights").values()) == typed and not page.is_visible("#prior-mistake")
    for bad in ("-1", "1/0", "a", ".", ""):
        boxes.first.fill(bad)
        assert list(figures(page, "weights").values()) == typed and page.is_visible("#prior-mistake")


@pytest.mark.parametrize("cases", [2, 3, 4])
def test_a_moved_weight_gives_the_exact_evaluators_egp(visit, report, sample, cases):
    page = visit(report)
    page.check(f"input[name=cases][value='{cases}']")
    page.click("text=Parity")
    assert set(figures(page, "learners").values()) == {0}
    page.locator("#prior-weights [type=range]").nth(1).fill("37")
    page.locator("#prior-chances [type=text]").first.fill("2/7")
    boxes = page.locator("#prior-weights [type=text]").evaluate_all("boxes => boxes.map(box => box.value)")
    positions, chances = list(map(Fraction, boxes)), ", ".join(map(str, figures(page, "chances").values()))
    assert positions[1] == Fraction(37, 100) and len(set(figures(page, "chances").values())) == 2
    weights = figures(page, "weights")
    assert list(weights.values()) == [Fraction(position, sum(positions)) for position in positions]

    def written(labelling):
        return str([label == "+" for label in labelling])

    module, shown = Loader().load(sample), figures(page, "learners")
    table = ", ".join(f"{written(f)}: {weight}" for f, weight in weights.items())
    assert len(shown) == 2**cases and any(shown.values())
    for learner, egp in shown.items():
        assert egp == evaluate(
            parse_expression(
                f"weighted_EGP[Fin[{cases}]]({{{table}}}, [{chances}], {written(learner)})", module
            )
        )
    prior = Prior(weights)
    assert tuple(figures(page, "marginals").values()) == prior.marginals
    assert list(figures(page, "bayes").values()) == [
        row["bayes_optimal"] for row in analyse_prior(prior).tegp.values()
    ]


def test_no_weight_at_all_is_no_prior(visit, report):
    page = visit(report)
    page.check("input[name=cases][value='3']")
    page.click("text=One target")
    assert list(figures(page, "weights").values()) == [1] + [0] * 7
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
    assert names(page, "article:visible h2") == names(page, ".node:focus span")
    page.keyboard.press("Escape")
    assert page.is_visible("#entry-none")
    page.keyboard.type("/nobody\n")
    assert names(page, "article:focus h2") == {"nobody_gains"}


def made_up(modules, loader, folder):
    """A report whose verdicts are made up from the citations, since only the page is under test."""
    files = {module.file for module in modules}
    results = {
        statement: Result(
            **vars(Entry.of(statement)),
            status="proved",
            engine="kernel",
            cites=tuple(lemma.key for lemma in statement.cited if lemma.place.file in files),
        )
        for module in modules
        for statement in module.statements
    }
    contents = Contents(modules, loader.implicit_modules(), Verification(tuple(results.values())))
    return write_report(render(contents, bounds(Cache()), "Many"), folder)


def lemmas(cited, folder):
    text = "".join(
        f"{'lemma' if i % 6 else 'theorem'} step_{i}(x: Real):\n    show x == x\n"
        + (f"    proof:\n        use {', '.join(f'step_{j}' for j in used)}\n" if used else "")
        for i, used in enumerate(cited)
    )
    loader = Loader()
    return made_up([loader.load_text(text)], loader, folder)


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    choose = random.Random(0)
    cited = [choose.sample(range(max(0, i - 25), i), min(i, choose.randrange(4))) for i in range(120)]
    return lemmas(cited, tmp_path_factory.mktemp("crowd")), cited


def places(page):
    """Of the nodes that are shown, within the graph."""
    return page.locator(".node:not([hidden])").evaluate_all(
        "nodes => nodes.map(node => [node.offsetLeft, node.offsetTop, node.offsetWidth, node.offsetHeight])"
    )


@pytest.mark.parametrize("width", [1400, 360])
def test_a_crowded_graph_stays_legible(visit, crowd, width):
    path, cited = crowd
    page = visit(path, width=width)
    assert page.locator(".node:visible").count() == 20
    page.click("#graph-unfold")
    boxes = places(page)
    for (x, y, wide, high), (x2, y2, wide2, _) in combinations(boxes, 2):
        assert x + wide <= x2 or x2 + wide2 <= x or abs(y - y2) >= high
    assert all(boxes[i][1] + boxes[i][3] < boxes[j][1] for i, used in enumerate(cited) for j in used)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_no_node_moves_when_a_link_is_followed_or_after_back(visit, crowd):
    page = visit(crowd[0])
    before = places(page)
    theorem = next(i for i, used in enumerate(crowd[1]) if i % 6 == 0 and used and used[0] % 6)
    page.click(f".node[data-entry=step_{theorem}]")
    page.click("article:visible .proof a")
    assert places(page) == before and "not among those shown" in page.inner_text("#graph-hint")
    page.go_back()
    page.go_back()
    assert places(page) == before


def test_a_page_grows_in_step_with_a_chain_of_lemmas(visit, tmp_path):
    paths = [lemmas([[i - 1] if i else [] for i in range(n)], tmp_path / str(n)) for n in (1, 21, 41)]
    none, half, whole = (path.stat().st_size for path in paths)
    assert whole - half < 1.05 * (half - none)
    assert visit(paths[-1], "#step_40").locator("#step_40 .rests-on a").count() == 40


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A part of it, with two papers and general lemmas."""
    loader = Loader()
    papers = (loader.load(loader.library / f"{it}.nfl") for it in ("rao_average", "roos_delta"))
    modules = with_imports(*papers)
    return made_up(modules, loader, tmp_path_factory.mktemp("library")), modules


def test_the_page_ranks_as_the_command_does(visit, library):
    path, modules = library
    page = visit(path)
    tables = {it.name: declaration_weights(m, it) for m in modules for it in (*m.statements, *m.definitions)}
    for query in (
        "Lemma 2",
        "one half",
        "Eq. 9",
        "generalization",
        "δ incr",
        "constructor",
    ):
        page.fill("[name=search]", query)
        links = page.locator("#search-results a").evaluate_all(
            "links => links.map(link => link.hash.slice(1))"
        )
        scores = [score(words(query), tables[name]) for name in map(unquote, links) if name in tables]
        expected = sorted(filter(None, (score(words(query), it) for it in tables.values())), reverse=True)
        assert scores == pytest.approx(expected)
    for query, address in (
        ("Eq. 9", "#aga_half"),
        ("average accuracy", "#aga_half"),
        ("Figure 1", "#figure-1"),
    ):
        page.fill("[name=search]", query)
        page.press("[name=search]", "Enter")
        assert page.url.endswith(address)


def test_a_filter_shows_all_that_it_counts(visit, library):
    page = visit(library[0])

    def shown():
        return set(page.locator(".node:not([hidden])").all_text_contents())

    page.uncheck("input[name=lemmas]")
    folded = shown()
    page.click("button[data-status=proved]")
    assert len(shown()) == int(page.inner_text("button[data-status=proved] b"))
    assert "mixture_falls" in shown() - folded
    page.click("button[data-status=proved]")
    assert shown() == folded
    page.select_option("select", label="General lemmas and definitions")
    assert "mixture_falls" in shown() and "aga_half" not in shown()


def test_nothing_is_clipped_on_a_phone(visit, library):
    page = visit(library[0], width=390)
    clipped = page.evaluate(
        """async () => {
            for (const article of document.querySelectorAll("article")) article.hidden = false;
            await document.fonts.ready;
            fitFormulas(document);
            return [document.documentElement, ...document.querySelectorAll("dd, .proof p, .table-scroller")]
                .filter(it => it.scrollWidth > it.clientWidth + 1).map(it => it.textContent.slice(0, 80));
        }"""
    )
    assert clipped == []
