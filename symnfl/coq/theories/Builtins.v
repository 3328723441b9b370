(* What symnfl's built-ins mean. Every function is total, and follows the language's conventions.
   Coq's own x / 0, sqrt of a negative number, ln of one that is not positive, and 0 ^ -1 are 0, as symnfl's are. *)
Require Export Rbase Rfunctions Rtrigo_def Rpower R_sqrt RiemannInt.
From Symnfl Require Export Finite.
Open Scope R_scope.

Notation Int := Z (only parsing).
Notation Real := R (only parsing).

(* A truth value as a number. *)
Definition indicator (c : Prop) : Z := If c then 1%Z else 0%Z.

(* Big operators. The names with a z are for Int. *)

Definition big {A M} (op : M -> M -> M) (neutral : M) (l : list A) (f : A -> M) : M :=
  fold_right (fun x => op (f x)) neutral l.

Definition sum {A} := @big A R Rplus 0.
Definition zsum {A} := @big A Z Z.add 0%Z.
Definition product {A} := @big A R Rmult 1.
Definition zproduct {A} := @big A Z Z.mul 1%Z.
Definition joined {A B} := @big A (list B) (@app B) [].

(* The first of the kept entries at which f is greatest. *)
Fixpoint best {A} (l : list A) (keep : A -> Prop) (f : A -> R) : option A :=
  match l with
  | [] => None
  | x :: rest =>
      match best rest keep f with
      | Some y => If keep x /\ f y <= f x then Some x else Some y
      | None => If keep x then Some x else None
      end
  end.

Definition value_or {A B} (otherwise : B) (f : A -> B) (found : option A) :=
  match found with Some x => f x | None => otherwise end.

Definition argmax {A} (otherwise : A) l keep f := value_or otherwise (fun x => x) (best l keep f).
Definition argmin {A} (otherwise : A) l keep f := argmax otherwise l keep (fun x => - f x).
Definition max_of {A} (l : list A) keep f := value_or 0 f (best l keep f).
Definition min_of {A} (l : list A) keep f := value_or 0 f (best l keep (fun x => - f x)).
Definition zmax_of {A} (l : list A) keep f := value_or 0%Z f (best l keep (fun x => IZR (f x))).
Definition zmin_of {A} (l : list A) keep f := value_or 0%Z f (best l keep (fun x => - IZR (f x))).

(* Sequences and finite types *)

Definition len {A} (s : list A) : Z := zsum s (fun _ => 1%Z).
Definition card (A : Finite) : Z := len (elements A).
Definition contains {A} (s : list A) (x : A) : Prop := exists y, In y s /\ y = x.
Definition entry {A} (otherwise : A) (s : list A) (i : Z) : A :=
  if (i <? 0)%Z then otherwise else nth (Z.to_nat i) s otherwise.

Fixpoint position {A} (l : list A) (x : A) : Z :=
  match l with [] => 0%Z | y :: rest => If y = x then 0%Z else (1 + position rest x)%Z end.
Definition index (A : Finite) (x : A) : Z := position (elements A) x.

Fixpoint of_length (A : Finite) (n : nat) : list (list A) :=
  match n with O => [[]] | S m => combinations (fun s x => s ++ [x]) (of_length A m) (elements A) end.
Definition sequences (A : Finite) (n : Z) := of_length A (Z.to_nat n).

(* Numbers. `Int_part` is the floor, and `powerRZ` is a real number to an integer power. *)

Definition abs (x : R) := If 0 <= x then x else - x.
Definition lesser (x y : R) := If x <= y then x else y.
Definition greater (x y : R) := If y <= x then x else y.
Definition zabs (x : Z) := (If 0 <= x then x else - x)%Z.
Definition zlesser (x y : Z) := (If x <= y then x else y)%Z.
Definition zgreater (x y : Z) := (If y <= x then x else y)%Z.

Definition floor (x : R) : Z := Int_part x.
Definition ceil (x : R) : Z := (- floor (- x))%Z.
Definition quotient (a b : Z) : Z := floor (IZR a / IZR b).
Definition remainder (a b : Z) : Z := (a - b * quotient a b)%Z.

(* The result is `base p` if n <= 0, and else `step`, which may call the function for n - 1. *)
Definition countdown {A B} (base : A -> B) (step : (A -> B) -> A -> B) (n : Z) : A -> B :=
  Nat.iter (Z.to_nat n) step base.

Definition factorial (n : Z) : Z := if (n <? 0)%Z then 0%Z else zproduct (range 0 n) Z.succ.
Definition binomial (n k : Z) : Z :=
  if (n <? 0)%Z then 0%Z else countdown (fun k => Z.b2z (k =? 0))%Z (fun row k => row (k - 1) + row k)%Z n k.

(* The number with this property, or 0 if there is none. *)
Definition the (P : R -> Prop) : R := If exists x, P x then epsilon (inhabits 0) P else 0.

Definition has_integral f a b (area : R) := exists exists_ : Riemann_integrable f a b, RiemannInt exists_ = area.
Definition integral (f : R -> R) (a b : R) : R := the (has_integral f a b).

(* The real root that has k smaller ones. The constant coefficient comes first. *)
Definition is_root (coefficients : list R) (x : R) := fold_right (fun c rest => c + x * rest) 0 coefficients = 0.
Definition root (coefficients : list R) (k : Z) : R :=
  the (fun x => is_root coefficients x /\
         exists smaller, NoDup smaller /\ len smaller = k /\ forall y, In y smaller <-> is_root coefficients y /\ y < x).

(* What a parameter's declared type says. *)

Definition Nat (n : Z) := (0 <= n)%Z.
Definition Prob (p : R) := 0 <= p /\ p <= 1.
Definition Dist (A : Finite) (D : A -> R) := (forall x, 0 <= D x) /\ sum (elements A) D = 1.
