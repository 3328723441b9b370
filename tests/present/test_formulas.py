import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from symnfl.counterexamples.explanation import Explanation, Finding, Row, Shown, Summands
from symnfl.frontend.loader import Loader
from symnfl.logic.declarations import Location
from symnfl.present.typeset import boxes
from symnfl.present.typeset.declarations import formulas
from symnfl.present.typeset.latex import as_latex
from symnfl.present.typeset.proofs import proof_steps
from symnfl.present.typeset.tex_text import SYMBOLS, tex_text
from symnfl.proof.outcome import StepFailure
from symnfl.registry.lookup import load_modules
from symnfl.registry.results import Entry, Result

HEAD = (
    "conjecture c[X](a: Real, b: Real, c: Real, n: Int, p: Bool, q: Bool, r: Bool, D: Dist[X], f: X -> Real):"
)
AWKWARD = r"""100% of #1 & $x_i^2$ \input{x} ~ <a|b> [*] ^^5c -- Δ ≤ ½ pₙ x² é `code` """


@pytest.fixture(scope="module")
def load():
    return Loader().load_text


def squeezed(latex):
    return re.sub(r"\\left|\\right|\\,|\s", "", latex)


@pytest.mark.parametrize(
    ("claim", "latex"),
    [
        ("a - (b - c) == a - b + c", "a-(b-c)=a-b+c"),
        ("(a + b) * c == a * -b", r"(a+b) \cdot c = a \cdot (-b)"),
        ("(-a) ** n != -a ** n", r"(-a)^{n} \ne -a^{n}"),
        ("(a ** n) ** n == (a / b) ** 2", r"(a^{n})^{n} = (\frac{a}{b})^{2}"),
        ("a / b / c == a / (b / c)", r"\frac{a}{b \cdot c} = \frac{a}{\frac{b}{c}}"),
        ("2 * 3 == 2 * n", r"2 \cdot 3 = 2n"),
        ("n // 2 + n % 2 < factorial(2 * n)", r"\lfloor \frac{n}{2} \rfloor + (n \bmod 2) < (2n)!"),
        ("(p implies q) implies r", r"(p \implies q) \implies r"),
        ("p or q and r", r"p \lor (q \land r)"),
        ("not (p and q) and not a < b", r"\lnot (p \land q) \land \lnot (a < b)"),
        (
            "{a} - {b} <= {a, c} | {b} & {c}",
            r"\{a\} \setminus \{b\} \subseteq \{a,c\} \cup (\{b\} \cap \{c\})",
        ),
        (
            "[a, b][:n].count(e) > log2(a) * log(a, b)",
            r"[a,b][:n].\mathrm{count}(e) > \mathrm{log}_{2}(a) \cdot \mathrm{log}_{b}(a)",
        ),
        ("Cov(f(x), a for x ~ D) == 0", r"\operatorname*{Cov}_{x \sim D}[f(x),a]=0"),
        ("(a < b) == p", "(a<b)=p"),
        ("(a < b) + 1 > 0", r"\mathbf{1}[a<b]+1>0"),
        ("sum(f(x) + 1 for x in X) > 0", r"\sum_{x \in X}(f(x)+1)>0"),
        ("sum(f(x) for x in X) * a > 0", r"(\sum_{x \in X}f(x)) \cdot a>0"),
        ("a * sum(f(x) for x in X) * b > 0", r"(a \cdot \sum_{x \in X}f(x)) \cdot b>0"),
        (
            "sum(k for k in range(n + 1)) > prod(k for k in range(1, n))",
            r"\sum_{k=0}^{n}k>\prod_{k=1}^{n-1}k",
        ),
        ("all(f(x) > 0 for x in X) or p", r"(\forall x \in X, f(x)>0) \lor p"),
        ("any(k > a for k in range(3) if p)", r"\exists k \in \{0,\dots,2\} \text{with} p : k>a"),
        ("E(f(x) for x ~ D if p) > 0", r"\operatorname*{\mathbb{E}}_{x \sim D}[f(x) \mid p]>0"),
        (
            "all(f(x) + a + b + c > 0 for x in X) if any(f(x) + a + b + c > 1 for x in X) else p",
            r"\text{if}(\exists x\in X,f(x)+a+b+c>1)\text{then}(\forall x\in X,f(x)+a+b+c>0)\text{else}p",
        ),
        ("abs(a) <= card(X * X)", r"\lvert a \rvert \le \lvert X \times X \rvert"),
        ("integral(lambda t: t + 1, 0, a) > 0", r"\int_{0}^{a}(t+1)\text{d}t>0"),
    ],
)
def test_the_notation_keeps_the_meaning(load, claim, latex):
    module = load(f"{HEAD}\n    show {claim}")
    assert squeezed(boxes.latex(formulas(module, module.statements[0])[-1].math)) == squeezed(latex)


