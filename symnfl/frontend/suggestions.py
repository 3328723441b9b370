"""What users bring from Python, from proof assistants and from paper, and what to write here."""

IMPLIES = "write `implies`; `->` only makes function types"
FOR_ALL = "write `all(claim for x in X)`"
EXISTS = "write `any(claim for x in X)`"
CONDITIONING = "the chance of `a` given `b` is `Pr(a for x ~ D if b)`"
ON_SETS = "for sets, write `x in S`, `S | T`, `S & T`, `X - S`, `S <= T` or `card(S)`"
SET_BUILDER = "write `{x for x in X if condition}`"
REPEAT = "write `[a for i in range(n)]`"
SET_OPERATOR_HINTS = {"|": f"write `or`; {CONDITIONING}", "&": "write `and`"}
NO_ATTRIBUTES = "names have no parts: `import name` brings in all of a file's names, and `p[0]` reads a tuple"
PYTHON_MODULES = ("math", "np", "numpy", "sympy", "sp", "scipy", "statistics", "itertools")


def list_as_sequence(type_: object) -> str:
    return f"a list is a sequence only where one is expected: write `let s: {type_} = [...]`"


def _by_spelling(hints: dict[str, str]) -> dict[str, str]:
    return {spelling: hint for spellings, hint in hints.items() for spelling in spellings.split()}


SYMBOL_HINTS = _by_spelling(
    {
        "^ ² ³": "write a power with `**`, as in `x ** 2`",
        "=> ==> --> ⇒ ⟹ ⟶": "write `implies`",
        "<=> <==> <-> ⇔ ⟺ ↔": "write `iff`",
        "&& /\\": "write `and`",
        "|| \\/": "write `or`",
        "|": "write `abs(x)` or `card(S)`",
        "∣": CONDITIONING,
        "∪": "write `S | T`",
        "∩": "write `S & T`",
        "∖": "write `S - T`",
        "⊆ ⊂ ⊊": "write `S <= T`, or `S < T` for a proper subset",
        "⊇ ⊃ ⊋": "write `S >= T`, or `S > T` for a proper superset",
        "∅": "write `{}`",
        "∞": "there is no infinity: state the claim for every bound",
        "∘": "write `lambda x: g(f(x))`",
        "∫": "write `integral(f, a, b)`",
        "⌊ ⌋": "write `floor(x)`",
        "⌈ ⌉": "write `ceil(x)`",
        "!": "write `not`",
        "<> ~= =/= !==": "write `!=`",
        "=== ≡": "write `==`",
        "=< ⩽ ≦": "write `<=`",
        "⩾ ≧": "write `>=`",
        ":= ≔": "write `=`",
        "∀": FOR_ALL,
        "∃": EXISTS,
        "∈": "write `in`",
        "∉": "write `not in`",
        "∑": "write `sum(term for x in X)`",
        "∏": "write `prod(factor for x in X)`",
        "√": "write `sqrt(x)`",
        "· ⋅ ∗ @": "write `*`",
        "÷": "write `/`",
        "– — ‐ ‑": "write a plain `-`",
        "∼": "write a plain `~`",
        "↦": "write `lambda x: value`",
        "“ ” ‘ ’ „": 'write plain quotes: `"`',
        ";": "start a new line",
        "?": "write `a if condition else b`",
        "..": "write `range(a, b)`, which leaves out `b`",
        ".": NO_ATTRIBUTES,
        "\\": "LaTeX is not read here; to go on to the next line, put the expression in brackets",
        "₀ ₁ ₂ ₃ ₄ ₅ ₆ ₇ ₈ ₉": "write plain digits, as in `x1`",
    }
)

NAME_HINTS = _by_spelling(
    {
        "forall Forall ForAll for_all": FOR_ALL,
        "exists Exists": EXISTS,
        "true": "did you mean `True`?",
        "false": "did you mean `False`?",
        "float Float double ℝ": "did you mean `Real`?",
        "Integer ℤ": "did you mean `Int`?",
        "ℕ": "did you mean `Nat`?",
        "Boolean": "did you mean `Bool`?",
        "frozenset FrozenSet Finset": "did you mean `Set`?",
        "P Prob 𝔼 ℙ Expectation expectation Probability": "write `Pr(a for x ~ D)` or `E(f(x) for x ~ D)`",
        "var variance Variance": "write `Var(f(x) for x ~ D)`",
        "std stdev sd": "write `sqrt(Var(f(x) for x ~ D))`",
        "Uniform": "write `for x in X`; or `import learning`, and write `uniform[X]`",
        "Normal Gaussian Poisson Geometric Exponential": "a distribution has finitely many values",
        "pi π sin cos tan": "there is no trigonometry",
        "sup": "write `max(f(x) for x in X)`",
        "inf oo infinity": "there is no infinity; a least value is `min(f(x) for x in X)`",
        "int": "a Bool counts as 0 or 1 as it is; round with `floor(x)` or `ceil(x)`; the type is `Int`",
        "indicator": "a Bool counts as 0 or 1 as it is: `(x > 0) * y`",
        "round": "write `floor(x + 1/2)`",
        "sign sgn": "write `(x > 0) - (x < 0)`",
        "sorted": "nothing sorts; assume `all(s[i] <= s[i + 1] for i in range(len(s) - 1))`",
        "map filter": "write `[f(x) for x in s if keep(x)]`",
        "product": "write `prod(factor for x in X)`, or for pairs, `for x, y in X * Y`",
        "powerset subsets": "write `for S in Set[X]`",
        "complement": "write `X - S`",
        "lg": "did you mean `log2`?",
        "List list": "a sequence of A is `Seq[A]`",
        "Tuple tuple": "a pair's type is `A * B`",
        "Callable": "a function's type is `A -> B`",
        "ln": "did you mean `log`?",
        "comb choose binom nCr C": "did you mean `binomial`?",
        "pow": "write `x ** n`",
        "Σ": "write `sum(term for x in X)`",
        "λ fun": "write `lambda x: value`",
        "xor": "write `a != b`",
        "then": "write `a if condition else b`, or `a implies b`",
        "elif": "write `a if c else b if d else e`",
        "is": "write `==`",
        "by": "cite it in a `proof:` block, with `use name`",
        "mod": "write `%`",
        "where": "write a filter with `if`, and an abbreviation with `let` on an earlier line",
        "return": "leave out `return`: a definition ends in its value",
        "from": "write `import name`, which brings in all of that file's names",
        "assert prove claim ensures": "state a claim with `show`",
        "given requires hypothesis": "state a hypothesis with `assume`",
        "corollary proposition": "write `theorem` or `lemma`",
    }
)

ATTRIBUTE_HINTS = _by_spelling(
    {
        "count": "write `s.count(x)`",
        "union": "write `S | T`",
        "intersection": "write `S & T`",
        "difference": "write `S - T`",
        "issubset": "write `S <= T`",
        "issuperset": "write `S >= T`",
        "isdisjoint": "write `S & T == {}`",
        "add": "write `S | {x}`",
        "append": "write `s + [x]`",
        "reverse": "write `reversed(s)`",
        "index": "write `min(i for i, y in enumerate(s) if y == x)`",
        "length len size card": "write `len(s)` or `card(S)`",
        "sum mean min max": "write `sum(s)`, `mean(s)`, `min(s)` or `max(s)`",
    }
)
