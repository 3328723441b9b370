(* Polynomials with rational coefficients, and expressions that are compared by their polynomials. *)
Require Import QArith Qreals Lra.
From Symnfl Require Export Builtins.
Open Scope R_scope.

(* A map from positive numbers. Each bit of a key chooses a branch. *)
Inductive table (A : Type) := Empty | Node (even : table A) (here : A) (odd : table A).
Arguments Empty {A}. Arguments Node {A}.

Fixpoint lookup {A} (otherwise : A) (t : table A) (key : positive) : A :=
  match t with
  | Empty => otherwise
  | Node even here odd =>
      match key with xH => here | xO key => lookup otherwise even key | xI key => lookup otherwise odd key end
  end.

(* The terms that the unknowns stand for. *)
Record valuation := Valuation { reals : table R; integers : table Z; propositions : table Prop }.

Inductive formula :=
  | Atom (i : positive) | Truth | Falsity | Not (a : formula) | And (a b : formula) | Or (a b : formula)
  | Implies (a b : formula) | Same (a b : formula) | Choice (c a b : formula).

Inductive integer :=
  | ZUnknown (i : positive) | ZNumber (n : Z) | ZAdd (a b : integer) | ZSub (a b : integer) | ZMul (a b : integer)
  | ZNeg (a : integer) | ZIf (c : formula) (a b : integer) | Indicator (c : formula).

Inductive real :=
  | RUnknown (i : positive) | ToReal (a : integer) | Inverse (n : positive) | RAdd (a b : real) | RSub (a b : real)
  | RMul (a b : real) | RNeg (a : real) | RIf (c : formula) (a b : real) | Power (a : real) (n : positive).

Fixpoint holds (atom : positive -> Prop) (f : formula) : Prop :=
  match f with
  | Atom i => atom i | Truth => True | Falsity => False | Not a => ~ holds atom a
  | And a b => holds atom a /\ holds atom b | Or a b => holds atom a \/ holds atom b
  | Implies a b => holds atom a -> holds atom b | Same a b => holds atom a = holds atom b
  | Choice c a b => If holds atom c then holds atom a else holds atom b
  end.

Definition proposition (v : valuation) := lookup True (propositions v).

Fixpoint integer_value (v : valuation) (e : integer) : Z :=
  match e with
  | ZUnknown i => lookup 0 (integers v) i | ZNumber n => n
  | ZAdd a b => integer_value v a + integer_value v b | ZSub a b => integer_value v a - integer_value v b
  | ZMul a b => integer_value v a * integer_value v b | ZNeg a => - integer_value v a
  | ZIf c a b => If holds (proposition v) c then integer_value v a else integer_value v b
  | Indicator c => indicator (holds (proposition v) c)
  end%Z.

Fixpoint real_value (v : valuation) (e : real) : R :=
  match e with
  | RUnknown i => lookup 0 (reals v) i | ToReal a => IZR (integer_value v a) | Inverse n => / IZR (Zpos n)
  | RAdd a b => real_value v a + real_value v b | RSub a b => real_value v a - real_value v b
  | RMul a b => real_value v a * real_value v b | RNeg a => - real_value v a
  | RIf c a b => If holds (proposition v) c then real_value v a else real_value v b
  | Power a n => powerRZ (real_value v a) (Zpos n)
  end.

(* An unknown of a polynomial is i~0 for an indicator, i~0~1 for an integer and i~1~1 for a real. *)
Definition unknown_value (v : valuation) (x : positive) : R :=
  match x with
  | i~0 => IZR (indicator (proposition v i))
  | i~0~1 => IZR (lookup 0%Z (integers v) i)
  | i~1~1 => lookup 0%R (reals v) i
  | _ => 0%R
  end%positive.

(* Both are kept sorted. Nothing sound depends on that. *)
Definition monomial := list positive.
Definition polynomial := list (monomial * Q).

Fixpoint with_factor (x : positive) (m : monomial) : monomial :=
  match m with
  | [] => [x]
  | y :: rest =>
      match (x ?= y)%positive, x with
      | Gt, _ => y :: with_factor x rest
      | Eq, xO _ => m (* an indicator is its own square *)
      | _, _ => x :: m
      end
  end.

