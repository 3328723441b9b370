(* Riemann's integral of a piecewise polynomial. *)
Require Import Lra Lia Ranalysis1 RiemannInt_SF.
From Symnfl Require Export Laws.

Lemma integral_is f a b area : has_integral f a b area -> integral f a b = area.
Proof.
  intro H; unfold integral, the; cases; [|exfalso; eauto].
  destruct (epsilon_spec (inhabits 0) (has_integral f a b)) as [? <-], H as [? <-]; eauto using RiemannInt_P5.
Qed.

Lemma has_integral_reversed f a b area : has_integral f a b area -> has_integral f b a (- area).
Proof. intros [exists_ <-]; exists (RiemannInt_P1 exists_); apply RiemannInt_P8. Qed.

Lemma has_integral_joined f a b c x y : has_integral f a b x -> has_integral f b c y -> has_integral f a c (x + y).
Proof. intros [left <-] [right <-]; exists (RiemannInt_P24 left right); symmetry; apply RiemannInt_P26. Qed.

(* A function that is 0 but at the two ends is a step function. *)
Lemma zero_inside_integrable h a b : a <= b -> (forall x, a < x < b -> h x = 0) -> Riemann_integrable h a b.
Proof.
  intros ordered zero margin.
  assert (step : IsStepFun h a b).
  { exists [a; b], [0]; repeat split; simpl; rewrite ?Rmin_left, ?Rmax_right; auto.
    - intros [|] ?; simpl in *; [auto | lia].
    - intros [|] ? x ?; [now apply zero | lia]. }
  exists (mkStepFun step), (mkStepFun (StepFun_P4 a b 0)); split.
  - intros; simpl; unfold fct_cte; rewrite Rminus_diag_eq, Rabs_R0; lra.
  - rewrite StepFun_P18, Rmult_0_l, Rabs_R0; apply cond_pos.
Qed.

Lemma has_integral_inside f g a b area :
  a <= b -> (forall x, a < x < b -> f x = g x) -> has_integral g a b area -> has_integral f a b area.
Proof.
  intros ordered same [of_g <-]. assert (of_f : Riemann_integrable f a b).
  { replace f with (fun x => g x + 1 * (f x - g x)) by (extensionality x; ring).
    apply RiemannInt_P10, zero_inside_integrable; auto. intros; rewrite same; auto; ring. }
  exists of_f; now apply RiemannInt_P18.
Qed.

Lemma has_integral_add f g c a b x y :
  has_integral f a b x -> has_integral g a b y -> has_integral (fun t => f t + c * g t) a b (x + c * y).
Proof. intros [of_f <-] [of_g <-]; exists (RiemannInt_P10 c of_f of_g); apply RiemannInt_P13. Qed.

Lemma has_integral_power n a b : a <= b -> has_integral (fun x => x ^ n) a b ((b ^ S n - a ^ S n) / INR (S n)).
Proof.
  intro ordered. assert (INR (S n) <> 0) by now apply not_0_INR.
  set (primitive := mult_real_fct (/ INR (S n)) (fun x => x ^ S n)).
  assert (slope : forall x, derivable_pt_lim primitive x (x ^ n)).
  { intro x; replace (x ^ n) with (/ INR (S n) * (INR (S n) * x ^ n)) by now field.
    apply derivable_pt_lim_scal, (derivable_pt_lim_pow x (S n)). }
  pose (smooth := (fun x => exist _ _ (slope x)) : derivable primitive).
  pose (f := @mkC1 primitive smooth (derivable_continuous _ (derivable_pow n))).
  exists (RiemannInt_P32 f a b).
  etransitivity; [apply (@RiemannInt_P33 f a b _ ordered)|]. cbn [c1 f]; unfold primitive, mult_real_fct; now field.
Qed.

Definition polynomial_at (p : list (R ** Z)) x := sum p (fun term => term.1 * powerRZ x term.2).
Definition area_under (p : list (R ** Z)) a b :=
  sum p (fun term => term.1 * (powerRZ b (term.2 + 1) - powerRZ a (term.2 + 1)) / IZR (term.2 + 1)).

Lemma has_integral_polynomial p a b :
  a <= b -> (forall term, In term p -> (0 <= term.2)%Z) -> has_integral (polynomial_at p) a b (area_under p a b).
Proof.
  intro ordered; induction p as [|[c k] p IH]; intro natural.
  - exists (RiemannInt_P14 a b 0); rewrite (@RiemannInt_P15 a b 0); simpl; apply Rmult_0_l.
  - destruct (IZN k (natural _ (or_introl eq_refl))) as [n ->].
    apply has_integral_inside with (fun x => polynomial_at p x + c * x ^ n); auto.
    { intros; rewrite pow_powerRZ; apply Rplus_comm. }
    replace (area_under _ a b) with (area_under p a b + c * ((b ^ S n - a ^ S n) / INR (S n))).
    + apply has_integral_add; [apply IH; simpl in *; auto | now apply has_integral_power].
    + rewrite !pow_powerRZ, INR_IZR_INZ, Nat2Z.inj_succ, Rplus_comm; unfold Rdiv; now rewrite <- Rmult_assoc.
Qed.
