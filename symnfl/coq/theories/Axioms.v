(* symnfl's axioms, proved. Each has the name and the statement that it has in axioms.nfl. *)
Require Import Lra Lia Exp_prop.
From Symnfl Require Import Integrals.

Lemma index_of_default (A : Finite) : index A (default A) = 0%Z.
Proof.
  unfold index; generalize (default_is_first A); destruct (elements A); simpl; [easy|].
  intros [= ->]; now cases.
Qed.

Lemma big_draw {M op} {e : M} (laws : monoid op e) A f n : (0 <= n)%Z ->
  big op e (sequences A (n + 1)) f = big op e (sequences A n) (fun s => big op e (elements A) (fun x => f (s ++ [x]))).
Proof.
  intro; unfold sequences; replace (Z.to_nat (n + 1)) with (S (Z.to_nat n)) by lia. now apply big_combinations.
Qed.

Lemma no_draw A n : (n <= 0)%Z -> sequences A n = [[]].
Proof. intro; unfold sequences; now replace (Z.to_nat n) with O by lia. Qed.

Lemma joined_singles {A B} (l : list A) (f : A -> B) : joined l (fun x => [f x]) = map f l.
Proof. induction l; simpl; congruence. Qed.

Lemma entry_outside {A} (d : A) s i : ~ (0 <= i /\ i < len s)%Z -> entry d s i = d.
Proof. rewrite len_length; intro; unfold entry; destruct (Z.ltb_spec i 0); auto. apply nth_overflow; lia. Qed.

Lemma entry_nth {A} (d : A) s n : entry d s (Z.of_nat n) = nth n s d.
Proof. unfold entry; destruct (Z.ltb_spec (Z.of_nat n) 0); [lia | now rewrite Nat2Z.id]. Qed.

Lemma entry_in {A} (d : A) s i : (0 <= i /\ i < len s)%Z -> In (entry d s i) s.
Proof. rewrite len_length; intros [[n ->]%IZN ?]; rewrite entry_nth; apply nth_In; lia. Qed.

Lemma entry_map {A B} a b (f : A -> B) s i : (0 <= i /\ i < len s)%Z -> entry b (map f s) i = f (entry a s i).
Proof.
  rewrite len_length; intros [[n ->]%IZN ?]; rewrite !entry_nth, <- (map_nth f).
  apply nth_indep; rewrite map_length; lia.
Qed.

Lemma len_map {A B} (f : A -> B) s : len (map f s) = len s.
Proof. now rewrite !len_length, map_length. Qed.

Lemma len_range a b : len (range a b) = Z.max 0 (b - a).
Proof. unfold range; rewrite len_map, len_length, seq_length; lia. Qed.

Lemma entry_range a b i : (0 <= i /\ i < b - a)%Z -> entry 0%Z (range a b) i = (a + i)%Z.
Proof.
  intro bounds; unfold range; rewrite (entry_map O) by (rewrite len_length, seq_length; lia).
  destruct bounds as [[n ->]%IZN ?]; rewrite entry_nth, seq_nth; lia.
Qed.

Lemma same_entries {A} (d : A) s t :
  len s = len t -> (forall i, (0 <= i /\ i < len s)%Z -> entry d s i = entry d t i) -> s = t.
Proof.
  rewrite !len_length; intros ? same; apply (nth_ext _ _ d d); [lia|].
  intros; rewrite <- !entry_nth; apply same; lia.
Qed.

Lemma map_entries {A} (d : A) s : s = map (entry d s) (range 0 (len s)).
Proof.
  pose proof (len_length s); apply (same_entries d); [rewrite len_map, len_range; lia|].
  intros; rewrite (entry_map 0%Z), entry_range by (rewrite ?len_range; lia); auto.
Qed.

Lemma len_combinations {A B C} (f : A -> B -> C) l m : len (combinations f l m) = (len l * len m)%Z.
Proof.
  induction l; auto. change (len (map (f a) m ++ combinations f l m) = (1 + len l) * len m)%Z.
  rewrite len_app, len_map, IHl; ring.
Qed.

Lemma position_app {A} (l m : list A) x :
  position (l ++ m) x = If In x l then position l x else (len l + position m x)%Z.
Proof.
  rewrite len_length; induction l; cbn [app position length In]; rewrite ?IHl; clear; cases; try tauto; lia.
Qed.

Lemma position_combinations {A B C} (f : A -> B -> C) l m a b : injective_on f m -> In a l -> In b m ->
  position (combinations f l m) (f a b) = (position l a * len m + position m b)%Z.
Proof.
  intros injective listed ?; induction l as [|x l IH]; [easy|].
  change (combinations f (x :: l) m) with (map (f x) m ++ combinations f l m).
  rewrite position_app, len_map; cbn [position]; destruct (classic (x = a)) as [->|]; cases; try tauto.
  - apply position_map; intros ? ? same; now apply injective in same.
  - exfalso; auto using in_map.
  - apply in_map_iff in i as (? & same & ?); apply injective in same; tauto.
  - rewrite IH by now destruct listed. ring.
Qed.

Lemma len_functions_on {A} B (l : list A) : len (functions_on B l) = (card B ^ len l)%Z.
Proof.
  rewrite (len_length l); induction l; auto; cbn [functions_on length].
  now rewrite len_combinations, IHl, Nat2Z.inj_succ, Z.pow_succ_r by lia.
Qed.

Lemma position_of_function {A} B (l : list A) : NoDup l -> forall f, In f (functions_on B l) ->
  IZR (position (functions_on B l) f) =
  sum l (fun x => IZR (index B (f x)) * powerRZ (IZR (card B)) (len l - 1 - position l x)).
Proof.
  induction 1 as [|a l new _ IH]; intro f; [intros [<-|[]]; simpl; now cases|].
  cbn [functions_on]; intros (b & g & ? & listed & <-)%in_combinations.
  rewrite position_combinations, plus_IZR, mult_IZR, (IH g listed), len_functions_on, power_as_real
    by (auto using update_injective; rewrite len_length; lia).
  change (len (a :: l)) with (1 + len l)%Z; unfold sum, update; cbn [big fold_right position]; f_equal.
  - cases; try tauto; do 2 f_equal; lia.
  - apply big_termwise; intros; cases; subst; try tauto; do 2 f_equal; lia.
Qed.

Lemma count_earlier {A} (l : list A) a : NoDup l -> In a l ->
  position l a = zsum l (fun x => If (position l x < position l a)%Z then 1%Z else 0%Z).
Proof.
  induction 1 as [|b l new _ IH]; [easy|]; intro listed.
  assert (later : forall x, In x l -> (position (b :: l) x = 1 + position l x /\ 0 <= position l x)%Z).
  { intros x ?; cbn [position]; cases; subst; [tauto | split; auto; now apply position_bounds]. }
  assert (start : position (b :: l) b = 0%Z) by (simpl; now cases).
  change (zsum (b :: l) ?f) with (f b + zsum l f)%Z; cbv beta; rewrite start; destruct listed as [<-|listed].
  - rewrite start; unfold zsum; rewrite (big_termwise _ _ _ _ _ _ (fun _ => 0%Z)), (big_neutral _ _ _ zsum_monoid).
    + now cases.
    + intros x [-> ?]%later; cases; lia.
  - destruct (later a listed) as [-> ?]; rewrite (IH listed) at 1; f_equal; [cases; lia|].
    apply big_termwise; intros x [-> ?]%later; cases; lia.
Qed.

Lemma best_spec {A} (l : list A) (keep : A -> Prop) f :
  match best l keep f with
  | Some x => In x l /\ keep x /\ forall y, In y l -> keep y -> f y <= f x /\ (f y = f x -> (position l x <= position l y)%Z)
  | None => forall y, In y l -> ~ keep y
  end.
Proof.
  induction l as [|a l IH]; [easy|]; cbn [best].
  assert (head : forall y, In y (a :: l) -> (position (a :: l) a <= position (a :: l) y)%Z).
  { intros y ?%position_bounds; replace (position (a :: l) a) with 0%Z by (simpl; now cases); lia. }
  destruct (best l keep f) as [x|]; [destruct IH as (? & ? & IH)|]; cases.
  - do 2 (split; [simpl; tauto|]); intros y listed ?; split; auto.
    destruct listed as [<-|listed]; [lra | destruct (IH y); auto; lra].
  - do 2 (split; [simpl; tauto|]); intros y listed ?; destruct (classic (a = y)) as [->|].
    + assert (f y < f x) by (apply Rnot_le_lt; tauto); split; [|intro]; lra.
    + destruct listed; [tauto|]. destruct (IH y) as [? first]; auto; split; auto.
      intros ?%first; pose proof (position_bounds l y); cbn [position]; cases; try tauto; intuition lia.
  - do 2 (split; [simpl; tauto|]); intros y listed ?; split; auto.
    destruct listed as [<-|listed]; [lra | now destruct (IH y)].
  - intros y [<-|]; auto.
Qed.

Lemma argmax_spec {A} d l member (listed : @lists A l member) (keep : A -> Prop) f :
  let x := argmax d l keep f in
  (exists y, member y /\ keep y) ->
  member x /\ keep x /\ forall y, member y -> keep y -> f y <= f x /\ (f y = f x -> (position l x <= position l y)%Z).
Proof.
  unfold argmax; generalize (best_spec l keep f); destruct best; simpl.
  - intros (?%listed & ? & top) _; do 2 (split; auto); intros y ?%listed; auto.
  - intros none (y & ?%listed & ?); now destruct (none y).
Qed.

Lemma best_of_nothing {A} l member (listed : @lists A l member) (keep : A -> Prop) f :
  ~ (exists y, member y /\ keep y) -> best l keep f = None.
Proof.
  generalize (best_spec l keep f); destruct best; auto. intros (?%listed & ? & _) []; eauto.
Qed.

Lemma max_spec {A} l member (listed : @lists A l member) (keep : A -> Prop) f :
  (forall x, member x /\ keep x -> f x <= max_of l keep f) /\
  If exists x, member x /\ keep x then exists x, member x /\ keep x /\ f x = max_of l keep f else max_of l keep f = 0.
Proof.
  unfold max_of; generalize (best_spec l keep f); destruct best; simpl.
  - intros (?%listed & ? & top); split; [intros x [?%listed ?]; now apply top | cases; [|exfalso]; eauto].
  - intro none; split; [intros x [?%listed ?] | cases; auto; destruct e as (x & ?%listed & ?)]; now destruct (none x).
Qed.

Lemma min_is_max {A} (l : list A) keep f : min_of l keep f = - max_of l keep (fun x => - f x).
Proof. unfold min_of, max_of; destruct best; simpl; ring. Qed.

Lemma best_map {A B} (g : A -> B) l keep f :
  best (map g l) keep f = option_map g (best l (fun x => keep (g x)) (fun x => f (g x))).
Proof. induction l; simpl; auto. rewrite IHl; destruct (best l _ _); simpl; now cases. Qed.

(* The axioms *)

Lemma induction : forall (P : Int -> Prop) (n : Int),
  Nat n -> P 0%Z /\ (forall k : Int, (0 <= k)%Z -> P k -> P (k + 1)%Z) -> P n.
Proof. intros P n natural [base step]; now apply natlike_ind. Qed.

Lemma sequence_induction : forall (A : Type) (P : list A -> Prop) (s : list A),
  P [] /\ (forall t : list A, forall x : A, P t -> P (t ++ [x])) -> P s.
Proof. intros A P s [base step]; induction s using rev_ind; auto. Qed.

Lemma reciprocal : forall (x : Real), If ~ (x = 0) then x * (1 / x) = 1 else 1 / x = 0.
Proof. intro x; cases; [now field|]. apply NNPP in n as ->; unfold Rdiv; rewrite Rinv_0; ring. Qed.

Lemma floor_bounds : forall (x : Real), IZR (floor x) <= x /\ x < IZR (floor x + 1)%Z.
Proof. intro x; rewrite plus_IZR; unfold floor; destruct (base_Int_part x); lra. Qed.

Lemma least_upper_bound : forall (S : Real -> Prop) (a : Real) (b : Real),
  a <= b -> exists top : Real, ((a <= top /\ top <= b) /\ (forall x : Real, S x /\ x <= b -> x <= top)) /\ (forall c
    : Real, a <= c /\ c < top -> (exists x : Real, S x /\ c < x /\ x <= b)).
Proof.
  intros S a b ordered; destruct (completeness (fun x => x = a \/ S x /\ x <= b)) as (top & above & least); eauto.
  { exists b; intros x [->|[]]; auto. }
  exists top; repeat split; auto; [apply least; intros x [->|[]]; auto|].
  intros c [? ?]; apply NNPP; intro none; enough (top <= c) by lra.
  apply least; intros x [->|[]]; auto. apply Rnot_lt_le; intro; eauto.
Qed.

Lemma power_zero : forall (x : Real) (n : Int), n = 0%Z -> powerRZ x n = 1.
Proof. now intros x n ->. Qed.

Lemma power_step : forall (x : Real) (n : Int), Nat n -> powerRZ x (n + 1)%Z = x * powerRZ x n.
Proof. intros x n [k ->]%IZN; now rewrite Z.add_1_r, <- Nat2Z.inj_succ, <- !pow_powerRZ. Qed.

Lemma power_negative : forall (x : Real) (n : Int), powerRZ x (- n)%Z = 1 / powerRZ x n.
Proof. intros; rewrite powerRZ_neg'; apply inverse_as_quotient. Qed.

Lemma factorial_start : forall (n : Int), (n <= 0)%Z -> factorial n = indicator (n = 0%Z).
Proof. intros n ?; unfold factorial, indicator; destruct (Z.ltb_spec n 0); cases; subst; auto; lia. Qed.

Lemma factorial_step : forall (n : Int), Nat n -> factorial (n + 1)%Z = ((n + 1) * factorial n)%Z.
Proof. exact factorial_next. Qed.

Lemma binomial_start : forall (n : Int) (k : Int), (n <= 0)%Z -> binomial n k = indicator (n = 0%Z /\ k = 0%Z).
Proof.
  intros n k ?; unfold binomial, indicator; destruct (Z.ltb_spec n 0); [cases; lia|].
  replace n with 0%Z by lia; cbn; destruct (Z.eqb_spec k 0); cases; auto; lia.
Qed.

Lemma pascal : forall (n : Int) (k : Int), Nat n -> binomial (n + 1)%Z k = (binomial n (k - 1) + binomial n k)%Z.
Proof. exact binomial_next. Qed.

Lemma square_root : forall (x : Real), 0 <= sqrt x /\ sqrt x * sqrt x = greater x 0.
Proof.
  intro x; split; [apply sqrt_pos|]. unfold greater; cases; [now apply sqrt_sqrt | rewrite sqrt_neg_0; lra].
Qed.

Lemma exp_add : forall (x : Real) (y : Real), exp (x + y) = exp x * exp y.
Proof. exact exp_plus. Qed.

Lemma exp_tangent : forall (x : Real), 1 + x <= exp x.
Proof. exact exp_ineq1_le. Qed.

Lemma logarithm : forall (x : Real), If 0 < x then exp (ln x) = x else ln x = 0.
Proof. intro x; cases; [now apply exp_ln | unfold ln; now destruct Rlt_dec]. Qed.

Lemma sum_empty_range : forall (f : Int -> Real) (a : Int) (b : Int), (b <= a)%Z -> sum (range a b) f = 0.
Proof. intros; now rewrite range_empty. Qed.

Lemma sum_last : forall (f : Int -> Real) (a : Int) (b : Int),
  (a <= b)%Z -> sum (range a (b + 1)%Z) f = sum (range a b) f + f b.
Proof. exact (big_last sum_monoid). Qed.

Lemma prod_empty_range : forall (f : Int -> Real) (a : Int) (b : Int), (b <= a)%Z -> product (range a b) f = 1.
Proof. intros; now rewrite range_empty. Qed.

Lemma prod_last : forall (f : Int -> Real) (a : Int) (b : Int),
  (a <= b)%Z -> product (range a (b + 1)%Z) f = product (range a b) f * f b.
Proof. exact (big_last product_monoid). Qed.

Lemma sum_no_draw : forall (A : Finite) (f : list A -> Real) (n : Int), (n <= 0)%Z -> sum (sequences A n) f = f [].
Proof. intros; rewrite no_draw by auto; apply Rplus_0_r. Qed.

Lemma sum_last_draw : forall (A : Finite) (f : list A -> Real) (n : Int),
  Nat n -> sum (sequences A (n + 1)%Z) f = sum (sequences A n) (fun s : list A => sum (elements A) (fun x : A => f
    (s ++ [x]))).
Proof. exact (big_draw sum_monoid). Qed.

Lemma prod_no_draw : forall (A : Finite) (f : list A -> Real) (n : Int),
  (n <= 0)%Z -> product (sequences A n) f = f [].
Proof. intros; rewrite no_draw by auto; apply Rmult_1_r. Qed.

Lemma prod_last_draw : forall (A : Finite) (f : list A -> Real) (n : Int),
  Nat n -> product (sequences A (n + 1)%Z) f = product (sequences A n) (fun s : list A => product (elements A) (fun
    x : A => f (s ++ [x]))).
Proof. exact (big_draw product_monoid). Qed.

Lemma entry_of_joined : forall (A : Type) (default_A : A) (s : list A) (t : list A) (i : Int),
  entry default_A (s ++ t) i = (If (i < len s)%Z then entry default_A s i else entry default_A t (i - len s)%Z).
Proof.
  intros; rewrite len_length; unfold entry.
  destruct (Z.ltb_spec i 0), (Z.ltb_spec (i - Z.of_nat (length s)) 0); cases; auto; try lia.
  - apply app_nth1; lia.
  - rewrite app_nth2 by lia; f_equal; lia.
Qed.

Lemma entry_of_single : forall (A : Type) (default_A : A) (x : A) (i : Int), i = 0%Z -> entry default_A [x] i = x.
Proof. now intros A d x i ->. Qed.

Lemma entry_out_of_range : forall (A : Finite) (s : list A) (i : Int),
  ~ ((0 <= i)%Z /\ (i < len s)%Z) -> index A (entry (default A) s i) = 0%Z.
Proof. intros; rewrite entry_outside by auto; apply index_of_default. Qed.

Lemma real_entry_out_of_range : forall (s : list Real) (i : Int),
  ~ ((0 <= i)%Z /\ (i < len s)%Z) -> entry 0 s i = 0.
Proof. exact (entry_outside 0). Qed.

Lemma integer_entry_out_of_range : forall (s : list Int) (i : Int),
  ~ ((0 <= i)%Z /\ (i < len s)%Z) -> entry 0%Z s i = 0%Z.
Proof. exact (entry_outside 0%Z). Qed.

Lemma list_empty_range : forall (A : Type) (f : Int -> A) (a : Int) (b : Int),
  (b <= a)%Z -> joined (range a b) (fun k : Int => [f k]) = [].
Proof. intros; now rewrite range_empty. Qed.

Lemma list_last : forall (A : Type) (f : Int -> A) (a : Int) (b : Int),
  (a <= b)%Z -> joined (range a (b + 1)%Z) (fun k : Int => [f k]) = joined (range a b) (fun k : Int => [f k]) ++ [f
    b].
Proof. intros; now apply (big_last (joined_monoid A) (fun k => [f k])). Qed.

Lemma entry_of_list : forall (A : Type) (default_A : A) (f : Int -> A) (a : Int) (b : Int) (i : Int),
  (0 <= i)%Z /\ (i < b - a)%Z -> entry default_A (joined (range a b) (fun k : Int => [f k])) i = f (a + i)%Z.
Proof. intros; now rewrite joined_singles, (entry_map 0%Z), entry_range by (rewrite ?len_range; lia). Qed.

Lemma entry_of_map : forall (A : Type) (default_A : A) (B : Type) (default_B : B) (f : A -> B) (s : list A) (i : Int),
  (0 <= i)%Z /\ (i < len s)%Z -> entry default_B (joined s (fun x : A => [f x])) i = f (entry default_A s i).
Proof. intros; rewrite joined_singles; now apply entry_map. Qed.

Lemma list_of_entries : forall (A : Type) (default_A : A) (s : list A),
  s = joined (range 0%Z (len s)) (fun i : Int => [entry default_A s i]).
Proof. intros; rewrite joined_singles; apply map_entries. Qed.

Lemma sequence_extensionality : forall (A : Type) (default_A : A) (s : list A) (t : list A),
  len s = len t /\ (forall i : Int, (0 <= i)%Z /\ (i < len s)%Z -> entry default_A s i = entry default_A t i) -> s =
    t.
Proof. intros A d s t []; now apply (same_entries d). Qed.

Lemma count_functions : forall (A : Finite) (B : Finite), card (Functions A B) = Z.pow (card B) (card A).
Proof. intros; apply len_functions_on. Qed.

Lemma index_counts_earlier : forall (A : Finite) (a : A),
  index A a = zsum (elements A) (fun x : A => If (index A x < index A a)%Z then 1%Z else 0%Z).
Proof. intros; apply count_earlier; [apply elements_distinct | apply elements_complete]. Qed.

Lemma index_is_injective : forall (A : Finite) (a : A) (b : A), index A a = index A b -> a = b.
Proof. intros A a b; now rewrite <- same_index. Qed.

Lemma index_of_truth : forall (b : Prop), index Bool b = (If b then 1%Z else 0%Z).
Proof. intro b; unfold index; simpl; cases; auto; rewrite ?equal_props in *; tauto. Qed.

Lemma index_of_pair : forall (A : Finite) (B : Finite) (a : A) (b : B),
  index (Pairs A B) << a, b >> = (index A a * card B + index B b)%Z.
Proof. intros; apply position_combinations; [apply pair_injective | apply elements_complete ..]. Qed.

Lemma index_of_function : forall (A : Finite) (B : Finite) (f : A -> B),
  IZR (index (Functions A B) f) = sum (elements A) (fun x : A => IZR (index B (f x)) * powerRZ (IZR (card B)) (card
    A - 1 - index A x)%Z).
Proof.
  intros; apply position_of_function; [apply elements_distinct | apply (elements_complete (Functions A B))].
Qed.

Lemma prod_single : forall (A : Finite) (a : A) (c : Real),
  product (elements A) (fun x : A => If x = a then c else 1) = c.
Proof.
  intros; unfold product; pose proof (elements_complete A a).
  rewrite (big_single _ _ _ product_monoid _ _ a); auto using elements_distinct; intros; cases; tauto.
Qed.

Lemma prod_times : forall (A : Finite) (f : A -> Real) (g : A -> Real),
  product (elements A) (fun x : A => f x * g x) = product (elements A) f * product (elements A) g.
Proof. intros; induction (elements A); simpl; rewrite ?IHl; ring. Qed.

Lemma prod_of_sums : forall (A : Finite) (B : Finite) (w : A -> B -> Real),
  product (elements A) (fun x : A => sum (elements B) (fun y : B => w x y)) = sum (elements (Functions A B)) (fun f
    : A -> B => product (elements A) (fun x : A => w x (f x))).
Proof.
  intros; cbn [elements Functions]; induction (elements_distinct A) as [|a l new _ IH]; [simpl; ring|].
  change (product (a :: l) ?f) with (f a * product l f) at 1; cbn [functions_on].
  unfold sum at 3; rewrite (big_combinations _ _ _ sum_monoid), IH, Rmult_comm, <- sum_scaled.
  apply big_termwise; intros b _; rewrite Rmult_comm, <- sum_scaled; apply big_termwise; intros f _.
  unfold update; simpl; f_equal; [now cases | apply big_termwise; intros; cases; now subst].
Qed.

Lemma argmax_is_first_best : forall (A : Finite) (f : A -> Real) (keep : A -> Prop),
  let best := argmax (default A) (elements A) keep f in (exists x : A, keep x) -> (keep best /\ (forall x : A, keep
    x -> f x <= f best)) /\ (forall x : A, keep x /\ f x = f best -> (index A best <= index A x)%Z).
Proof.
  intros A f keep x [y ?]; destruct (argmax_spec (default A) _ _ (universe_lists A) keep f) as (_ & ? & top); eauto.
  repeat split; auto; intros; now apply top.
Qed.

Lemma argmin_is_argmax : forall (A : Finite) (f : A -> Real) (keep : A -> Prop),
  argmin (default A) (elements A) keep f = argmax (default A) (elements A) keep (fun x : A => - f x).
Proof. reflexivity. Qed.

Lemma argmax_of_nothing : forall (A : Finite) (f : A -> Real) (keep : A -> Prop),
  ~ (exists x : A, keep x) -> index A (argmax (default A) (elements A) keep f) = 0%Z.
Proof.
  intros; unfold argmax; rewrite (best_of_nothing _ _ (universe_lists A)); [apply index_of_default | firstorder].
Qed.

Lemma maximum : forall (A : Finite) (f : A -> Real) (keep : A -> Prop),
  let top := max_of (elements A) keep f in (forall x : A, keep x -> f x <= top) /\ (If (exists x : A, keep x) then
    (exists x : A, keep x /\ f x = top) else top = 0).
Proof.
  intros; subst top; destruct (max_spec _ _ (universe_lists A) keep f) as [above reached]; split; auto.
  clear above; cases; firstorder.
Qed.

Lemma minimum : forall (A : Finite) (f : A -> Real) (keep : A -> Prop),
  min_of (elements A) keep f = - max_of (elements A) keep (fun x : A => - f x).
Proof. intros; apply min_is_max. Qed.

Lemma range_maximum : forall (f : Int -> Real) (keep : Int -> Prop) (a : Int) (b : Int),
  let top := max_of (range a b) keep f in (forall k : Int, ((a <= k)%Z /\ (k < b)%Z) /\ keep k -> f k <= top) /\ (If
    (exists k : Int, ((a <= k)%Z /\ (k < b)%Z) /\ keep k) then (exists k : Int, ((a <= k)%Z /\ (k < b)%Z) /\ keep k
    /\ f k = top) else top = 0).
Proof. intros; exact (max_spec _ _ (range_lists a b) keep f). Qed.

Lemma range_minimum : forall (f : Int -> Real) (keep : Int -> Prop) (a : Int) (b : Int),
  min_of (range a b) keep f = - max_of (range a b) keep (fun k : Int => - f k).
Proof. intros; apply min_is_max. Qed.

Lemma range_argmax_is_first_best : forall (f : Int -> Real) (keep : Int -> Prop) (a : Int) (b : Int),
  let best := argmax 0%Z (range a b) keep f in (exists k : Int, ((a <= k)%Z /\ (k < b)%Z) /\ keep k) -> ((((a <=
    best)%Z /\ (best < b)%Z) /\ keep best) /\ (forall k : Int, ((a <= k)%Z /\ (k < b)%Z) /\ keep k -> f k <= f
    best)) /\ (forall k : Int, ((a <= k)%Z /\ (k < b)%Z) /\ keep k /\ f k = f best -> (best <= k)%Z).
Proof.
  intros f keep a b x some; destruct (argmax_spec 0%Z _ _ (range_lists a b) keep f some) as (? & ? & top).
  fold x in top; split; [split; auto; intros k []; now apply top|].
  intros k (? & ? & same); apply top in same; auto. rewrite !position_in_range in same; auto; lia.
Qed.

Lemma range_argmin_is_argmax : forall (f : Int -> Real) (keep : Int -> Prop) (a : Int) (b : Int),
  argmin 0%Z (range a b) keep f = argmax 0%Z (range a b) keep (fun k : Int => - f k).
Proof. reflexivity. Qed.

Lemma range_argmax_of_nothing : forall (f : Int -> Real) (keep : Int -> Prop) (a : Int) (b : Int),
  ~ (exists k : Int, ((a <= k)%Z /\ (k < b)%Z) /\ keep k) -> argmax 0%Z (range a b) keep f = 0%Z.
Proof. intros; unfold argmax; now rewrite (best_of_nothing _ _ (range_lists a b)). Qed.

Lemma sequence_maximum : forall (A : Type) (f : A -> Real) (keep : A -> Prop) (s : list A),
  let top := max_of s keep f in (forall x : A, contains s x /\ keep x -> f x <= top) /\ (If (exists x : A, In x s /\
    keep x) then (exists x : A, In x s /\ keep x /\ f x = top) else top = 0).
Proof.
  intros; destruct (max_spec s _ (fun x => iff_refl (In x s)) keep f) as [above reached]; split; auto.
  intros x [?%contains_in ?]; now apply above.
Qed.

Lemma sequence_minimum : forall (A : Type) (f : A -> Real) (keep : A -> Prop) (s : list A),
  min_of s keep f = - max_of s keep (fun x : A => - f x).
Proof. intros; apply min_is_max. Qed.

Lemma sequence_argmax_is_best : forall (A : Type) (default_A : A) (f : A -> Real) (keep : A -> Prop) (s : list A),
  let best := argmax default_A s keep f in (exists x : A, In x s /\ keep x) -> ((exists y : A, In y s /\ y = best)
    /\ keep best) /\ (forall x : A, contains s x /\ keep x -> f x <= f best).
Proof.
  intros A d f keep s x some; destruct (argmax_spec d s _ (fun x => iff_refl _) keep f some) as (? & ? & top).
  repeat split; eauto. intros y [?%contains_in ?]; now apply top.
Qed.

Lemma sequence_argmax_by_position : forall (A : Type) (default_A : A) (f : A -> Real) (keep : A -> Prop) (s : list A),
  let first := argmax 0%Z (range 0%Z (len s)) (fun i : Int => keep (entry default_A s i)) (fun i : Int => f (entry
    default_A s i)) in argmax default_A s keep f = entry default_A s (If (exists x : A, In x s /\ keep x) then first
    else (-1)%Z).
Proof.
  intros A d f keep s; cbv zeta; unfold argmax; cases.
  - destruct e as (x & ? & ?); generalize (best_spec s keep f).
    pose proof (best_map (entry d s) (range 0 (len s)) keep f) as same; rewrite <- map_entries in same; rewrite same.
    destruct (best (range _ _) _ _); auto. intro none; now destruct (none x).
  - now rewrite (best_of_nothing s _ (fun x => iff_refl _)).
Qed.

Lemma sequence_argmin_is_argmax : forall (A : Type) (default_A : A) (f : A -> Real) (keep : A -> Prop) (s : list A),
  argmin default_A s keep f = argmax default_A s keep (fun x : A => - f x).
Proof. reflexivity. Qed.

Lemma extremes_over_sequences : forall (A : Finite) (f : list A -> Real) (keep : list A -> Prop) (n : Int),
  let listed := joined (sequences A n) (fun s : list A => [s]) in max_of (sequences A n) keep f = max_of listed keep
    f /\ min_of (sequences A n) keep f = min_of listed keep f.
Proof. intros; subst listed; now rewrite joined_singles, map_id. Qed.

Lemma best_of_sequences : forall (A : Finite) (f : list A -> Real) (keep : list A -> Prop) (n : Int),
  let listed := joined (sequences A n) (fun s : list A => [s]) in argmax [] (sequences A n) keep f = argmax []
    listed keep f /\ argmin [] (sequences A n) keep f = argmin [] listed keep f.
Proof. intros; subst listed; now rewrite joined_singles, map_id. Qed.

Lemma integral_of_pieces : forall (f : Real -> Real) (t : list Real) (p : list (list (Real ** Int))),
  (forall x : list (Real ** Int), contains p x -> (forall x_1 : Real ** Int, contains x x_1 -> (0 <= x_1.2)%Z)) ->
    (forall j : Int, (0 <= j)%Z /\ (j < len p)%Z -> entry 0 t j <= entry 0 t (j + 1)%Z) -> (forall j : Int, (0 <=
    j)%Z /\ (j < len p)%Z -> (forall x : Real, entry 0 t j < x /\ x < entry 0 t (j + 1)%Z -> f x = sum (entry [] p
    j) (fun p_1 : Real ** Int => p_1.1 * powerRZ x p_1.2))) -> integral f (entry 0 t 0%Z) (entry 0 t (len p)) = sum
    (range 0%Z (len p)) (fun j : Int => sum (entry [] p j) (fun p_1 : Real ** Int => p_1.1 * (powerRZ (entry 0 t (j
    + 1)%Z) (p_1.2 + 1)%Z - powerRZ (entry 0 t j) (p_1.2 + 1)%Z) / IZR (p_1.2 + 1)%Z)).
Proof.
  intros f t p natural ordered pieces; apply integral_is.
  assert (bounds : (0 <= len p <= len p)%Z) by (rewrite len_length; lia).
  revert bounds; generalize (len p) at 1 2 4 5; intros n [start stop]; revert n start stop.
  refine (natlike_ind _ _ _).
  - exists (RiemannInt_P7 f _); apply RiemannInt_P9.
  - intros j ? IH ?; unfold Z.succ, sum at 1; rewrite (big_last sum_monoid) by auto.
    assert (inside : (0 <= j /\ j < len p)%Z) by lia.
    apply has_integral_joined with (entry 0 t j); [apply IH; lia|].
    apply (has_integral_inside _ _ _ _ _ (ordered j inside) (pieces j inside)), has_integral_polynomial; auto.
    intros term ?; apply (natural (entry [] p j)); apply contains_in; auto using entry_in.
Qed.

Lemma integral_reversed : forall (f : Real -> Real) (a : Real) (b : Real), integral f b a = - integral f a b.
Proof.
  intros; destruct (classic (exists area, has_integral f a b area)) as [[area H]|none].
  - now rewrite (integral_is _ _ _ _ H), (integral_is _ _ _ _ (has_integral_reversed _ _ _ _ H)).
  - unfold integral, the; cases; try tauto; [|ring]. destruct e as [area ?%has_integral_reversed]; exfalso; eauto.
Qed.