def test_a_name_that_hides_a_built_in_is_only_a_name(load):
    module = load(
        "def sqrt(x: Real): Real = x\nconjecture c(abs: Real -> Real, delta: Real, δ: Real, theta1: Real):\n"
        "    show sqrt(delta) == abs(δ) + theta1"
    )
    latex = squeezed(boxes.latex(formulas(module, module.statements[0])[-1].math))
    assert latex == r"\mathrm{sqrt}(\mathrm{delta})=\mathrm{abs}(\delta)+\theta_{1}"


def test_every_line_is_there_and_an_alias_is_spelt_out(load):
    module = load(
        "type Set[X] = X -> Bool\ntheorem t[X](S: Set[X], x: X):\n    let y = x\n    assume x in S\n"
        "    assume True\n    show y in S\n    scope X <= 2"
    )
    lines = formulas(module, module.statements[0])
    assert [line.lead for line in lines] == ["For all", "and all", "where", "let", "suppose", "and", "then"]
    assert squeezed(boxes.latex(lines[2].math)) == r"\mathrm{Set}[X]=X\to\mathrm{Bool}"


@pytest.mark.parametrize(
    "type_",
    ["(Bool * Nat) * Prob", "Bool * Bool * Bool", "(Fin[2] -> Int) -> Seq[Real]", "Dist[Bool * Bool]"],
)
def test_an_alias_is_spelt_out_as_its_type_is_written(load, type_):
    module = load(f"type T = {type_}\nconjecture c(a: T, b: {type_}):\n    show True")
    heading, where, _ = (squeezed(boxes.latex(line.math)) for line in formulas(module, module.statements[0]))
    assert where.startswith("T=") and heading.endswith(where[2:])


@pytest.fixture(scope="module")
def library():
    return load_modules()


def test_the_whole_library_is_well_formed_mathml(library):
    lines = [line for m in library for s in m.statements for line in formulas(m, s)]
    lines += [line for m in library for d in m.definitions for line in formulas(m, d)]
    arity = {"mfrac": 2, "msup": 2, "msub": 2, "munder": 2, "munderover": 3, "msubsup": 3}
    html = "".join(boxes.as_html(line.math) for line in lines)
    scripted = [node for node in ElementTree.fromstring(f"<p>{html}</p>").iter() if node.tag in arity]
    assert all(len(math) == 1 for math in ElementTree.fromstring(f"<p>{html}</p>").iter("math"))
    assert scripted and all(len(node) == arity[node.tag] for node in scripted)


def in_latex(module, statement, **verdict):
    verdict = {"status": "proved", "engine": "kernel"} | verdict
    return as_latex(module, statement, Result(**vars(Entry.of(statement)), **verdict))


PROOF = """lemma l(n: Nat):
    show n >= 0
theorem t(n: Nat, s: Seq[Bool], a: Real):
    show True
    proof:
        let b = a / 2
        have up: all(k + 1 > k for k in Int):
            fix k
            suppose k > 0
        obtain m: Int with m > n:
            witness n + 1
        have len(s) >= 0:
            induct s
        calc b:
            == a / 2 by up(m), l
            <= a:
                use l(n)
                use up
        induct n generalizing a:
            step:
                cases:
                    case n == 0 by ih(b)
                    else
"""


def outline(steps, margin=""):
    for step in steps:
        words = (part if isinstance(part, str) else f"${squeezed(boxes.latex(part))}$" for part in step.words)
        yield margin + "".join(words) + " FAILS" * len(step.failures)
        yield from outline(step.steps, margin + "  ")


