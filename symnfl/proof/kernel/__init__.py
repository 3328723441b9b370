"""An LCF-style kernel for classical higher-order logic. It imports only `logic` and `solver`.

A `Theorem` says: for all non-empty finite types and all values of the free variables, if the statements that
it cites are true, its hypotheses imply its conclusion. Only these functions of `rules` make one:

    truth()                     |- True
    assume(p)                   p |- p
    imp_intro(th, p)            from p |- q, get |- p implies q
    modus_ponens(pq, p)         from |- p implies q and |- p, get |- q
    by_contradiction(th, p)     from not p |- False, get |- p
    conj_intro(p, q)            from |- p and |- q, get |- p and q
    conj_elim(pq, side)         from |- p and q, get |- p or |- q
    forall_elim(th, value)      from |- all(...), get its instance at the value
    choose(th, q, x)            drops the hypothesis "if q's instance at a new x holds, so does q"
    cite(statement, types)      an axiom; or any other statement, which the result then rests on
    unfold_definition(d)        |- d == its body
    subst(ab, th, P)            from |- a == b and |- P(a), get |- P(b)
    extensionality(f, g)        |- (f == g) == all(f(x) == g(x) for x)
    termwise(relation, a, b)    big operators over one domain are equal, and sums ordered, if their terms are
    convert(th, q)              q, if it has the normal form of th's conclusion
    normalise(th)               the normal form of th's conclusion
    solve(*facts, goal)         the goal, if z3 finds it to follow from the facts
    certify(th, statement)      checks that th proves the statement, from earlier statements only

Each theorem keeps its rule, premises and arguments. From `records`:

    record(th)                  its derivation, as a list of inferences
    replay(inferences)          the theorem that the rules make of such a list

The rules rest on these, which the tactics may call too, since they make no theorem:

    axioms                      which statements are the axioms of ../axioms.nfl
    normal, polynomial, sums    rewriting to a normal form of the same value
    domains                     what a big operator ranges over
    encoding                    normal forms as quantifier-free SMT-LIB
"""
