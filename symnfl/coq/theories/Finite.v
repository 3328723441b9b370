(* Finite types, each with its elements in symnfl's order.
   A statement's meaning rests on the definitions here. The lemmas only show that the lists are right. *)
Require Export ZArith List ClassicalEpsilon FunctionalExtensionality PropExtensionality.
Require Import Lia Eqdep_dec.
Export ListNotations.

(* symnfl's Bool is Prop, so a condition is decided classically. *)
Definition ite {A} (c : Prop) (a b : A) : A := if excluded_middle_informative c then a else b.
Notation "'If' c 'then' a 'else' b" := (ite c a b) (at level 200, right associativity).
Ltac cases := unfold ite in *; repeat destruct excluded_middle_informative.

(* With primitive projections, p and << p.1, p.2 >> are convertible. Longer tuples nest to the right. *)
Set Primitive Projections.
Record Pair (A B : Type) := pair_of { first : A; second : B }.
Record Finite := {
  carrier :> Type;
  default : carrier;
  elements : list carrier;
  elements_distinct : NoDup elements;
  elements_complete : forall x, In x elements;
  default_is_first : hd_error elements = Some default }.
Unset Primitive Projections.
Arguments pair_of {A B}. Arguments first {A B}. Arguments second {A B}.
Notation "A ** B" := (Pair A B) (at level 55, right associativity) : type_scope.
Notation "<< a , .. , b , c >>" := (pair_of a .. (pair_of b c) ..) (at level 0).
Notation "p .1" := (first p) (at level 2, left associativity, format "p .1").
Notation "p .2" := (second p) (at level 2, left associativity, format "p .2").

(* Each f a b, in lexicographic order. *)
Definition combinations {A B C} (f : A -> B -> C) (l : list A) (m : list B) := flat_map (fun a => map (f a) m) l.

Lemma in_combinations {A B C} (f : A -> B -> C) l m c :
  In c (combinations f l m) <-> exists a b, In a l /\ In b m /\ f a b = c.
Proof.
  unfold combinations; rewrite in_flat_map; split.
  - intros (a & ? & (b & ? & ?)%in_map_iff); eauto.
  - intros (a & b & ? & ? & <-); eauto using in_map.
Qed.

Lemma distinct_map {A B} (f : A -> B) l :
  NoDup l -> (forall a b, In a l -> In b l -> f a = f b -> a = b) -> NoDup (map f l).
Proof.
  induction 1 as [|a l new _ IH]; simpl; intro injective; constructor; auto.
  intros (b & same & ?)%in_map_iff. apply new. rewrite <- (injective b a); auto.
Qed.

Lemma distinct_app {A} (l m : list A) : NoDup l -> NoDup m -> (forall a, In a l -> ~ In a m) -> NoDup (l ++ m).
Proof.
  induction 1; simpl; intros ? apart; auto. constructor; auto.
  intros [|]%in_app_or; auto. eapply apart; eauto.
Qed.

Definition injective_on {A B C} (f : A -> B -> C) (m : list B) :=
  forall a b a' b', In b m -> In b' m -> f a b = f a' b' -> a = a' /\ b = b'.

Lemma distinct_combinations {A B C} (f : A -> B -> C) l m :
  NoDup l -> NoDup m -> injective_on f m -> NoDup (combinations f l m).
Proof.
  intros distinct ? injective; induction distinct as [|a l new _ IH]; simpl; [constructor|].
  apply distinct_app; auto.
  - apply distinct_map; auto. intros b b' ? ? same. now apply injective in same.
  - intros c (b & <- & ?)%in_map_iff (a' & b' & ? & ? & same)%in_combinations.
    apply injective in same as [-> _]; auto.
Qed.

Lemma first_combination {A B C} (f : A -> B -> C) l m a b :
  hd_error l = Some a -> hd_error m = Some b -> hd_error (combinations f l m) = Some (f a b).
Proof. destruct l, m; simpl; congruence. Qed.

(* Bool *)

Lemma equal_props (p q : Prop) : p = q <-> (p <-> q).
Proof. split; [now intros -> | apply propositional_extensionality]. Qed.

Lemma truth_values_distinct : NoDup [False; True].
Proof. repeat constructor; simpl; rewrite ?equal_props; tauto. Qed.

Lemma truth_values_complete p : In p [False; True].
Proof. simpl; rewrite !equal_props; destruct (classic p); tauto. Qed.

Definition Bool : Finite := Build_Finite Prop False [False; True] truth_values_distinct truth_values_complete eq_refl.

(* Tuples *)

Lemma pair_injective {A B} m : injective_on (@pair_of A B) m.
Proof. intros a b a' b' _ _ same. exact (conj (f_equal first same) (f_equal second same)). Qed.

Definition Pairs (A B : Finite) : Finite.
Proof.
  refine {| carrier := A ** B; default := << default A, default B >>;
            elements := combinations pair_of (elements A) (elements B) |}.
  - abstract (apply distinct_combinations; auto using elements_distinct, pair_injective).
  - abstract (intros [a b]; apply in_combinations; eauto 6 using elements_complete).
  - abstract (apply first_combination; apply default_is_first).
Defined.

(* Functions. The value at the first argument changes most slowly. *)

Definition update {A B} (a : A) (b : B) (f : A -> B) := fun x => If x = a then b else f x.

Fixpoint functions_on {A} (B : Finite) (l : list A) : list (A -> B) :=
  match l with
  | [] => [fun _ => default B]
  | a :: rest => combinations (update a) (elements B) (functions_on B rest)
  end.

Lemma in_functions_on {A} B (l : list A) f : In f (functions_on B l) <-> forall x, ~ In x l -> f x = default B.
Proof.
  revert f; induction l as [|a l IH]; intro f; simpl; [|rewrite in_combinations]; split.
  - now intros [<-|[]].
  - left; extensionality x; symmetry; auto.
  - intros (b & g & _ & listed & <-) x ?. unfold update; cases; [subst; tauto | apply IH; auto].
  - intro outside; exists (f a), (update a (default B) f); repeat split; [apply elements_complete | |].
    + apply IH; intros x ?; unfold update; cases; auto. apply outside; intros [|]; auto.
    + extensionality x; unfold update; cases; congruence.
Qed.

Lemma update_injective {A} B (l : list A) a : ~ In a l -> injective_on (update a) (functions_on B l).
Proof.
  intros new b f b' g listed listed' same; rewrite in_functions_on in *; split.
  - apply (f_equal (fun h => h a)) in same; unfold update in same; cases; congruence.
  - extensionality x. apply (f_equal (fun h => h x)) in same; unfold update in same; cases; auto.
    subst x; now rewrite listed, listed'.
Qed.

Lemma distinct_functions_on {A} B (l : list A) : NoDup l -> NoDup (functions_on B l).
Proof.
  induction 1; simpl; [repeat constructor; auto|].
  apply distinct_combinations; auto using elements_distinct, update_injective.
Qed.

Lemma first_function_on {A} B (l : list A) : hd_error (functions_on B l) = Some (fun _ => default B).
Proof.
  induction l; simpl; auto. rewrite (first_combination _ _ _ _ _ (default_is_first B) IHl).
  f_equal; extensionality x; unfold update; now cases.
Qed.

Definition Functions (A B : Finite) : Finite.
Proof.
  refine {| carrier := A -> B; default := fun _ => default B; elements := functions_on B (elements A) |}.
  - abstract (apply distinct_functions_on, elements_distinct).
  - abstract (intro f; apply in_functions_on; intros x []; apply elements_complete).
  - apply first_function_on.
Defined.

(* range(a, b), and Fin[n] *)

Definition range (a b : Z) : list Z := map (fun i => a + Z.of_nat i)%Z (seq 0 (Z.to_nat (b - a))).

Lemma in_range a b x : In x (range a b) <-> (a <= x /\ x < b)%Z.
Proof.
  unfold range; rewrite in_map_iff; split.
  - intros (i & <- & ?%in_seq); lia.
  - exists (Z.to_nat (x - a)); rewrite in_seq; lia.
Qed.

Lemma distinct_range a b : NoDup (range a b).
Proof. apply distinct_map; [apply seq_NoDup | lia]. Qed.

Lemma range_first a b : (a < b)%Z -> range a b = a :: range (a + 1) b.
Proof.
  intro; unfold range. replace (Z.to_nat (b - a)) with (S (Z.to_nat (b - (a + 1)))) by lia.
  cbn [seq map]. rewrite <- seq_shift, map_map. f_equal; [|apply map_ext]; lia.
Qed.

Definition is_below (n : positive) (i : Z) := ((0 <=? i) && (i <? Zpos n))%Z%bool.
Record Below (n : positive) := { number_of : Z; number_is_below : is_below n number_of = true }.
Arguments number_of {n}.

Definition element (n : positive) (i : Z) : Below n :=
  match Bool.bool_dec (is_below n i) true with
  | left below => Build_Below n i below
  | right _ => Build_Below n 0 eq_refl
  end.

Lemma number_in_range {n} (x : Below n) : (0 <= number_of x < Zpos n)%Z.
Proof. destruct x as [i below]; simpl; apply andb_prop in below as [?%Z.leb_le ?%Z.ltb_lt]; auto. Qed.

Lemma number_of_element n i : (0 <= i < Zpos n)%Z -> number_of (element n i) = i.
Proof.
  intros [?%Z.leb_le ?%Z.ltb_lt]; unfold element; destruct Bool.bool_dec as [|[]]; auto.
  now apply andb_true_intro.
Qed.

Lemma number_injective {n} (x y : Below n) : number_of x = number_of y -> x = y.
Proof. destruct x, y; simpl; intros ->; f_equal; apply UIP_dec, Bool.bool_dec. Qed.

Lemma element_of_number {n} (x : Below n) : element n (number_of x) = x.
Proof. apply number_injective, number_of_element, number_in_range. Qed.

Definition Fin (n : positive) : Finite.
Proof.
  refine {| carrier := Below n; default := element n 0; elements := map (element n) (range 0 (Zpos n)) |}.
  - abstract (apply distinct_map; [apply distinct_range|]; intros a b ?%in_range ?%in_range same;
              apply (f_equal number_of) in same; now rewrite !number_of_element in same).
  - abstract (intro x; rewrite <- (element_of_number x); apply in_map, in_range, number_in_range).
  - abstract (now rewrite range_first).
Defined.