def test_each_step_of_a_proof_is_a_sentence_and_one_that_fails_is_marked(load):
    module = load(PROOF)
    failures = [StepFailure(Location("", line), "no") for line in (3, 11, 19)]
    assert list(outline(proof_steps(module, module.statements[1], failures))) == [
        r"Let $b:=\frac{a}{2}.$",
        r"We claim $(\mathrm{up})$ $\forallk\in\mathbb{Z},k+1>k.$",
        "  Fix $k.$",
        "  Suppose $k>0.$",
        r"There is $m\in\mathbb{Z}$ such that $m>n.$",
        "  As the witness, take $n+1.$ FAILS",
        r"We claim $\mathrm{len}(s)\ge0.$",
        "  Use induction on $s.$",
        r"    Base case $s=[\text{}].$ This is routine.",
        "    Step from $s$ to $s$ with one more entry. This is routine.",
        "We have",
        "$b$",
        r"$=\frac{a}{2}$by $(\mathrm{up})$ at $m$ and $l$",
        r"$\lea$",
        "  Apply $l(n).$",
        r"  Apply $(\mathrm{up}).$",
        "Use induction on $n,$ for all $a.$ FAILS",
        "  Base case $n=0.$ This is routine.",
        "  Step from $n$ to $n+1.$",
        "    We distinguish cases.",
        "      Case $n=0,$ by the induction hypothesis at $b.$",
        "      Otherwise. This is routine.",
        "The claim follows. FAILS",
    ]


def test_a_named_hypothesis_is_labelled_as_its_proof_cites_it(load):
    module = load("lemma l(a: Real):\n    assume big: a > 1\n    show a > 0\n    proof:\n        use big")
    (statement,) = module.statements
    assert squeezed(boxes.latex(formulas(module, statement)[1].math)) == r"(\mathrm{big})a>1"
    assert next(outline(proof_steps(module, statement))) == r"Apply $(\mathrm{big}).$"


def test_only_what_the_kernel_accepted_is_called_a_proof(load):
    module = load(PROOF)
    statement, failure = module.statements[1], StepFailure(Location("", 6), "this step is false")
    assert "{Proof.}" in (proved := in_latex(module, statement)) and r"\square" in proved
    assert r"Proof, assuming \texttt{l}." in in_latex(module, statement, conditional_on=("l",))
    failed = in_latex(module, statement, engine="search", proof_failures=(failure,))
    assert "not accepted" in failed and "This fails: this step is false" in failed and "square" not in failed
    assert "not accepted" in in_latex(module, statement, status="unknown", engine=None)


def test_text_stays_text_in_latex():
    assert tex_text(r"\input{x} 5% a_b --") == r"\textbackslash{}input\{x\} 5\% a\_b -{}-"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(library, load, tmp_path):
    symbols = " ".join(SYMBOLS)
    odd = load(
        f'lemma é_1(θ_x: Real):\n    """{AWKWARD}{symbols}"""\n    source "{AWKWARD}"\n    show θ_x > 1e-3'
    )
    table = Shown("P", "", rows=(Row("[a]", "{[True]: 1/2, [False]: 1/2}" * 9),), note=AWKWARD)
    total = Shown("s", "1", summands=Summands("s", ("x_1", "a & b"), (("[0]", "1/2"), ("[1]", "1/2")), "1"))
    example = Explanation({"Z": 2}, (table, total), findings=(Finding("x < 1", False, (("x_1", "-1/2"),)),))
    nested = "".join(f"{'    ' * depth}have 1 < 2:\n" for depth in range(2, 11)) + " " * 44 + "have True"
    deep = load(f"lemma deep:\n    show True\n    proof:\n{nested}")
    parts = [in_latex(odd, odd.statements[0], counterexample=example), in_latex(deep, deep.statements[0])]
    parts += [in_latex(module, s) for module in library for s in module.statements]
    parts += [as_latex(module, d) for module in library for d in module.definitions]
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "paper.tex").write_text("\n".join([preamble, *parts, r"\end{document}"]), encoding="utf-8")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout[-1500:].decode(errors="replace")