Fixpoint compare_monomials (m n : monomial) : comparison :=
  match m, n with
  | [], [] => Eq | [], _ => Lt | _, [] => Gt
  | x :: m, y :: n => match (x ?= y)%positive with Eq => compare_monomials m n | other => other end
  end.

Definition with_term m (c : Q) (p : polynomial) := match Qnum c with Z0 => p | _ => (m, c) :: p end.

Fixpoint add (p : polynomial) : polynomial -> polynomial :=
  match p with
  | [] => fun q => q
  | (m, c) :: p' =>
      fix merge q :=
        match q with
        | [] => p
        | (n, d) :: q' =>
            match compare_monomials m n with
            | Lt => (m, c) :: add p' q | Gt => (n, d) :: merge q' | Eq => with_term m (Qred (c + d)) (add p' q')
            end
        end
  end.

Definition times_term m (c : Q) (p : polynomial) : polynomial :=
  fold_right (fun t => add (with_term (fold_right with_factor (fst t) m) (Qred (c * snd t)) [])) [] p.
Definition multiply (p q : polynomial) := fold_right (fun t => add (times_term (fst t) (snd t) q)) [] p.
Definition constant (c : Q) := with_term [] c [].
Definition one := constant 1.
Definition negate := times_term [] (-1).
Definition subtract p q := add p (negate q).
Definition unknown (x : positive) : polynomial := [([x], 1%Q)].
Definition choose_between c a b := add b (multiply c (subtract a b)).

