(* The laws that the kernel's rules and its normal form use. *)
Require Import Lra Lia.
From Symnfl Require Export Builtins.

(* Logic *)

Lemma cast (p q : Prop) : p = q -> p -> q.
Proof. now intros ->. Qed.

(* Coq is slow to elaborate nested `(fun h => ...) proof`, so this stands between. *)
Lemma modus_ponens (p q : Prop) : (p -> q) -> p -> q.
Proof. auto. Qed.

Lemma choose A (some : A) (P : A -> Prop) (q : Prop) : (forall x, (P x -> forall y, P y) -> q) -> q.
Proof.
  intro H. destruct (classic (forall y, P y)) as [|[x ?]%not_all_ex_not]; [apply (H some) | apply (H x)]; tauto.
Qed.

Lemma functions_equal A B (f g : A -> B) : (f = g) = (forall x, f x = g x).
Proof. apply equal_props; split; [now intros -> | apply functional_extensionality]. Qed.

Lemma pointwise A M B (F : (A -> M) -> B) f g : (forall x, f x = g x) -> F f = F g.
Proof. now intros ->%functional_extensionality. Qed.

Lemma all_pointwise A (P Q : A -> Prop) : (forall x, P x = Q x) -> (forall x, P x) = (forall x, Q x).
Proof. now intros ->%functional_extensionality. Qed.

Lemma all_constant A (some : A) (p : Prop) : (A -> p) = p.
Proof. apply equal_props; split; auto. Qed.

Lemma all_pairs A B (P : A ** B -> Prop) : (forall p, P p) = (forall a b, P << a, b >>).
Proof. apply equal_props; split; auto. now intros H []. Qed.

Lemma any_as_all A (P Q : A -> Prop) : (forall x, (~ P x) = Q x) -> (exists x, P x) = ~ forall x, Q x.
Proof.
  intros <-%all_pointwise; apply equal_props; split; [firstorder | apply not_all_not_ex].
Qed.

Lemma contains_in {A} (s : list A) x : contains s x <-> In x s.
Proof. split; [now intros (y & ? & <-) | now exists x]. Qed.

Lemma any_entry A s (P : A -> Prop) : (exists x, In x s /\ P x) = (exists x, contains s x /\ P x).
Proof. apply equal_props; split; intros (x & ? & ?); exists x; split; auto; now apply contains_in. Qed.

Lemma equal_itself A (a : A) : (a = a) = True.
Proof. apply equal_props; tauto. Qed.

Lemma equal_flipped A (a b : A) : (a = b) = (b = a).
Proof. apply equal_props; split; auto. Qed.

Lemma pairs_equal A B (p q : A ** B) : (p = q) = (p.1 = q.1 /\ p.2 = q.2).
Proof. apply equal_props; split; [now intros -> | destruct p, q; simpl; now intros [-> ->]]. Qed.

Fixpoint entries_equal {A} (s t : list A) : Prop :=
  match s, t with
  | [], [] => True
  | [a], [b] => a = b
  | a :: s, b :: t => a = b /\ entries_equal s t
  | _, _ => False
  end.

Lemma lists_equal A (s t : list A) : (s = t) = entries_equal s t.
Proof.
  revert t; induction s as [|a s IH]; intros [|b t]; try specialize (IH t); apply equal_props;
    [easy | easy | now destruct s |].
  enough (entries_equal (a :: s) (b :: t) <-> a = b /\ entries_equal s t) as -> by (rewrite <- IH; intuition congruence).
  destruct s, t; simpl; tauto.
Qed.

Lemma lengths_differ A (s t : list A) : Nat.eqb (length s) (length t) = false -> (s = t) = False.
Proof. intros ?%Nat.eqb_neq; apply equal_props; intuition congruence. Qed.

Lemma if_true A (a b : A) : (If True then a else b) = a.
Proof. cases; tauto. Qed.
Lemma if_false A (a b : A) : (If False then a else b) = b.
Proof. cases; tauto. Qed.
Lemma if_same A c (a : A) : (If c then a else a) = a.
Proof. now cases. Qed.
Lemma if_not A c (a b : A) : (If ~ c then a else b) = (If c then b else a).
Proof. cases; tauto. Qed.
Lemma if_inside A B (f : A -> B) c a b : f (If c then a else b) = If c then f a else f b.
Proof. now cases. Qed.
Lemma if_cases A c (a b : A) : If c then (If c then a else b) = a else (If c then a else b) = b.
Proof. now cases. Qed.

Lemma countdown_step {A B} (base : A -> B) step n :
  (0 <= n)%Z -> countdown base step (n + 1) = step (countdown base step n).
Proof. intro; unfold countdown; now replace (Z.to_nat (n + 1)) with (S (Z.to_nat n)) by lia. Qed.

Lemma countdown_unfolds A B (counter : A -> Z) (base : A -> B) step :
  (fun p => countdown base step (counter p) p) =
  (fun p => If (counter p <= 0)%Z then base p else step (countdown base step (counter p - 1)) p).
Proof.
  extensionality p; cases.
  - unfold countdown; now replace (Z.to_nat (counter p)) with O by lia.
  - rewrite <- countdown_step by lia; f_equal; lia.
Qed.

(* Big operators *)

Record monoid {M} (op : M -> M -> M) e := {
  neutral_left : forall a, op e a = a;
  neutral_right : forall a, op a e = a;
  associative : forall a b c, op (op a b) c = op a (op b c) }.

Lemma sum_monoid : monoid Rplus 0. Proof. split; intros; ring. Qed.
Lemma zsum_monoid : monoid Z.add 0%Z. Proof. split; intros; ring. Qed.
Lemma product_monoid : monoid Rmult 1. Proof. split; intros; ring. Qed.
Lemma zproduct_monoid : monoid Z.mul 1%Z. Proof. split; intros; ring. Qed.
Lemma joined_monoid A : monoid (@app A) []. Proof. split; intros; now rewrite ?app_nil_r, ?app_assoc. Qed.
Lemma all_monoid : monoid and True. Proof. split; intros; apply equal_props; tauto. Qed.

Inductive bracketing (A : Type) := Nothing | Leaf (a : A) | Fork (left right : bracketing A).

Fixpoint leaves {A} (t : bracketing A) : list A :=
  match t with Nothing _ => [] | Leaf _ a => [a] | Fork _ l r => leaves l ++ leaves r end.

Fixpoint bracketed {A M} (op : M -> M -> M) e (f : A -> M) (t : bracketing A) : M :=
  match t with Nothing _ => e | Leaf _ a => f a | Fork _ l r => op (bracketed op e f l) (bracketed op e f r) end.

Lemma big_termwise M op (e : M) A (l : list A) f g : (forall x, In x l -> f x = g x) -> big op e l f = big op e l g.
Proof. induction l; simpl; intro; f_equal; auto. Qed.

Section Monoid.
  Variables (M : Type) (op : M -> M -> M) (e : M) (laws : monoid op e).

  Lemma big_app A (f : A -> M) s t : big op e (s ++ t) f = op (big op e s f) (big op e t f).
  Proof. destruct laws as [left _ brackets]; induction s; simpl; now rewrite ?left, ?IHs, ?brackets. Qed.

  Lemma big_joined A (f : A -> M) B (l : list B) g : big op e (joined l g) f = big op e l (fun x => big op e (g x) f).
  Proof. induction l; simpl; now rewrite ?big_app, ?IHl. Qed.

  Lemma big_neutral A (l : list A) : big op e l (fun _ => e) = e.
  Proof. induction l; simpl; now rewrite ?(neutral_left _ _ laws). Qed.

  Lemma big_bracketed A (f : A -> M) t : big op e (leaves t) f = bracketed op e f t.
  Proof. induction t; simpl; auto; [apply laws | now rewrite big_app, IHt1, IHt2]. Qed.

  Lemma big_combinations A B C (g : A -> B -> C) f l m :
    big op e (combinations g l m) f = big op e l (fun a => big op e m (fun b => f (g a b))).
  Proof. induction l; simpl; auto. rewrite big_app, IHl; f_equal; clear; induction m; simpl; congruence. Qed.

  Lemma big_pairs (A B : Finite) f :
    big op e (elements (Pairs A B)) f = big op e (elements A) (fun a => big op e (elements B) (fun b => f << a, b >>)).
  Proof. apply big_combinations. Qed.

  Lemma big_single A (l : list A) a f :
    NoDup l -> (forall x, x <> a -> f x = e) -> big op e l f = If In a l then f a else e.
  Proof.
    intros distinct others; destruct laws as [left right _]; induction distinct as [|b l ? _ IH]; simpl.
    - cases; tauto.
    - rewrite IH. destruct (classic (b = a)) as [->|]; [|rewrite (others b) by auto]; cases; auto; tauto.
  Qed.
End Monoid.

Lemma len_length {A} (s : list A) : len s = Z.of_nat (length s).
Proof. induction s; auto. change (1 + len s = Z.of_nat (S (length s)))%Z; lia. Qed.

Lemma len_app {A} (s t : list A) : (len (s ++ t) = len s + len t)%Z.
Proof. apply big_app, zsum_monoid. Qed.

(* Domains: which values each lists, and that none but a sequence lists one twice. *)

Definition lists {A} (l : list A) (member : A -> Prop) := forall x, In x l <-> member x.

Lemma universe_lists (A : Finite) : lists (elements A) (fun _ => True).
Proof. split; auto using elements_complete. Qed.

Lemma range_lists a b : lists (range a b) (fun x => a <= x /\ x < b)%Z.
Proof. exact (in_range a b). Qed.

Lemma entries_lists A (s : list A) : lists s (contains s).
Proof. intro; now rewrite contains_in. Qed.

Lemma in_of_length A n s : In s (of_length A n) <-> length s = n.
Proof.
  revert s; induction n as [|n IH]; intro s; simpl; [destruct s; simpl; intuition congruence|].
  rewrite in_combinations; split.
  - intros (t & x & <-%IH & _ & <-); rewrite app_length; simpl; lia.
  - destruct s as [|x t _] using rev_ind; [easy|]. rewrite app_length; simpl.
    exists t, x; rewrite IH; repeat split; [lia | apply elements_complete].
Qed.

Lemma sequences_lists A n : lists (sequences A n) (fun s => len s = zgreater n 0).
Proof. intro s; unfold sequences, zgreater; rewrite in_of_length, len_length; cases; lia. Qed.

Lemma distinct_sequences A n : NoDup (sequences A n).
Proof.
  unfold sequences; induction (Z.to_nat n); simpl; [repeat constructor; auto|].
  apply distinct_combinations; auto using elements_distinct. intros ? ? ? ? _ _; apply app_inj_tail.
Qed.

Lemma range_listed a b n :
  (b - a = n)%Z -> range a b = map (fun i => a + Z.of_nat i)%Z (seq 0 (Z.to_nat n)).
Proof. now intros <-. Qed.

Lemma all_as_big A l member (listed : @lists A l member) (P : A -> Prop) :
  (forall x, member x -> P x) = big and True l P.
Proof.
  apply equal_props; transitivity (forall x, In x l -> P x); [firstorder|].
  clear; induction l; simpl; [tauto|]. rewrite <- IHl; intuition (subst; auto).
Qed.

Lemma termwise_equal A l member (listed : @lists A l member) M op (e : M) f g :
  (forall x, member x -> f x = g x) -> big op e l f = big op e l g.
Proof. intro H; apply big_termwise; intros; now apply H, listed. Qed.

Lemma sum_termwise A l member (listed : @lists A l member) f g :
  (forall x, member x -> f x <= g x) -> sum l f <= sum l g.
Proof. rewrite (all_as_big _ _ _ listed); clear; induction l; simpl; intuition lra. Qed.

Lemma zsum_termwise A l member (listed : @lists A l member) f g :
  (forall x, member x -> f x <= g x)%Z -> (zsum l f <= zsum l g)%Z.
Proof. rewrite (all_as_big _ _ _ listed); clear; induction l; simpl; intuition lia. Qed.

(* Sums *)

Lemma zsum_as_real A (l : list A) f : IZR (zsum l f) = sum l (fun x => IZR (f x)).
Proof. induction l; simpl; now rewrite ?plus_IZR, ?IHl. Qed.

Lemma zproduct_as_real A (l : list A) f : IZR (zproduct l f) = product l (fun x => IZR (f x)).
Proof. induction l; simpl; now rewrite ?mult_IZR, ?IHl. Qed.

Lemma sum_add {A} (l : list A) f g : sum l (fun x => f x + g x) = sum l f + sum l g.
Proof. induction l; simpl; lra. Qed.

Lemma sum_scaled A (l : list A) c f : sum l (fun x => c * f x) = c * sum l f.
Proof. induction l; simpl; rewrite ?IHl; ring. Qed.

Inductive summands (A : Type) := NoSummand | Summand (factor : R) (f : A -> R) (rest : summands A).

Fixpoint combined {A} (measure : (A -> R) -> R) (s : summands A) : R :=
  match s with NoSummand _ => 0 | Summand _ c f rest => c * measure f + combined measure rest end.

Lemma sum_linear A (l : list A) s f : (forall x, f x = combined (fun g => g x) s) -> sum l f = combined (sum l) s.
Proof.
  intros ->%functional_extensionality; induction s; simpl; [apply big_neutral, sum_monoid|].
  now rewrite sum_add, sum_scaled, IHs.
Qed.

Lemma sum_swap A B (l : list A) (m : list B) f :
  sum l (fun x => sum m (fun y => f x y)) = sum m (fun y => sum l (fun x => f x y)).
Proof. induction l; simpl; [symmetry; apply big_neutral, sum_monoid | now rewrite sum_add, IHl]. Qed.

Lemma sum_out A l member (listed : @lists A l member) a (c : A -> Prop) f :
  NoDup l -> (forall x, c x = (x = a)) ->
  sum l (fun x => IZR (indicator (c x)) * f x) = IZR (indicator (member a)) * f a.
Proof.
  intros distinct is_a; unfold sum; specialize (listed a).
  rewrite (big_single _ _ _ sum_monoid _ _ a); auto; intros; rewrite is_a; unfold indicator; cases; try ring; tauto.
Qed.

Lemma card_of_fin n : card (Fin n) = Zpos n.
Proof. unfold card; rewrite len_length; cbn [elements Fin]; unfold range; rewrite !map_length, seq_length; lia. Qed.

Lemma sum_over_fin n : sum (elements (Fin n)) (fun _ => 1) = IZR (Zpos n).
Proof. rewrite <- (card_of_fin n); symmetry; apply zsum_as_real. Qed.

Lemma zmax_as_real A (l : list A) keep f : IZR (zmax_of l keep f) = max_of l keep (fun x => IZR (f x)).
Proof. unfold zmax_of, max_of; now destruct best. Qed.

Lemma zmin_as_real A (l : list A) keep f : IZR (zmin_of l keep f) = min_of l keep (fun x => IZR (f x)).
Proof. unfold zmin_of, min_of; now destruct best. Qed.

(* Positions *)

Lemma position_bounds {A} (l : list A) x : In x l -> (0 <= position l x < len l)%Z.
Proof.
  rewrite len_length; induction l; cbn [position length In]; [tauto|].
  intros [|?%IHl]; cases; try tauto; lia.
Qed.

Lemma index_bounds (A : Finite) x : (0 <= index A x /\ index A x < card A)%Z.
Proof. apply position_bounds, elements_complete. Qed.

Lemma index_not_negative (A : Finite) x : (0 <= index A x)%Z.
Proof. apply index_bounds. Qed.

Lemma card_not_negative (A : Finite) : (0 <= card A)%Z.
Proof. unfold card; rewrite len_length; lia. Qed.

Lemma position_injective {A} (l : list A) a b : In a l -> In b l -> position l a = position l b -> a = b.
Proof.
  induction l as [|x l IH]; cbn [position In]; [tauto|].
  pose proof (position_bounds l a); pose proof (position_bounds l b). cases; try congruence.
  all: intros [|] [|] ?; try congruence; try (apply IH; auto; lia); exfalso; intuition lia.
Qed.

Lemma same_index (A : Finite) (a b : A) : (a = b) = (index A a = index A b).
Proof. apply equal_props; split; [congruence | apply position_injective; apply elements_complete]. Qed.

Lemma position_map {A B} (f : A -> B) l a :
  (forall b, In b l -> f b = f a -> b = a) -> position (map f l) (f a) = position l a.
Proof.
  induction l as [|b l IH]; intro injective; cbn [map position]; auto.
  rewrite IH by (simpl in *; auto). specialize (injective b (or_introl eq_refl)); cases; subst; tauto.
Qed.

Lemma position_in_range b i : forall a, (a <= i < b -> position (range a b) i = i - a)%Z.
Proof.
  intros a bounds; remember (Z.to_nat (i - a)) as n eqn:count; revert a bounds count.
  induction n; intros; rewrite range_first by lia; cbn [position]; cases; rewrite ?IHn; lia.
Qed.

Lemma index_of_element n i : is_below n i = true -> index (Fin n) (element n i) = i.
Proof.
  intros [?%Z.leb_le ?%Z.ltb_lt]%andb_prop; unfold index; cbn [elements Fin].
  rewrite position_map; [rewrite position_in_range; lia|].
  intros j ?%in_range same%(f_equal number_of); now rewrite !number_of_element in same.
Qed.

Lemma index_in_fin n x : (0 <= index (Fin n) x /\ index (Fin n) x < Zpos n)%Z.
Proof. rewrite <- (card_of_fin n); apply index_bounds. Qed.

Lemma elements_differ n i j :
  (is_below n i && is_below n j && negb (i =? j)%Z)%bool = true -> (element n i = element n j) = False.
Proof.
  intros [[? ?]%andb_prop ?%Bool.negb_true_iff%Z.eqb_neq]%andb_prop.
  rewrite (same_index (Fin n)), !index_of_element by auto; apply equal_props; tauto.
Qed.

(* Numbers *)

Lemma inverse_of_product a b x y : / a = x -> / b = y -> / (a * b) = x * y.
Proof. intros <- <-; apply Rinv_mult. Qed.
Lemma inverse_as_quotient a : / a = 1 / a.
Proof. unfold Rdiv; ring. Qed.
Lemma inverse_of_inverse a : / (1 / a) = a.
Proof. now rewrite <- inverse_as_quotient, Rinv_inv. Qed.
Lemma inverse_is a b : a * b = 1 -> / a = b.
Proof. intro product; assert (a <> 0) by (intros ->; lra). apply (Rmult_eq_reg_l a); auto; rewrite product; now field. Qed.

Lemma power_as_real a n : (0 <= n)%Z -> IZR (Z.pow a n) = powerRZ (IZR a) n.
Proof. intro; rewrite <- (Z2Nat.id n) by lia. now rewrite <- pow_powerRZ, pow_IZR. Qed.

Lemma power_of_inverse x n : powerRZ x (- n) = powerRZ (1 / x) n.
Proof. now rewrite <- inverse_as_quotient, powerRZ_neg', powerRZ_inv'. Qed.

Lemma floor_is x n : IZR n <= x /\ x < IZR n + 1 -> floor x = n.
Proof. intro; unfold floor, Int_part; rewrite <- (tech_up x (n + 1)); rewrite ?plus_IZR; [lia | lra | lra]. Qed.

Lemma whole_is_floor n x : IZR n = x -> n = floor x.
Proof. intro; symmetry; apply floor_is; lra. Qed.

Lemma range_empty a b : (b <= a)%Z -> range a b = [].
Proof. intro; unfold range; now replace (Z.to_nat (b - a)) with O by lia. Qed.

Lemma range_last a b : (a <= b)%Z -> range a (b + 1) = range a b ++ [b].
Proof.
  intro; unfold range. replace (Z.to_nat (b + 1 - a)) with (S (Z.to_nat (b - a))) by lia.
  rewrite seq_S, map_app; simpl; do 2 f_equal; lia.
Qed.

Lemma big_last {M op} {e : M} (laws : monoid op e) f a b :
  (a <= b)%Z -> big op e (range a (b + 1)) f = op (big op e (range a b) f) (f b).
Proof. intro; rewrite range_last, big_app by auto; simpl; f_equal; apply laws. Qed.

Section Counting.
  Open Scope Z_scope.

  Lemma factorial_next n : 0 <= n -> factorial (n + 1) = (n + 1) * factorial n.
  Proof.
    intro; unfold factorial, zproduct; destruct (Z.ltb_spec n 0), (Z.ltb_spec (n + 1) 0); try lia.
    rewrite (big_last zproduct_monoid); lia.
  Qed.

  Lemma factorial_positive n : 0 <= n -> 0 < factorial n.
  Proof. revert n; apply natlike_ind; [easy|]. intros; unfold Z.succ; rewrite factorial_next; nia. Qed.

  Lemma binomial_next n k : 0 <= n -> binomial (n + 1) k = binomial n (k - 1) + binomial n k.
  Proof.
    intro; unfold binomial; destruct (Z.ltb_spec n 0), (Z.ltb_spec (n + 1) 0); try lia. now rewrite countdown_step.
  Qed.

  Lemma binomial_outside n : 0 <= n -> forall k, k < 0 \/ n < k -> binomial n k = 0.
  Proof.
    intro H; pattern n; apply natlike_ind; auto; [now intros [] ?; auto; lia|].
    intros m ? IH k ?; unfold Z.succ; rewrite binomial_next, !IH; lia.
  Qed.

  Lemma binomial_inside n : 0 <= n -> forall k, 0 <= k <= n -> binomial n k * (factorial k * factorial (n - k)) = factorial n.
  Proof.
    assert (down : forall n, 0 < n -> factorial n = n * factorial (n - 1)).
    { intros m ?; replace m with (m - 1 + 1) at 1 2 by lia; apply factorial_next; lia. }
    intro H; pattern n; apply natlike_ind; auto; [intros k ?; now replace k with 0 by lia|].
    clear n H; intros n ? IH k ?; unfold Z.succ; rewrite binomial_next, factorial_next by auto.
    assert (binomial n (k - 1) * (factorial k * factorial (n + 1 - k)) = k * factorial n).
    { destruct (Z.eq_dec k 0); [rewrite binomial_outside; lia|].
      rewrite (down k), <- (IH (k - 1)) by lia. replace (n - (k - 1)) with (n + 1 - k) by lia; ring. }
    assert (binomial n k * (factorial k * factorial (n + 1 - k)) = (n + 1 - k) * factorial n); [|lia].
    destruct (Z.eq_dec k (n + 1)); [rewrite binomial_outside; nia|].
    rewrite (down (n + 1 - k)), <- (IH k) by lia. replace (n + 1 - k - 1) with (n - k) by lia; ring.
  Qed.

  (* Pascal's rule takes exponential time to evaluate. *)
  Definition quick_binomial n k :=
    if ((0 <=? k) && (k <=? n))%bool then factorial n / (factorial k * factorial (n - k)) else 0.

  Lemma binomial_is n k result : (quick_binomial n k =? result) = true -> binomial n k = result.
  Proof.
    intros <-%Z.eqb_eq; unfold quick_binomial; destruct (Z.leb_spec 0 k), (Z.leb_spec k n); cbn [andb].
    { rewrite <- (binomial_inside n ltac:(lia) k), Z.div_mul by (try apply Z.neq_mul_0;
        pose proof (factorial_positive k); pose proof (factorial_positive (n - k)); lia); auto. }
    all: destruct (Z.ltb_spec n 0) as [negative%Z.ltb_lt|];
      [unfold binomial; now rewrite negative | apply binomial_outside; lia].
  Qed.

  Lemma factorial_is n result : (factorial n =? result) = true -> factorial n = result.
  Proof. apply Z.eqb_eq. Qed.
End Counting.

(* When Coq compares two terms, it should unfold first what only abbreviates, and last what computes. *)
Strategy expand [combined bracketed leaves entries_equal].
Strategy 500 [card len abs lesser greater zabs zlesser zgreater ceil quotient remainder contains Nat Prob Dist].
Strategy 600 [sum zsum product zproduct joined Rdiv Bool Pairs Functions Fin].
Strategy 1000 [ite big indicator range sequences entry index element floor factorial binomial countdown argmax argmin
               max_of min_of zmax_of zmin_of integral root powerRZ exp ln sqrt IZR Rle Rminus app not
               Z.add Z.sub Z.mul Z.opp Z.pow Z.le Z.lt].
