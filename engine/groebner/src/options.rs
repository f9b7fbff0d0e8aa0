//! What a computation is to find, and when it is to stop.

use crate::linear::VectorPath;
use crate::pairs::Pairs;
use crate::problem::{Part, Problem};
use m2k_arith::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Algorithm {
    /// F4 where it applies and the input is not tiny.
    #[default]
    Automatic,
    /// Deterministic, so that a result over QQ is proved.
    Buchberger,
    /// An error unless the coefficients are QQ, a prime field below 2^64 or a Galois field with tables. In a
    /// local order it has no change matrix.
    F4,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub change_matrix: bool,
    /// This gives the change matrix too.
    pub syzygies: bool,
    /// How many rows of those two to keep; all by default.
    pub syzygy_rows: Option<usize>,
    pub algorithm: Algorithm,
    pub vector_path: VectorPath,
}

/// The default is to go on to the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The last degree to handle, as paired with the heft vector.
    pub degree: Option<i64>,
    /// Stop once every generator has had its turn, when the minimal generators are known.
    pub minimal_generators: bool,
    pub basis_elements: Option<usize>,
    pub pairs: Option<usize>,
    pub syzygies: Option<usize>,
    /// Stop once the lead terms have this codimension.
    pub codimension: Option<usize>,
    /// Stop at this many elements on which the first weight of the order vanishes.
    pub subring_elements: Option<usize>,
}

impl Limits {
    /// Whether a limit must be looked at after each element.
    pub(crate) fn counts(&self) -> bool {
        self.basis_elements.or(self.pairs).or(self.syzygies).or(self.codimension).or(self.subring_elements).is_some()
    }

    pub(crate) fn is_met(&self, problem: &Problem, pairs: &Pairs, pairs_reduced: usize) -> Result<bool> {
        let basis = || pairs.select(Part::Basis).into_iter().map(|element| pairs.leads.exponents(element));
        if let Some(limit) = self.codimension.filter(|&limit| limit > 0) {
            let mut chosen = vec![false; problem.ring.variables()];
            if !has_cover(problem, &basis().collect::<Vec<_>>(), &mut chosen, limit - 1)? {
                return Ok(true);
            }
        }
        Ok(self.codimension == Some(0)
            || self.pairs.is_some_and(|limit| pairs_reduced >= limit)
            || self.basis_elements.is_some_and(|limit| basis().count() >= limit)
            || self.syzygies.is_some_and(|limit| pairs.select(Part::Syzygies).len() >= limit)
            || self.subring_elements.is_some_and(|limit| pairs.select(Part::Subring).len() >= limit))
    }
}

/// Whether `spare` variables beyond the chosen ones suffice for every monomial to have one of them.
fn has_cover(problem: &Problem, monomials: &[&[i32]], chosen: &mut [bool], spare: usize) -> Result<bool> {
    problem.ring.interrupt().check()?;
    let is_open = |monomial: &&[i32]| monomial.iter().zip(&*chosen).all(|(&e, &is_chosen)| e == 0 || !is_chosen);
    let Some(open) = monomials.iter().position(is_open) else { return Ok(true) };
    for variable in (0..chosen.len()).filter(|&variable| spare > 0 && monomials[open][variable] > 0) {
        chosen[variable] = true;
        if has_cover(problem, &monomials[open + 1..], chosen, spare - 1)? {
            return Ok(true);
        }
        chosen[variable] = false;
    }
    Ok(false)
}
