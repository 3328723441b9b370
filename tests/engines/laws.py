"""Claims that hold whatever fills their holes, and small edits that usually break them.

$a $b are numbers, $i $j integers, $p $q truths, $s $t sequences of X and $n $k small integers.
$f $g are numbers, and $c $d truths, that may depend on `u: X`; $h is a number that may also depend on `v: Y`;
$e is a number, and $o a truth, that may depend on `w: Int`.
"""

import re

LAWS = """
sum($f + $g for u in X if $c) == sum($f for u in X if $c) + sum($g for u in X if $c)
sum($a * $f for u in X) == $a * sum($f for u in X)
sum($f for u in X) == sum($f for u in X if $c) + sum($f for u in X if not $c)
sum($h for u in X for v in Y) == sum($h for v in Y for u in X)
sum($h for u, v in X * Y) == sum(sum($h for u in X) for v in Y)
sum($f for u in X if u == a) == (lambda (u: X): $f)(a)
sum($a for u in X) == card(X) * $a
sum($f ** 2 for u in X) >= 0
abs(sum($f for u in X)) <= sum(abs($f) for u in X)
all($f <= $g for u in X) implies sum($f for u in X) <= sum($g for u in X)
any($c for u in X) iff sum($c for u in X) >= 1
prod($f * $g for u in X if $c) == prod($f for u in X if $c) * prod($g for u in X if $c)
prod($a for u in X) == $a ** card(X)
prod($c for u in X) == all($c for u in X)
min($f for u in X if $c) <= mean($f for u in X if $c) <= max($f for u in X if $c)
all($f <= max($f for u in X if $c) for u in X if $c)
min($f for u in X if $c) == -max(-$f for u in X if $c)
max($h for u in X for v in Y if $c) == max($h for v in Y for u in X if $c)
(lambda (u: X): $f)(argmax($f for u in X)) == max($f for u in X)
index(argmin($a for u in X)) == 0
0 <= Pr($c for u ~ D if $d) <= 1
Pr($c for u ~ D) + Pr(not $c for u ~ D) == 1
Pr($c or $d for u ~ D) <= Pr($c for u ~ D) + Pr($d for u ~ D)
Pr($c and $d for u ~ D) == Pr($c for u ~ D if $d) * Pr($d for u ~ D)
Pr($d for u ~ D) > 0 implies E($a for u ~ D if $d) == $a
E($f for u ~ D) ** 2 <= E($f ** 2 for u ~ D)
sum(1 for z ~ iid(D, $n)) == 1
$n >= 0 implies E(sum($f for u in z) for z ~ iid(D, $n)) == $n * E($f for u ~ D)
$n >= 0 implies Pr(a not in z for z ~ iid(D, $n)) == (1 - D(a)) ** $n
sum(1 for z in sequences(X, $n)) == card(X) ** max($n, 0)
mean(z(a) for z in X -> Bool) == 1/2
sum(prod($f if z(u) else $g for u in X) for z in X -> Bool) == prod($f + $g for u in X)
(not all($c for u in X if $d)) iff any(not $c for u in X if $d)
any(all($h > 0 for v in Y) for u in X) implies all(any($h > 0 for u in X) for v in Y)
((lambda (u: X): $f) == (lambda (u: X): $g)) iff all($f == $g for u in X)
sum($e for w in range($n + 1)) == sum($e for w in range($n)) + ($n >= 0) * (lambda (w: Int): $e)($n)
0 <= $k < $n implies sum($e for w in range($n)) == sum($e for w in range($k)) + sum($e for w in range($k, $n))
sum(1 for w in range($k, $n)) == max($n - $k, 0)
all($o for w in range($k, $n)) iff not any(not $o for w in range($k, $n))
all($e >= min($e for w in range($n) if $o) for w in range($n) if $o)
prod(w + 1 for w in range($n)) == factorial(max($n, 0))
$n >= 0 implies sum(binomial($n, w) * $a ** w for w in range($n + 1)) == (1 + $a) ** $n
$n >= 0 implies binomial($n + 1, $k + 1) == binomial($n, $k) + binomial($n, $k + 1)
binomial($n, $k) == binomial($n, $n - $k)
$n >= 0 implies factorial($n + 1) == ($n + 1) * factorial($n)
$a != 0 implies $a ** ($n + $k) == $a ** $n * $a ** $k
($a * $b) ** $n == $a ** $n * $b ** $n
$a ** -$n == 1 / $a ** $n
$n >= 0 implies repeat(1, lambda u, v: v * $a, $n) == $a ** $n
$a != 0 implies $a / $a == 1
$b != 0 implies $a / $b * $b == $a
$a / $b == $a * (1 / $b)
$b > 0 implies ($a / $b <= 1 iff $a <= $b)
$i == $i // $j * $j + $i % $j
$j != 0 implies $i // $j == floor($i / $j)
$j < 0 implies $j < $i % $j <= 0
floor($a) <= $a < floor($a) + 1
ceil($a) == -floor(-$a)
min($a, $b) + max($a, $b) == $a + $b
abs($a * $b) == abs($a) * abs($b)
($a if $p else $b) == $p * $a + (1 - $p) * $b
($p implies $q) iff $p <= $q
len($s + $t) == len($s) + len($t)
sum($f for u in $s + $t) == sum($f for u in $s) + sum($f for u in $t)
sum($f for u in $s) == sum($f * sum(z == u for z in $s) for u in X)
(a in $s) iff any($s[w] == a for w in range(len($s)))
len([$f for u in $s if $c]) <= len($s)
($s + [a])[len($s)] == a
0 <= $n < len($s) or index($s[$n]) == 0
all(0 <= index(u) < card(X) for u in X)
2 * sum(index(u) for u in X) == card(X) * (card(X) - 1)
all(index((u, v)) == index(u) * card(Y) + index(v) for u in X for v in Y)
sqrt($a) ** 2 == max($a, 0)
sqrt($a ** 2) == abs($a)
$a > 0 implies exp(log($a)) == $a
1 + $a <= exp($a)
sum(D(u) * log(D(u)) for u in X) <= 0
-sum(D(u) * log(D(u)) for u in X) <= log(card(X))
all(R(u) > 0 for u in X) implies sum(D(u) * log(D(u) / R(u)) for u in X) >= 0
$a > 0 and $b > 0 implies log($a * $b) == log($a) + log($b)
$a > 0 implies log($a) <= $a - 1
exp($a + $b) == exp($a) * exp($b)
sum(sqrt(D(u) * R(u)) for u in X) <= 1
$a <= 0 implies log($a) == 0
integral(lambda z: 2 * z, $a, $b) == $b ** 2 - $a ** 2
any(z > $a for z in Real) and not any(z < 0 for z in Nat)
all(z * $a <= $a for z in Prob) iff $a >= 0
all(E($f for u ~ z) <= $a for z in Dist[X]) iff max($f for u in X) <= $a
""".strip().splitlines()

_NEIGHBOURS = {
    "<=": ["<", ">=", "=="],
    "<": ["<=", ">"],
    ">=": [">", "<=", "=="],
    ">": [">=", "!="],
    "==": ["<=", "!=", "<"],
    "!=": ["==", ">="],
    "0": ["1", "(-1)"],
    "1": ["0", "2"],
    "2": ["1", "3"],
    "+": ["-"],
    "-": ["+"],
    "and": ["or"],
    "or": ["and"],
    "implies": ["iff", "or True implies"],
    "not": [""],
    "all": ["any"],
    "any": ["all"],
    "min": ["max"],
    "max": ["min"],
    "sum": ["mean", "prod"],
    "floor": ["ceil"],
    "Nat": ["Int"],
    "Prob": ["Real"],
    "assume": ["assume True or"],
}


def nudged(random, text):
    """The text with one word or operator changed for a close one."""
    places = [m for m in re.finditer(r"\w+|->|[<>=!]=?|[-+]", text) if m[0] in _NEIGHBOURS]
    if not places:
        return text
    place = places[random.randrange(len(places))]
    options = _NEIGHBOURS[place[0]]
    return text[: place.start()] + options[random.randrange(len(options))] + text[place.end() :]
