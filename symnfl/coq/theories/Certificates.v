(* A verified checker for formulas of logic and arithmetic. The exporter finds the certificates. *)
Require Import QArith Qreals Lra Lia Psatz.
From Symnfl Require Export Polynomials.
Open Scope R_scope.

Inductive comparison_of :=
  | RLe (a b : real) | RLt (a b : real) | REq (a b : real)
  | ZLe (a b : integer) | ZLt (a b : integer) | ZEq (a b : integer).

(* Equations that the caller proves. Each gives an unknown another value to expand. *)
Inductive equations :=
  | NoMore
  | RealIs (i : positive) (e : real) (rest : equations)
  | IntegerIs (i : positive) (e : real) (rest : equations)
  | PropositionIs (i : positive) (f : formula) (rest : equations).

(* A polynomial of known sign, built from the constraints in force. *)
Inductive combination :=
  | Constraint (slot : positive) | Constant (n : Z) (d : positive) | Square (e : real)
  | Plus (a b : combination) | Times (a b : combination) | Multiple (e : real) (zero : combination).

(* Each branch puts its constraint in the slot named. An atom's slot is its number. *)
Inductive certificate :=
  | Evident
  | Absurd (c : combination)
  | Decide (atom : positive) (yes no : certificate)
  | Unequal (slot : positive) (above below : certificate)
  | BySign (slot : positive) (e : real) (above zero below : certificate)
  | Branch (slot : positive) (e : integer) (not_negative negative : certificate).

Record problem := Problem { given : equations; comparisons : table comparison_of; claim : formula }.

(* What a problem says *)

Definition compares v c : Prop :=
  match c with
  | RLe a b => real_value v a <= real_value v b
  | RLt a b => real_value v a < real_value v b
  | REq a b => real_value v a = real_value v b
  | ZLe a b => (integer_value v a <= integer_value v b)%Z
  | ZLt a b => (integer_value v a < integer_value v b)%Z
  | ZEq a b => integer_value v a = integer_value v b
  end.

Definition comparison_at := lookup (ZEq (ZNumber 0) (ZNumber 0)).

(* The atom i~0 is a proposition, and i~1 is a comparison. *)
Definition atom v (listed : table comparison_of) (n : positive) : Prop :=
  match n with i~0 => proposition v i | i~1 => compares v (comparison_at listed i) | _ => True end%positive.

Fixpoint assuming v (e : equations) (conclusion : Prop) : Prop :=
  match e with
  | NoMore => conclusion
  | RealIs i e rest => lookup 0 (reals v) i = real_value v e -> assuming v rest conclusion
  | IntegerIs i e rest => IZR (lookup 0%Z (integers v) i) = real_value v e -> assuming v rest conclusion
  | PropositionIs i f rest => proposition v i = holds (proposition v) f -> assuming v rest conclusion
  end.

(* The checker *)

Inductive sign := Zero | NotNegative | Positive | NotZero.
Definition constraint := (sign * polynomial)%type.
Definition trivial : constraint := (Zero, []).

Definition set {A} (f : positive -> A) key (a : A) := fun k => if (k =? key)%positive then a else f k.

Fixpoint expansions (known : positive -> polynomial) (e : equations) :=
  match e with
  | NoMore => known
  | RealIs i e rest => expansions (set known i~1~1 (of_real unknown e)) rest
  | IntegerIs i e rest => expansions (set known i~0~1 (of_real unknown e)) rest
  | PropositionIs i f rest => expansions (set known i~0 (of_formula unknown f)) rest
  end.

(* What a comparison says when it is true, and when it is false. *)
Definition constraints_of known c : constraint * constraint :=
  let real a b := subtract (of_real known b) (of_real known a) in
  let whole a b := subtract (of_integer known b) (of_integer known a) in
  match c with
  | RLe a b => let p := real a b in ((NotNegative, p), (Positive, negate p))
  | RLt a b => let p := real a b in ((Positive, p), (NotNegative, negate p))
  | REq a b => let p := real a b in ((Zero, p), (NotZero, p))
  | ZLe a b => let p := whole a b in ((NotNegative, p), (NotNegative, subtract (negate p) one))
  | ZLt a b => let p := whole a b in ((NotNegative, subtract p one), (NotNegative, negate p))
  | ZEq a b => let p := whole a b in ((Zero, p), (NotZero, p))
  end.

Definition plus_constraints (a b : constraint) : constraint :=
  let p := add (snd a) (snd b) in
  match fst a, fst b with
  | Zero, s | s, Zero => (s, p)
  | NotZero, _ | _, NotZero => trivial
  | Positive, _ | _, Positive => (Positive, p)
  | _, _ => (NotNegative, p)
  end.

Definition times_constraints (a b : constraint) : constraint :=
  let p := multiply (snd a) (snd b) in
  match fst a, fst b with
  | Zero, _ | _, Zero => (Zero, p)
  | Positive, s | s, Positive => (s, p)
  | NotNegative, NotNegative => (NotNegative, p)
  | _, _ => trivial
  end.

Fixpoint combine (slots : positive -> constraint) (c : combination) : constraint :=
  match c with
  | Constraint slot => slots slot
  | Constant (Zpos n) d => (Positive, constant (Zpos n # d))
  | Constant _ _ => trivial
  | Square e => let p := of_real unknown e in (NotNegative, multiply p p)
  | Plus a b => plus_constraints (combine slots a) (combine slots b)
  | Times a b => times_constraints (combine slots a) (combine slots b)
  | Multiple e zero =>
      match combine slots zero with (Zero, p) => (Zero, multiply (of_real unknown e) p) | _ => trivial end
  end.

(* The polynomial, with the indicators of decided propositions at their values. *)
Definition restrict (decided : positive -> option bool) (p : polynomial) : polynomial :=
  let factor x := match x, decided x with xO _, Some true => one | xO _, Some false => [] | _, _ => unknown x end in
  fold_right (fun t => add (fold_right (fun x => multiply (factor x)) (constant (snd t)) (fst t))) [] p.

Definition is_absurd (s : sign) (p : polynomial) : bool :=
  match s, p with
  | (Positive | NotZero), [] => true
  | (Zero | NotNegative | Positive), [([], Qmake (Zneg _) _)] => true
  | Zero, [([], Qmake (Zpos _) _)] => true
  | _, _ => false
  end.

Definition both (a b : option bool) :=
  match a, b with Some false, _ | _, Some false => Some false | Some true, Some true => Some true | _, _ => None end.
Definition opposite := option_map negb.

Fixpoint evaluate (decided : positive -> option bool) (f : formula) : option bool :=
  match f with
  | Atom n => decided n | Truth => Some true | Falsity => Some false | Not a => opposite (evaluate decided a)
  | And a b => both (evaluate decided a) (evaluate decided b)
  | Or a b => opposite (both (opposite (evaluate decided a)) (opposite (evaluate decided b)))
  | Implies a b => opposite (both (evaluate decided a) (opposite (evaluate decided b)))
  | Same a b =>
      match evaluate decided a, evaluate decided b with Some x, Some y => Some (Bool.eqb x y) | _, _ => None end
  | Choice c a b =>
      match evaluate decided c with Some true => evaluate decided a | Some false => evaluate decided b | _ => None end
  end.

Definition atom_constraints known listed (n : positive) :=
  match n with xI i => constraints_of known (comparison_at listed i) | _ => (trivial, trivial) end.

Fixpoint closes known listed claim decided slots (c : certificate) : bool :=
  let go := closes known listed claim in
  match c with
  | Evident => match evaluate decided claim with Some true => true | _ => false end
  | Absurd c => let (s, p) := combine slots c in is_absurd s (restrict decided p)
  | Decide n yes no =>
      let (true_, false_) := atom_constraints known listed n in
      go (set decided n (Some true)) (set slots n true_) yes && go (set decided n (Some false)) (set slots n false_) no
  | Unequal slot above below =>
      match slots slot with
      | (NotZero, p) =>
          go decided (set slots slot (Positive, p)) above && go decided (set slots slot (Positive, negate p)) below
      | _ => false
      end
  | BySign slot e above zero below =>
      let p := of_real unknown e in
      go decided (set slots slot (Positive, p)) above && go decided (set slots slot (Zero, p)) zero
      && go decided (set slots slot (Positive, negate p)) below
  | Branch slot e yes no =>
      let (true_, false_) := constraints_of unknown (ZLe (ZNumber 0) e) in
      go decided (set slots slot true_) yes && go decided (set slots slot false_) no
  end.

Definition check (p : problem) (c : certificate) : bool :=
  closes (expansions unknown (given p)) (comparisons p) (claim p) (fun _ => None) (fun _ => trivial) c.

Section Soundness.
  Variable v : valuation.

  Definition met (c : constraint) : Prop :=
    let x := value v (snd c) in
    match fst c with Zero => x = 0 | NotNegative => 0 <= x | Positive => 0 < x | NotZero => x <> 0 end.
  Definition says (known : option bool) (p : Prop) :=
    match known with Some true => p | Some false => ~ p | None => True end.
  Definition expands known := forall x, value v (known x) = unknown_value v x.

  Lemma set_keeps {A} (P : positive -> A -> Prop) f key a :
    (forall k, P k (f k)) -> P key a -> forall k, P k (set f key a k).
  Proof. intros ? ? k; unfold set; destruct (Pos.eqb_spec k key); subst; auto. Qed.

  Lemma trivial_met : met trivial.
  Proof. reflexivity. Qed.

  Lemma constraints_met known c : expands known ->
    (compares v c -> met (fst (constraints_of known c))) /\ (~ compares v c -> met (snd (constraints_of known c))).
  Proof.
    intro sound; destruct c; unfold met; cbn [constraints_of fst snd compares];
      repeat rewrite ?subtract_value, ?negate_value, ?one_value, ?(of_real_value v _ sound), ?(of_integer_value v _ sound);
      try (split; lra); repeat rewrite <- ?minus_IZR, <- ?opp_IZR; split; intro;
      first [apply IZR_le | apply IZR_neq | f_equal]; lia.
  Qed.

  Lemma combine_met slots c : (forall k, met (slots k)) -> met (combine slots c).
  Proof.
    intro all_met; induction c; cbn [combine]; auto.
    - destruct n; try apply trivial_met. unfold met; cbn [fst snd]; rewrite constant_value.
      apply Rdiv_lt_0_compat; now apply IZR_lt.
    - unfold met; cbn [fst snd]; rewrite multiply_value; apply Rle_0_sqr.
    - destruct (combine slots c1) as [[] p], (combine slots c2) as [[] q]; try apply trivial_met;
        unfold met in *; cbn [plus_constraints fst snd] in *; rewrite add_value; lra.
    - destruct (combine slots c1) as [[] p], (combine slots c2) as [[] q]; try apply trivial_met;
        unfold met in *; cbn [times_constraints fst snd] in *; rewrite multiply_value; nra.
    - destruct (combine slots c) as [[] p]; try apply trivial_met.
      unfold met in *; cbn [fst snd] in *; rewrite multiply_value, IHc; ring.
  Qed.

  Lemma restrict_value listed decided p :
    (forall n, says (decided n) (atom v listed n)) -> value v (restrict decided p) = value v p.
  Proof.
    intro sound; unfold restrict; induction p as [|[m c] p IH]; auto.
    cbn [fold_right fst snd]; rewrite add_value, IH; cbn [value fold_right fst snd]; f_equal; clear IH.
    induction m as [|x m IH]; cbn [fold_right monomial_value]; [rewrite constant_value; ring|].
    rewrite multiply_value, IH; fold (monomial_value v m).
    enough (value v _ = unknown_value v x) as -> by ring.
    specialize (sound x); destruct x; try apply unknown_is_itself.
    destruct (decided x~0)%positive as [[]|]; [rewrite one_value | | apply unknown_is_itself];
      simpl in *; unfold indicator; cases; tauto.
  Qed.

  Lemma absurd_is_not_met s p : is_absurd s p = true -> ~ met (s, p).
  Proof.
    destruct p as [|[[|] [[|n|n] d]] [|]]; destruct s; try discriminate; intros _; unfold met; simpl; try lra;
      unfold Q2R; simpl; assert (0 < IZR (Zpos n)) by (now apply IZR_lt);
      assert (0 < / IZR (Zpos d)) by (now apply Rinv_0_lt_compat, IZR_lt); rewrite ?IZR_NEG; nra.
  Qed.

  Lemma evaluate_says atoms decided f :
    (forall n, says (decided n) (atoms n)) -> says (evaluate decided f) (holds atoms f).
  Proof.
    intro sound; induction f; simpl; auto; clear sound; repeat destruct (evaluate decided _) as [[]|];
      simpl in *; rewrite ?equal_props; cases; tauto.
  Qed.

  Lemma closes_sound known listed claim c : expands known -> forall decided slots,
    (forall n, says (decided n) (atom v listed n)) -> (forall k, met (slots k)) ->
    closes known listed claim decided slots c = true -> holds (atom v listed) claim.
  Proof.
    intro sound. pose proof (unknown_is_itself v) as plain.
    pose proof (@set_keeps _ (fun _ => met)) as add_slot.
    pose proof (@set_keeps _ (fun n known => says known (atom v listed n))) as add_atom. cbv beta in *.
    induction c as [|c|n ? yes ? no|slot ? above ? below|slot e ? above ? zero ? below|slot e ? yes ? no];
      intros decided slots atoms_hold slots_met; cbn [closes].
    - generalize (evaluate_says _ _ claim atoms_hold); now destruct evaluate as [[]|].
    - generalize (combine_met slots c slots_met); destruct combine as [s p]; intros is_met []%absurd_is_not_met.
      unfold met in *; cbn [fst snd] in *; now rewrite (restrict_value listed).
    - assert (signs : let both := atom_constraints known listed n in
                      (atom v listed n -> met (fst both)) /\ (~ atom v listed n -> met (snd both))).
      { destruct n; [now apply constraints_met | |]; split; intro; apply trivial_met. }
      destruct atom_constraints, signs; intros [if_true if_false]%andb_prop.
      destruct (classic (atom v listed n)); [revert if_true; apply yes | revert if_false; apply no]; auto.
    - generalize (slots_met slot); destruct (slots slot) as [[] p]; try discriminate.
      intros [is_below|is_above]%Rdichotomy [if_above if_below]%andb_prop;
        [revert if_below; apply below | revert if_above; apply above]; auto.
      apply add_slot; auto. unfold met; cbn [fst snd] in *; rewrite negate_value; lra.
    - intros [[if_above if_zero]%andb_prop if_below]%andb_prop.
      destruct (Rtotal_order (value v (of_real unknown e)) 0) as [|[|]];
        [revert if_below; apply below | revert if_zero; apply zero | revert if_above; apply above]; auto.
      apply add_slot; auto. unfold met; cbn [fst snd]; rewrite negate_value; lra.
    - destruct (constraints_met unknown (ZLe (ZNumber 0) e) plain), constraints_of.
      intros [if_true if_false]%andb_prop.
      destruct (classic (compares v (ZLe (ZNumber 0) e))); [revert if_true; apply yes | revert if_false; apply no]; auto.
  Qed.

  Lemma assuming_expands e (conclusion : Prop) known :
    expands known -> (expands (expansions known e) -> conclusion) -> assuming v e conclusion.
  Proof.
    pose proof (unknown_is_itself v) as plain.
    revert known; induction e; cbn [assuming expansions]; auto; intros known sound rest equal;
      revert rest; apply IHe; refine (set_keeps (fun x p => value v p = unknown_value v x) _ _ _ sound _);
      rewrite ?(of_real_value v _ plain), ?(of_formula_value v _ plain), <- equal; reflexivity.
  Qed.
End Soundness.

Definition valid (p : problem) := forall v, assuming v (given p) (holds (atom v (comparisons p)) (claim p)).

Theorem certified p c : check p c = true -> valid p.
Proof.
  intros checked v. apply (assuming_expands v _ _ unknown (unknown_is_itself v)); intro sound.
  revert checked; apply closes_sound; auto; intro; [exact I | apply trivial_met].
Qed.

(* A problem is compared with the terms that it stands for by unfolding these first. *)
Strategy expand [valid assuming holds atom compares comparison_at lookup proposition real_value integer_value
                 given comparisons claim reals integers propositions].
