"""What users bring from Python, from proof assistants and from paper, and what to write here."""

IMPLIES = "write `implies`; `->` only makes function types"
FOR_ALL = "write `all(claim for x in X)`"
EXISTS = "write `any(claim for x in X)`"


def _by_spelling(hints: dict[str, str]) -> dict[str, str]:
    return {spelling: hint for spellings, hint in hints.items() for spelling in spellings.split()}


SYMBOL_HINTS = _by_spelling(
    {
        "^ ² ³": "write a power with `**`, as in `x ** 2`",
        "=> ==> --> ⇒ ⟹ ⟶": "write `implies`",
        "<=> <==> <-> ⇔ ⟺ ↔": "write `iff`",
        "&& & /\\": "write `and`",
        "|| \\/": "write `or`",
        "|": "write `or`, `abs(x)` or `card(X)`; for a condition, `Pr(a for x ~ D if b)`",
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
        ".": "names have no parts: `import name` brings in all of a file's names, and `p[0]` reads a tuple",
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
        "Set set": "a set of A is `A -> Bool`",
        "List list": "a sequence of A is `Seq[A]`",
        "Tuple tuple": "a pair's type is `A * B`",
        "Callable": "a function's type is `A -> B`",
        "ln": "did you mean `log`?",
        "comb choose binom": "did you mean `binomial`?",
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
