"""The words of the language, which the parser reads and the printer must not use as variables."""

import unicodedata

RESERVED = frozenset(
    {"lambda", "if", "else", "iff", "implies", "or", "and", "not", "in", "for", "True", "False"}
)
TYPE_NAMES = ("Bool", "Int", "Real", "Nat", "Prob", "Fin", "Dist", "Seq", "Set")
BIG_OPERATOR_NAMES = (
    *("sum", "prod", "mean", "E", "Pr", "Var", "Cov"),
    *("min", "max", "argmin", "argmax", "all", "any"),
)
BUILTIN_USAGE = {
    **{name: f"{name}(e for x in X)" for name in BIG_OPERATOR_NAMES},
    **{name: f"{name}(e for x ~ D)" for name in ("E", "Var")},
    "Pr": "Pr(a for x ~ D)`, or given b, `Pr(a for x ~ D if b)",
    "Cov": "Cov(a, b for x ~ D)",
    **{name: f"{name}(a, b)` or `{name}(e for x in X)" for name in ("min", "max")},
    **{name: f"{name}(x)" for name in ("abs", "floor", "ceil", "sqrt", "exp", "index")},
    "log": "log(x)` or `log(x, base)",
    "log2": "log2(x)",
    "log10": "log10(x)",
    "e": "e",
    "card": "card(X)",
    **{name: f"{name}(s)" for name in ("len", "set", "enumerate", "reversed")},
    "zip": "zip(s, t)",
    "Bernoulli": "Bernoulli(p)",
    "Binomial": "Binomial(n, p)",
    "binomial": "binomial(n, k)",
    "factorial": "factorial(n)",
    "root": "root([c0, c1, c2], k)",
    "integral": "integral(f, a, b)",
    "range": "for i in range(a, b)",
    "sequences": "for s in sequences(X, n)",
    "iid": "for s ~ iid(D, n)",
}
# The definitions of `frontend/abbreviations.nfl` that are used by name, as a file's own are.
NAMED_ABBREVIATIONS = ("e", "log2", "log10", "Bernoulli", "Binomial")


def is_name(text: str) -> bool:
    return bool(text) and name_end(text, 0) == len(text) and text not in RESERVED


def name_end(text: str, start: int) -> int:
    end = start
    while end < len(text) and (
        text[end].isalpha()
        or text[end] == "_"
        or end > start
        and (text[end] in "0123456789" or unicodedata.category(text[end]) in ("Mn", "Mc"))
    ):
        end += 1
    return end
