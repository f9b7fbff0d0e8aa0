//! Determinants, ranks, and the linear algebra of matrices over fields.

use m2k_arith::Scalar;
use m2k_poly::{Matrix, Poly};
use m2k_runtime::{Result, Value, Vm};
use rug::Rational;

use crate::matrix::Entries;
use crate::matrix_operations::{binary, unary};
use crate::registry::Registry;

/// Beyond this size, expansion by minors needs too many of them.
const LARGEST_EXPANSION: usize = 14;

pub fn register(vm: &mut Vm) {
    vm.primitive("engineDeterminant", |a: Entries, expand: Option<bool>| {
        Result::Ok(a.ring.value(determinant(&a.matrix, expand)?))
    });
    vm.primitive("enginePivotColumns", |a: Entries| Result::Ok(m2k_linalg::pivot_columns(&a.matrix)?));
    unary(vm, "engineEchelonForm", m2k_linalg::echelon_form);
    unary(vm, "engineLLLKernel", m2k_linalg::lll_kernel);
    unary(vm, "engineNullSpace", m2k_linalg::kernel);
    binary(vm, "engineLeastSquares", m2k_linalg::least_squares);
    vm.primitive("engineSolve", |vm: &mut Vm, a: Entries, b: Entries| {
        Result::Ok(m2k_linalg::solve(&a.matrix, a.alike(&b)?)?.map(|solution| a.ring.entries(vm, solution)))
    });
    vm.primitive("engineLU", |vm: &mut Vm, a: Entries| {
        let parts = m2k_linalg::lu(&a.matrix)?;
        Result::Ok(results(vm, &a, Some(parts.permutation.into()), [parts.lower, parts.upper]))
    });
    vm.primitive("engineQR", |vm: &mut Vm, a: Entries| {
        Result::Ok(results(vm, &a, None, <[_; 2]>::from(m2k_linalg::qr(&a.matrix)?)))
    });
    vm.primitive("engineSVD", |vm: &mut Vm, a: Entries| {
        let (values, left, right) = m2k_linalg::svd(&a.matrix)?;
        Result::Ok(results(vm, &a, Some(numbers(&a, values)), [left, right]))
    });
    vm.primitive("engineEigenvalues", |a: Entries| Result::Ok(numbers(&a, m2k_linalg::eigenvalues(&a.matrix)?)));
    vm.primitive("engineEigenvectors", |vm: &mut Vm, a: Entries| {
        let (values, vectors) = m2k_linalg::eigenvectors(&a.matrix)?;
        Result::Ok(results(vm, &a, Some(numbers(&a, values)), [vectors]))
    });
    vm.primitive("engineElementaryDivisors", |a: Entries| {
        Result::Ok(m2k_linalg::elementary_divisors(&a.matrix)?.into_iter().map(Value::from).collect::<Value>())
    });
    vm.primitive("engineLLL", |vm: &mut Vm, a: Entries, threshold: Rational, block_size: usize| {
        Result::Ok(a.ring.matrix(vm, m2k_linalg::lll(&a.matrix, &threshold, block_size)?))
    });
}

fn numbers(like: &Entries, scalars: Vec<Scalar>) -> Value {
    scalars.into_iter().map(|scalar| like.ring.value(like.ring.engine.constant(scalar))).collect()
}

fn results(vm: &Vm, like: &Entries, first: Option<Value>, matrices: impl IntoIterator<Item = Matrix>) -> Value {
    Value::sequence(
        first.into_iter().chain(matrices.into_iter().map(|matrix| like.ring.matrix(vm, matrix))).collect::<Vec<_>>(),
    )
}

/// By expansion or by elimination as `expand` says, or else by whichever suits.
fn determinant(matrix: &Matrix, expand: Option<bool>) -> m2k_arith::Result<Poly> {
    matrix.require_square()?;
    let ring = matrix.ring();
    let mut entries = matrix.columns().iter().flat_map(|column| column.entries());
    if expand != Some(true) && entries.all(|(_, f)| f.as_constant().is_some()) {
        return ring.reduce(ring.constant(m2k_linalg::determinant(matrix)?));
    }
    if expand.is_none()
        && matrix.row_count() > LARGEST_EXPANSION / 2
        && let Some(found) = m2k_factor::univariate_determinant(matrix)?
    {
        return ring.reduce(found);
    }
    let is_dense_in_few = matrix.row_count() > LARGEST_EXPANSION && ring.variables() < matrix.row_count();
    if expand.unwrap_or(!is_dense_in_few) || !ring.is_commutative() || !ring.domain().is_exact() {
        return matrix.cofactor_determinant();
    }
    let ambient =
        Matrix::new(ring.ambient().into(), matrix.target().clone(), matrix.source().clone(), matrix.columns().to_vec());
    let (rank, last_pivot) = ambient.bareiss()?;
    if rank < matrix.row_count() { Ok(Poly::ZERO) } else { ring.reduce(last_pivot) }
}
