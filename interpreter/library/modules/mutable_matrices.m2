-- Matrices whose entries can be changed.

export {
    "columnAdd", "columnMult", "columnPermute", "columnSwap", "mutableIdentity", "mutableMatrix", "rowAdd", "rowMult",
    "rowPermute", "rowSwap"}

MutableMatrix.synonym = "mutable matrix"

mutableMatrix = method(Options => {Dense => true}, TypicalValue => MutableMatrix)
mutableMatrix Matrix := mutableMatrix MutableMatrix := o -> engineMutableMatrix
mutableMatrix List := o -> rows -> mutableMatrix matrix rows
mutableIdentity = method(Options => options mutableMatrix, TypicalValue => MutableMatrix)
scan({Ring, RingFamily}, T -> (
    mutableMatrix(T, List) := o -> (R, rows) -> mutableMatrix matrix(R, rows);
    mutableMatrix(T, ZZ, ZZ) := o -> (R, m, n) -> mutableMatrix map(R^m, R^n, 0);
    mutableIdentity(T, ZZ) := o -> (R, n) -> mutableMatrix id_(R^n)))

new MutableMatrix from Matrix := (T, f) -> mutableMatrix f
new Matrix from MutableMatrix := (T, A) -> matrix A
matrix MutableMatrix := o -> A -> map(freeMap A, Degree => o.Degree)
ring MutableMatrix := A -> A.Ring
numRows MutableMatrix := A -> first engineShape A
numColumns MutableMatrix := A -> last engineShape A
target MutableMatrix := A -> (ring A)^(numRows A)
source MutableMatrix := A -> (ring A)^(numColumns A)
cover MutableMatrix := identity
precision MutableMatrix := A -> precision ring A
expression MutableMatrix := A -> MatrixExpression append(
    if A == 0 then {symbol zero => (target A, source A)} else rowExpressions A, MutableMatrix => true)
printsAsExpression MutableMatrix
toExternalString MutableMatrix := A -> "mutableMatrix " | toExternalString matrix A

lineOperations := isRow -> (
    (swap, permute, add, scale) := (method(), method(), method(), method());
    swap(MutableMatrix, ZZ, ZZ) := (A, i, j) -> enginePermuteLines(A, isRow, {i, j}, {j, i});
    permute(MutableMatrix, ZZ, List) := (A, start, order) -> (
        if sort order =!= toList(0 ..< #order) then error "expected a permutation";
        enginePermuteLines(A, isRow, toList(start ..< start + #order), apply(order, i -> start + i)));
    scan({Number, RingElement}, Scalar -> (
        add(MutableMatrix, ZZ, Scalar, ZZ) := (A, i, c, j) -> engineCombineLines(A, isRow, i, c, j, true);
        scale(MutableMatrix, ZZ, Scalar) := (A, i, c) -> engineCombineLines(A, isRow, i, c, i, false)));
    (swap, permute, add, scale))
(rowSwap, rowPermute, rowAdd, rowMult) = lineOperations true
(columnSwap, columnPermute, columnAdd, columnMult) = lineOperations false

-- Everything else is done on immutable copies.
frozen := x -> if instance(x, MutableMatrix) then map(target x, source x, matrix x) else x
thawed := x -> if instance(x, Matrix) then mutableMatrix x else if instance(x, Sequence) then apply(x, thawed) else x
viaMatrices := f -> arguments -> thawed f apply(sequence arguments, frozen)

- MutableMatrix := A -> mutableMatrix(-matrix A)
MutableMatrix + MutableMatrix := viaMatrices plus
MutableMatrix - MutableMatrix := viaMatrices((A, B) -> A - B)
MutableMatrix * MutableMatrix := viaMatrices times
scan({Number, RingElement}, Scalar -> (
    Scalar * MutableMatrix := MutableMatrix * Scalar := viaMatrices times;
    promote(MutableMatrix, Scalar) := viaMatrices promote;
    lift(MutableMatrix, Scalar) := o -> viaMatrices(x -> lift(x, o))))
MutableMatrix == MutableMatrix := MutableMatrix == ZZ := ZZ == MutableMatrix := viaMatrices((A, B) -> A == B)
MutableMatrix ^ ZZ := MutableMatrix ^ List := viaMatrices((A, x) -> A^x)
MutableMatrix _ List := viaMatrices((A, x) -> A_x)
clean(RR, MutableMatrix) := viaMatrices clean
submatrix(MutableMatrix, VisibleList) := viaMatrices submatrix
scan({VisibleList, Nothing}, X ->
    scan({VisibleList, Nothing}, Y -> submatrix(MutableMatrix, X, Y) := viaMatrices submatrix))
solve(MutableMatrix, MutableMatrix) := o -> viaMatrices(x -> solve(x, o))
scan({
    transpose, inverse, nullSpace, reducedRowEchelonForm, columnRankProfile, rowRankProfile, LUdecomposition,
    QRDecomposition}, f -> f MutableMatrix := A -> thawed f frozen A)
rank MutableMatrix := A -> if isFinitePrimeField ring A then engineMutableRank A else rank frozen A
SVD MutableMatrix := o -> A -> thawed apply(SVD(frozen A, o), x -> if instance(x, List) then matrix vector toList x else x)
scan({determinant, eigenvalues, eigenvectors}, f -> f MutableMatrix := o -> A -> thawed f(frozen A, o))
