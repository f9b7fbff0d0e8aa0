//! Gröbner bases of submodules of free modules, with normal forms, change matrices, minimal generators and
//! syzygies. [`Computation`] chooses the algorithm; `docs/groebner.md` describes them.

mod buchberger;
mod computation;
mod f4;
mod leads;
mod linear;
mod modular;
mod normalization;
mod options;
mod packing;
mod pairs;
mod problem;
mod table;

pub use computation::Computation;
pub use linear::VectorPath;
pub use options::{Algorithm, Limits, Options};

use m2k_arith::{Error, Result};
use m2k_poly::{FreeModule, Matrix};

/// The reduced Gröbner basis of the columns.
pub fn basis(generators: &Matrix) -> Result<Matrix> {
    Computation::complete(generators, Options::default())?.basis()
}

/// Generators of the kernel, cut to the first `rows` rows. They are minimal for homogeneous input over a field.
pub fn syzygies(matrix: &Matrix, rows: Option<usize>) -> Result<Matrix> {
    Computation::complete(matrix, Options { syzygies: true, syzygy_rows: rows, ..Options::default() })?.syzygies()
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
