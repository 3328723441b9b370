(* Decides a small closed statement by evaluating it, from the definitions in Builtins.v.
   A real number's value is `Q2R q`, and a proposition's is True or False. *)
Require Import QArith Qreals Qround Lra.
From Symnfl Require Export Laws.
Open Scope R_scope.

Definition truth (b : bool) := if b then True else False.

Lemma reflected (p : Prop) b : (p <-> b = true) -> p = truth b.
Proof. destruct b; intro; apply equal_props; simpl; intuition discriminate. Qed.

Lemma at_value {A B} (f : A -> B) a a' v : a = a' -> f a' = v -> f a = v.
Proof. congruence. Qed.

Lemma reduced q : Q2R q = Q2R (Qred q).
Proof. symmetry; apply Qeq_eqR, Qred_correct. Qed.
Lemma whole z : IZR z = Q2R (z # 1).
Proof. unfold Q2R; simpl; lra. Qed.
Lemma inverse q : / Q2R q = Q2R (/ q).
Proof.
  destruct (Qeq_dec q 0) as [zero|]; [|symmetry; now apply Q2R_inv].
  rewrite (Qeq_eqR (/ q) 0), (Qeq_eqR q 0), <- whole by now rewrite ?zero. apply Rinv_0.
Qed.
Lemma rounded q : floor (Q2R q) = Qfloor q.
Proof. apply floor_is; rewrite <- plus_IZR, !whole; split; [apply Qle_Rle, Qfloor_le | apply Qlt_Rlt, Qlt_floor]. Qed.
Lemma at_most a b : (Q2R a <= Q2R b) = truth (Qle_bool a b).
Proof. apply reflected; rewrite Qle_bool_iff; split; [apply Rle_Qle | apply Qle_Rle]. Qed.
Lemma below (a b : R) : (a < b) = ~ b <= a.
Proof. apply equal_props; lra. Qed.
Lemma same_real a b : (Q2R a = Q2R b) = truth (Qeq_bool a b).
Proof. apply reflected; rewrite Qeq_bool_iff; split; [apply eqR_Qeq | apply Qeq_eqR]. Qed.
Lemma same_number n (a b : Below n) : (a = b) = truth (number_of a =? number_of b)%Z.
Proof. apply reflected; rewrite Z.eqb_eq; split; [congruence | apply number_injective]. Qed.

Lemma all_listed {A} (l : list A) (P : A -> Prop) : (forall x, ~ In x l -> P x) -> (forall x, P x) = big and True l P.
Proof.
  intro; rewrite <- (all_as_big _ l (fun x => In x l)) by easy.
  apply equal_props; split; auto. intros ? x; destruct (classic (In x l)); auto.
Qed.

Ltac finite T :=
  lazymatch T with
  | Prop => constr:(Bool) | Below ?n => constr:(Fin n) | carrier ?F => F
  | ?A ** ?B => let a := finite A in let b := finite B in constr:(Pairs a b)
  | ?A -> ?B => let a := finite A in let b := finite B in constr:(Functions a b)
  end.

(* The list that a quantifier's first condition confines x to. *)
Ltac domain x formula :=
  lazymatch formula with
  | (?a <= x /\ x < ?b)%Z => exact (range a b)
  | In x ?s => exact s
  | contains ?s x => exact s
  | @len ?T x = zgreater ?n 0%Z => let F := finite T in exact (sequences F n)
  | ~ ?p => domain x p | ?p /\ _ => domain x p | ?p -> _ => domain x p
  end.

Ltac outside :=
  let x := fresh in let H := fresh in intros x H;
  first [ lazymatch type of H with ~ In _ (elements ?F) => destruct (H (elements_complete F x)) end
        | lazymatch type of H with ~ In _ (sequences ?F ?n) => rewrite (sequences_lists F n x) in H end;
          cbn [carrier Bool Pairs Functions Fin] in *; tauto
        | rewrite ?in_range in H; rewrite ?contains_in; tauto ].

(* Each of these solves a goal `t = ?value`. *)
Ltac becomes t := lazymatch goal with |- _ = ?v => change (t = v) end.
Ltac by_law law := refine (eq_trans law _).
Ltac computed := lazymatch goal with |- ?t = _ => let v := eval vm_compute in t in exact (eq_refl v) end.
Ltac rational q := let v := eval vm_compute in (Qred q) in exact (reduced q : Q2R q = Q2R v).
Ltac decided law :=
  lazymatch type of law with
  | ?p = truth ?b => let b := eval vm_compute in b in
      lazymatch b with true => exact (law : p = True) | false => exact (law : p = False) end
  end.
Ltac logical p :=
  first [ refine (_ : p = True); apply equal_props; rewrite ?equal_props; tauto
        | refine (_ : p = False); apply equal_props; rewrite ?equal_props; tauto ].

Ltac written_out := lazymatch goal with |- ?t = _ => let v := eval cbv - [ite element] in t in exact (eq_refl v) end.

(* The operations that need the values of both their arguments. *)
Ltac is_strict f :=
  lazymatch f with
  | @cons _ => idtac | @pair_of _ _ => idtac | @app _ => idtac | @In _ => idtac | @eq _ => idtac
  | and => idtac | or => idtac | Rplus => idtac | Rmult => idtac | Rle => idtac | Rlt => idtac | powerRZ => idtac
  | Z.add => idtac | Z.sub => idtac | Z.mul => idtac | Z.pow => idtac | Z.le => idtac | Z.lt => idtac
  | binomial => idtac | range => idtac
  end.

Ltac evaluate :=
  cbv beta zeta;
  lazymatch goal with |- ?t = _ =>
  lazymatch t with
  | True => reflexivity | False => reflexivity | Q2R _ => reflexivity | fun _ => _ => reflexivity | not => reflexivity
  | Z0 => reflexivity | Zpos _ => reflexivity | Zneg _ => reflexivity | element _ _ => reflexivity
  | [] => reflexivity | None => reflexivity | Some _ => reflexivity
  | @ite ?A ?c ?a ?b => at_first (fun hole => ite hole a b) c; first [by_law (if_true A a b) | by_law (if_false A a b)]; evaluate
  | @ex ?A ?P => by_law (any_as_all A P _ (fun _ => eq_refl)); evaluate
  | ~ ?p => at_first not p; lazymatch goal with |- ?p = _ => logical p end
  | forall x : ?A, @?P x =>
      lazymatch type of A with
      | Prop => let q := lazymatch P with fun _ => ?q => q end in
                at_both (fun one other : Prop => one -> other) A q; lazymatch goal with |- ?p = _ => logical p end
      | _ => let l := match constr:(I) with
                      | _ => let F := finite A in constr:(elements F)
                      | _ => lazymatch constr:(fun x : A => ltac:(let p := eval cbv beta in (P x) in domain x p))
                             with fun _ => ?l => l end
                      end in
             refine (eq_trans (@all_listed A l P _) _); [outside | evaluate]
      end
  | big ?op ?e ?l ?f => at_first (fun hole => big op e hole f) l;
      lazymatch goal with
      | |- big _ _ [] _ = _ => becomes e
      | |- big _ _ (?x :: ?l) _ = _ => becomes (op (f x) (big op e l f))
      end; evaluate
  | best ?l ?keep ?f => at_first (fun hole => best hole keep f) l;
      lazymatch goal with
      | |- @best ?A [] _ _ = _ => becomes (@None A)
      | |- best (?x :: ?l) _ _ = _ =>
          at_first (fun found => match found with
                                 | Some y => If keep x /\ f y <= f x then Some x else Some y
                                 | None => If keep x then Some x else None end) (best l keep f); cbv iota
      end; evaluate
  | value_or ?d ?f ?found => at_first (value_or d f) found;
      lazymatch goal with |- value_or _ _ (Some ?x) = _ => becomes (f x) | _ => becomes d end; evaluate
  | @position ?A ?l ?x => at_both (@position A) l x;
      lazymatch goal with
      | |- position (?y :: ?l) ?x = _ => becomes (If y = x then 0%Z else (1 + position l x)%Z)
      end; evaluate
  | entry ?d ?s ?i => at_both (entry d) s i;
      lazymatch goal with
      | |- entry _ _ (Zneg _) = _ => becomes d
      | |- entry _ ?s ?i = _ =>
          let n := eval vm_compute in (Z.to_nat i) in let x := eval cbv [nth] in (nth n s d) in becomes x
      end; evaluate
  | countdown ?base ?step ?n ?x => at_first (fun hole => countdown base step hole x) n;
      lazymatch goal with |- countdown _ _ ?n _ = _ =>
        let n := eval vm_compute in (Z.to_nat n) in
        let T := type of base in let f := eval cbv [nat_rect] in (nat_rect (fun _ => T) base (fun _ => step) n) in becomes (f x)
      end; evaluate
  | elements _ => written_out
  | sequences ?A ?n => at_first (sequences A) n; written_out
  | default _ => written_out
  | @first ?A ?B ?p => at_first (@first A B) p; lazymatch goal with |- << ?a, _ >>.1 = _ => exact (eq_refl a) end
  | @second ?A ?B ?p => at_first (@second A B) p; lazymatch goal with |- << _, ?b >>.2 = _ => exact (eq_refl b) end
  | IZR ?z => at_first IZR z; apply whole
  | floor ?x => at_first floor x; lazymatch goal with |- floor (Q2R ?q) = _ => by_law (rounded q) end; computed
  | factorial ?n => at_first factorial n; computed
  | Z.opp ?n => at_first Z.opp n; computed
  | - ?x => at_first Ropp x; lazymatch goal with |- - Q2R ?q = _ => by_law (eq_sym (Q2R_opp q)); rational (- q)%Q end
  | / ?x => at_first Rinv x; lazymatch goal with |- / Q2R ?q = _ => by_law (inverse q); rational (/ q)%Q end
  | contains ?s ?x => becomes (exists y, In y s /\ y = x); evaluate
  | len ?s => becomes (big Z.add 0%Z s (fun _ => 1%Z)); evaluate
  | zgreater ?a ?b => becomes (If (b <= a)%Z then a else b); evaluate
  | ?f ?a ?b => tryif is_strict f then (at_both f a b; operation) else call
  | _ => call
  end end
with at_first f a := refine (at_value f a _ _ _ _); [evaluate | cbv beta]
with at_both f a b :=
  at_first (fun hole => f hole b) a; lazymatch goal with
  | |- (?p -> ?q) = _ => at_first (fun hole : Prop => p -> hole) q
  | |- ?g ?y = _ => at_first g y
  end
with call :=
  lazymatch goal with |- ?f ?x = _ => let T := type of f in at_first (fun hole : T => hole x) f; evaluate end
with operation :=
  lazymatch goal with |- ?t = _ =>
  lazymatch t with
  | _ :: _ => reflexivity | << _, _ >> => reflexivity
  | [] ++ ?t => exact (eq_refl t)
  | (?x :: ?s) ++ ?t => becomes (x :: (s ++ t)); evaluate
  | In _ [] => exact (eq_refl False)
  | In ?x (?y :: ?s) => becomes (y = x \/ In x s); evaluate
  | _ /\ _ => logical t | _ \/ _ => logical t
  | Q2R ?a + Q2R ?b => by_law (eq_sym (Q2R_plus a b)); rational (a + b)%Q
  | Q2R ?a * Q2R ?b => by_law (eq_sym (Q2R_mult a b)); rational (a * b)%Q
  | powerRZ _ _ => let x := eval cbv - [Q2R Rmult Rinv IZR] in t in becomes x; evaluate
  | Q2R ?a <= Q2R ?b => decided (at_most a b)
  | ?a < ?b => by_law (below a b); evaluate
  | (?a <= ?b)%Z => decided (reflected _ _ (iff_sym (Z.leb_le a b)))
  | (?a < ?b)%Z => decided (reflected _ _ (iff_sym (Z.ltb_lt a b)))
  | @eq ?T ?a ?b =>
      lazymatch eval hnf in T with
      | Prop => logical t
      | Z => decided (reflected _ _ (iff_sym (Z.eqb_eq a b)))
      | Below ?n => decided (same_number n a b)
      | ?A ** ?B => by_law (pairs_equal A B a b); evaluate
      | ?A -> ?B => by_law (functions_equal A B a b); evaluate
      | list ?A => by_law (lists_equal A a b); cbv [entries_equal]; evaluate
      | _ => lazymatch t with Q2R ?a = Q2R ?b => decided (same_real a b) end
      end
  | _ => computed
  end end.

(* The definitions that only abbreviate are unfolded first, after the statement's own. *)
Ltac decide_it :=
  cbv beta delta [sum zsum product zproduct joined argmin argmax max_of min_of zmax_of zmin_of card index indicator
                  abs lesser greater zabs zlesser ceil remainder quotient Rdiv Rminus];
  lazymatch goal with |- ?p => refine (cast True p (eq_sym (eq_trans _ (_ : _ = True))) I); [evaluate | reflexivity] end.
