//! Gröbner bases of submodules of free modules, with normal forms, change matrices, minimal generators and
//! syzygies. [`Computation`] chooses the algorithm; `docs/groebner.md` describes them.

mod buchberger;
mod computation;
mod f4;
mod grading;
mod leads;
pub mod linear;
mod modular;
mod normalization;
mod options;
mod packing;
mod pairs;
mod parallel;
mod primes;
mod problem;
pub mod progress;
mod table;
mod transport;

pub use computation::Computation;
pub use linear::VectorPath;
pub use modular::Reconstructor;
pub use options::{Algorithm, Limits, Options};
pub use primes::Primes;
pub use transport::{to_grevlex, transport, with_graded_order};

use m2k_arith::{Error, Result};
use m2k_poly::{FreeModule, Matrix, Vector};

/// For fewer terms than this, no order is slow.
const FEW_TERMS: usize = 40;

fn term_count(matrix: &Matrix) -> usize {
    matrix.columns().iter().flat_map(Vector::entries).map(|(_, entry)| entry.len()).sum()
}

/// The reduced Gröbner basis of the columns.
pub fn basis(generators: &Matrix) -> Result<Matrix> {
    Computation::complete(generators, Options::default())?.basis()
}

/// Generators of the kernel, cut to the first `rows` rows. They are minimal for homogeneous input over a field.
pub fn syzygies(matrix: &Matrix, rows: Option<usize>) -> Result<Matrix> {
    let options = Options { syzygies: true, syzygy_rows: rows, ..Options::default() };
    if term_count(matrix) < FEW_TERMS || !matrix.ring().domain().is_field() || !matrix.is_homogeneous() {
        return Computation::complete(matrix, options)?.syzygies();
    }
    // The result depends on no order but that of the source, and then only through its choice of basis.
    let (ring, source) = (matrix.ring(), matrix.source());
    let graded =
        matrix.clone().with_modules(with_graded_order(ring, matrix.target())?, with_graded_order(ring, source)?);
    let kernel = Computation::complete(&graded, options)?.syzygies()?;
    if graded.source() == source {
        return Ok(kernel);
    }
    let target = source.select(&(0..kernel.row_count()).collect::<Vec<_>>());
    minimal_generators(&kernel.clone().with_modules(target, kernel.source().clone()), None)
}

/// Generators of the image of `generators` modulo that of `relations`, as [`Computation::minimal_generators`].
pub fn minimal_generators(generators: &Matrix, relations: Option<&Matrix>) -> Result<Matrix> {
    let relations = relations.unwrap_or(&generators.select_columns(&[])).clone();
    if relations.row_count() != generators.row_count() {
        return Err(Error::invalid("expected matrices with the same number of rows"));
    }
    let source = FreeModule::direct_sum([generators.source(), relations.source()]);
    let columns = [generators.columns(), relations.columns()].concat();
    let both = Matrix::new(generators.ring().clone(), generators.target().clone(), source, columns);
    let mut computation = Computation::modulo(&both, generators.column_count(), Options::default())?;
    computation.run(&Limits { minimal_generators: true, ..Limits::default() })?;
    computation.minimal_generators()
}