Section Expansion.
  Variable of_unknown : positive -> polynomial.

  Fixpoint of_formula (f : formula) : polynomial :=
    match f with
    | Atom i => of_unknown i~0 | Truth => one | Falsity => [] | Not a => subtract one (of_formula a)
    | And a b => multiply (of_formula a) (of_formula b)
    | Or a b => choose_between (of_formula a) one (of_formula b)
    | Implies a b => choose_between (of_formula a) (of_formula b) one
    | Same a b => let q := of_formula b in choose_between (of_formula a) q (subtract one q)
    | Choice c a b => choose_between (of_formula c) (of_formula a) (of_formula b)
    end.

  Fixpoint of_integer (e : integer) : polynomial :=
    match e with
    | ZUnknown i => of_unknown i~0~1 | ZNumber n => constant (n # 1)
    | ZAdd a b => add (of_integer a) (of_integer b) | ZSub a b => subtract (of_integer a) (of_integer b)
    | ZMul a b => multiply (of_integer a) (of_integer b) | ZNeg a => negate (of_integer a)
    | ZIf c a b => choose_between (of_formula c) (of_integer a) (of_integer b) | Indicator c => of_formula c
    end.

  Fixpoint of_real (e : real) : polynomial :=
    match e with
    | RUnknown i => of_unknown i~1~1 | ToReal a => of_integer a | Inverse n => constant (1 # n)
    | RAdd a b => add (of_real a) (of_real b) | RSub a b => subtract (of_real a) (of_real b)
    | RMul a b => multiply (of_real a) (of_real b) | RNeg a => negate (of_real a)
    | RIf c a b => choose_between (of_formula c) (of_real a) (of_real b)
    | Power a n => Nat.iter (Pos.to_nat n) (multiply (of_real a)) one
    end.
End Expansion.

Section Soundness.
  Variable v : valuation.

  Definition monomial_value (m : monomial) := fold_right (fun x rest => unknown_value v x * rest) 1 m.
  Definition value (p : polynomial) := fold_right (fun t rest => Q2R (snd t) * monomial_value (fst t) + rest) 0 p.

  Lemma with_factor_value x m : monomial_value (with_factor x m) = unknown_value v x * monomial_value m.
  Proof.
    induction m as [|y m IH]; auto. cbn [with_factor]. destruct (Pos.compare_spec x y) as [<-| |]; auto.
    - destruct x; auto. simpl; unfold indicator; cases; ring.
    - cbn [monomial_value fold_right]. fold (monomial_value (with_factor x m)) (monomial_value m). rewrite IH; ring.
  Qed.

  Lemma compare_monomials_eq m n : compare_monomials m n = Eq -> m = n.
  Proof.
    revert n; induction m as [|x m IH]; intros [|y n]; simpl; try easy.
    destruct (Pos.compare_spec x y); try easy. intro; f_equal; auto.
  Qed.

  Lemma with_term_value m c p : value (with_term m c p) = Q2R c * monomial_value m + value p.
  Proof. destruct c as [[] ?]; auto. unfold with_term, Q2R; simpl; ring. Qed.

  Lemma reduced c : Q2R (Qred c) = Q2R c.
  Proof. apply Qeq_eqR, Qred_correct. Qed.

  Lemma add_value p q : value (add p q) = value p + value q.
  Proof.
    revert q; induction p as [|[m c] p IH]; intro q; [simpl; ring|].
    induction q as [|[n d] q IHq]; [simpl; ring|]. cbn [add] in *. destruct (compare_monomials m n) eqn:order.
    - apply compare_monomials_eq in order as <-. rewrite with_term_value, reduced, Q2R_plus, IH. simpl; ring.
    - simpl; rewrite IH; simpl; ring.
    - simpl in *; rewrite IHq; ring.
  Qed.

  Lemma times_term_value m c p : value (times_term m c p) = Q2R c * monomial_value m * value p.
  Proof.
    assert (product : forall n, monomial_value (fold_right with_factor n m) = monomial_value m * monomial_value n).
    { intro; induction m; simpl; rewrite ?with_factor_value, ?IHm; ring. }
    induction p as [|[n d] p IH]; [simpl; ring|]. unfold times_term in *; cbn [fold_right].
    rewrite add_value, with_term_value, reduced, Q2R_mult, IH, product. simpl; ring.
  Qed.

  Lemma multiply_value p q : value (multiply p q) = value p * value q.
  Proof. induction p as [|[] p IH]; simpl; rewrite ?add_value, ?times_term_value, ?IH; ring. Qed.

  Lemma constant_value c : value (constant c) = Q2R c.
  Proof. unfold constant; rewrite with_term_value; simpl; ring. Qed.

  Lemma one_value : value one = 1.
  Proof. simpl; unfold Q2R; simpl; lra. Qed.

  Lemma negate_value p : value (negate p) = - value p.
  Proof. unfold negate; rewrite times_term_value; unfold Q2R; simpl; lra. Qed.

  Lemma subtract_value p q : value (subtract p q) = value p - value q.
  Proof. unfold subtract; now rewrite add_value, negate_value. Qed.

  Lemma unknown_is_itself x : value (unknown x) = unknown_value v x.
  Proof. simpl; unfold Q2R; simpl; lra. Qed.

  Lemma choice_value c a b : value (choose_between c a b) = value b + value c * (value a - value b).
  Proof. unfold choose_between; now rewrite add_value, multiply_value, subtract_value. Qed.

  Variable of_unknown : positive -> polynomial.
  Hypothesis unknowns : forall x, value (of_unknown x) = unknown_value v x.

  Ltac expand := rewrite ?choice_value, ?subtract_value, ?negate_value, ?add_value, ?multiply_value,
    ?one_value, ?constant_value, ?unknowns.

  Lemma of_formula_value f : value (of_formula of_unknown f) = IZR (indicator (holds (proposition v) f)).
  Proof.
    induction f; cbn [of_formula holds]; expand; rewrite ?IHf, ?IHf1, ?IHf2, ?IHf3; auto; clear;
      unfold indicator; simpl; cases; try ring; rewrite ?equal_props in *; tauto.
  Qed.

  Lemma of_integer_value e : value (of_integer of_unknown e) = IZR (integer_value v e).
  Proof.
    induction e; cbn [of_integer integer_value]; expand;
      rewrite ?IHe, ?IHe1, ?IHe2, ?of_formula_value, ?plus_IZR, ?minus_IZR, ?mult_IZR, ?opp_IZR; auto.
    - unfold Q2R; simpl; lra.
    - unfold indicator; cases; ring.
  Qed.

  Lemma of_real_value e : value (of_real of_unknown e) = real_value v e.
  Proof.
    induction e; cbn [of_real real_value powerRZ]; expand;
      rewrite ?IHe, ?IHe1, ?IHe2, ?of_formula_value, ?of_integer_value; auto.
    - unfold Q2R; simpl; ring.
    - unfold indicator; cases; ring.
    - induction (Pos.to_nat n) as [|k IH]; [apply one_value|]. simpl; now rewrite multiply_value, IH, IHe.
  Qed.
End Soundness.
