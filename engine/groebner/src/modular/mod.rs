//! F4 over QQ: one recorded run is replayed modulo random primes until the coefficients can be reconstructed,
//! and the result is compared with whole runs modulo further random primes.

mod division;
mod lift;
mod remainder;

use crate::f4::{F4, Settings, Witness};
use crate::linear::{Modulus, VectorPath};
use crate::pairs::Horizon;
use crate::parallel;
use crate::primes::Primes;
use crate::problem::{Part, Problem};
use lift::Lift;
use m2k_arith::{Error, Result};
use m2k_poly::Vector;
pub use remainder::Reconstructor;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The bits that coefficients are taken to have where they are not computed: more than could be.
const GREATEST_HEIGHT: u32 = 1 << 21;

pub struct Modular {
    /// The problem with integer coefficients.
    problem: Arc<Problem>,
    path: VectorPath,
    primes: Primes,
    /// What every run is to reach, in this order.
    horizons: Vec<Horizon>,
    /// The recorded run.
    pub guide: F4,
    /// Monomials and binomials with coefficients ±1 give only more of them, alike modulo every odd prime. One run
    /// then tells the result.
    is_binomial: bool,
    /// A part that needs more is too large.
    pub most_primes: usize,
}

impl Modular {
    pub fn new(problem: &Problem, path: VectorPath) -> Result<Self> {
        let problem = Arc::new(problem.with_integer_coefficients());
        let mut primes = Primes::default();
        let is_binomial = problem.has_only_signed_binomials();
        let guide = start(&problem, path, &mut primes, !is_binomial)?;
        Ok(Self { problem, path, primes, horizons: Vec::new(), guide, is_binomial, most_primes: usize::MAX })
    }

    pub fn run(&mut self, horizon: Horizon) -> Result<()> {
        if !self.horizons.contains(&horizon) {
            self.horizons.push(horizon);
        }
        self.guide.run(horizon)?;
        // An unlucky prime may finish early, so that claim is to be checked as well.
        if self.guide.is_complete() && !self.horizons.contains(&Horizon::default()) {
            self.horizons.push(Horizon::default());
        }
        Ok(())
    }

    /// A part of the result, each element with coprime integer coefficients.
    pub fn extract(&mut self, part: Part) -> Result<Vec<Vector>> {
        let most_primes = self.most_primes;
        loop {
            self.horizons.iter().try_for_each(|&horizon| self.guide.run(horizon))?;
            if self.is_binomial {
                return self.guide.extract(part, |modulus, residue| modulus.zp.balanced(residue).into());
            }
            let (problem, primes, horizons, path) = (&self.problem, &mut self.primes, &self.horizons, self.path);
            let attempt = self.guide.with_part(part, |guide, polynomials| {
                let mut lift = Lift::new(guide, polynomials, primes);
                let is_right = !guide.trace.witnesses.is_empty()
                    && lift.reconstruct(most_primes)?
                    && lift.verify(problem, path, horizons, part)?;
                is_right.then(|| lift.export()).transpose()
            })?;
            match attempt {
                Some(vectors) => return Ok(vectors),
                None => self.guide = start(&self.problem, self.path, &mut self.primes, true)?,
            }
        }
    }

    /// Whether whole runs modulo fresh primes end with the lead terms of the recorded one, which is complete.
    pub fn confirm_leads(&mut self) -> Result<bool> {
        let leads = |run: &F4| {
            let (all, basis) = (&run.pairs.leads, run.pairs.select(Part::Basis).into_iter());
            let lead =
                |element| (all.component(element), all.exponents(element)[..self.problem.ring.variables()].to_vec());
            basis.map(lead).collect::<BTreeSet<_>>()
        };
        let input = self.guide.trace.inputs.iter().flatten().map(|c| c.numerator().significant_bits());
        let count = Primes::confirmations(GREATEST_HEIGHT.saturating_add(input.max().unwrap_or(0)));
        let runs =
            (0..count).map(|_| start(&self.problem, self.path, &mut self.primes, false)).collect::<Result<_>>()?;
        let expected = leads(&self.guide);
        let agrees = |mut run: F4| run.run(Horizon::default()).map(|()| leads(&run) == expected);
        Ok(!parallel::map(parallel::threads() > 1, runs, agrees)?.contains(&false))
    }
}

/// A run modulo a prime that divides no lead coefficient of the input.
fn start(problem: &Arc<Problem>, path: VectorPath, primes: &mut Primes, records: bool) -> Result<F4> {
    loop {
        let mut draw = || Modulus::new(primes.draw());
        match F4::new(problem.clone(), Settings { arithmetic: draw(), path, parallel: true, records }) {
            Err(Error::DivisionByZero) => {}
            Ok(mut run) if records => {
                run.call_witnesses((0..Primes::witnesses(0.0)).map(|_| Witness::new(draw())).collect());
                return Ok(run);
            }
            result => return result,
        }
    }
}
