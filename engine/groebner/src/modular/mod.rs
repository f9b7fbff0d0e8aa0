//! F4 over QQ: one recorded run is replayed modulo random primes until the coefficients can be reconstructed,
//! and the result is compared with independent runs modulo further random primes.

mod remainder;

use crate::f4::{F4, Settings};
use crate::linear::{Field, Modulus, VectorPath};
use crate::pairs::Horizon;
use crate::primes::Primes;
use crate::problem::{Part, Problem};
use crate::progress::{self, Step};
use m2k_arith::{Error, Result, Scalar};
use m2k_poly::Vector;
use rayon::prelude::*;
pub use remainder::{Fractions, Reconstructor};
use rug::Integer;
use std::sync::Arc;

/// Work that took less than this many seconds is repeated on one thread.
const PARALLEL_SECONDS: f64 = 2e-4;

pub struct Modular {
    /// The problem with integer coefficients.
    problem: Arc<Problem>,
    path: VectorPath,
    primes: Primes,
    /// What every run is to reach, in this order.
    horizons: Vec<Horizon>,
    /// The recorded run.
    pub guide: F4,
}

impl Modular {
    pub fn new(problem: &Problem, path: VectorPath) -> Result<Self> {
        let problem = Arc::new(problem.with_integer_coefficients());
        let mut primes = Primes::default();
        let guide = start(&problem, path, &mut primes, true)?;
        Ok(Self { problem, path, primes, horizons: Vec::new(), guide })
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
        loop {
            self.horizons.iter().try_for_each(|&horizon| self.guide.run(horizon))?;
            let (problem, primes, horizons, path) = (&self.problem, &mut self.primes, &self.horizons, self.path);
            let attempt = self.guide.with_part(part, |guide, polynomials| {
                let mut lift = Lift { guide, polynomials, primes, found: Vec::new(), parallel: false };
                let is_right = lift.reconstruct()? && lift.verify(problem, path, horizons, part)?;
                is_right.then(|| lift.export()).transpose()
            })?;
            match attempt {
                Some(vectors) => return Ok(vectors),
                None => self.guide = start(&self.problem, self.path, &mut self.primes, true)?,
            }
        }
    }
}

/// A run modulo a prime that divides no lead coefficient of the input.
fn start(problem: &Arc<Problem>, path: VectorPath, primes: &mut Primes, records: bool) -> Result<F4> {
    loop {
        match F4::new(problem.clone(), Settings { modulus: Modulus::new(primes.draw()), path, parallel: true, records })
        {
            Err(Error::DivisionByZero) => {}
            result => return result,
        }
    }
}

/// One attempt to lift polynomials of a recorded run.
struct Lift<'a> {
    guide: &'a F4,
    polynomials: &'a [u32],
    primes: &'a mut Primes,
    /// The tails of the first polynomials.
    found: Vec<Fractions>,
    parallel: bool,
}

fn map<T: Send, U: Send>(parallel: bool, items: Vec<T>, work: impl Fn(T) -> Result<U> + Sync + Send) -> Result<Vec<U>> {
    if parallel { items.into_par_iter().map(work).collect() } else { items.into_iter().map(work).collect() }
}

impl Lift<'_> {
    fn threads(&self) -> usize {
        if self.parallel { rayon::current_num_threads() } else { 1 }
    }

    /// Fails if most primes disagree with the recorded one, which was then unlucky.
    fn reconstruct(&mut self) -> Result<bool> {
        let guide = self.guide;
        let mut primes = vec![guide.field().modulus.zp.prime()];
        let first = |&polynomial: &u32| vec![guide.coefficients[polynomial as usize].clone()];
        let mut residues: Vec<Vec<Vec<u32>>> = self.polynomials.iter().map(first).collect();
        let mut failures = 0;
        while self.found.len() < residues.len() {
            let count = (1 + primes.len() / 8).next_multiple_of(self.threads());
            let (batch, pending) = ((0..count).map(|_| self.primes.draw()).collect(), self.found.len());
            progress::note(Step::Lifting { primes: primes.len(), polynomials_left: residues.len() - pending });
            let began = std::time::Instant::now();
            let replay = |prime: u32| {
                let field = Field { modulus: Modulus::new(prime), parallel: false, ..guide.field() };
                let keep = |mut all: Vec<Vec<u32>>| -> Vec<Vec<u32>> {
                    self.polynomials[pending..].iter().map(|&p| std::mem::take(&mut all[p as usize])).collect()
                };
                Ok((prime, guide.trace.replay(field)?.map(keep)))
            };
            for (prime, tails) in map(self.parallel, batch, replay)? {
                failures += usize::from(tails.is_none());
                primes.extend(tails.is_some().then_some(prime));
                residues[pending..].iter_mut().zip(tails.into_iter().flatten()).for_each(|(all, tail)| all.push(tail));
            }
            if failures > primes.len() {
                return Ok(false);
            }
            self.parallel |= began.elapsed().as_secs_f64() > PARALLEL_SECONDS;
            self.advance(&Reconstructor::new(&primes, guide.field().interrupt)?, &residues)?;
            residues[pending..self.found.len()].fill(Vec::new());
        }
        Ok(true)
    }

    /// Reconstructs polynomials up to the first that needs more primes.
    fn advance(&mut self, reconstructor: &Reconstructor, residues: &[Vec<Vec<u32>>]) -> Result<()> {
        let mut count = 1;
        while self.found.len() < residues.len() {
            let hint = self.found.last().map_or(Integer::ONE, |last| &last.denominator);
            let batch: Vec<_> = residues[self.found.len()..].iter().take(count).collect();
            let expected = self.found.len() + batch.len();
            let results = map(self.parallel && count > 1, batch, |residues| reconstructor.fractions(residues, hint))?;
            self.found.extend(results.into_iter().map_while(|fractions| fractions));
            if self.found.len() < expected {
                break;
            }
            count = (2 * count).min(4 * self.threads());
        }
        Ok(())
    }

    /// Whether enough independent runs give the same polynomials.
    ///
    /// A wrong answer passes a run only if its prime divides a fixed nonzero integer. That integer is taken to
    /// have at most four times as many bits as the longest coefficients of input and output together.
    fn verify(&mut self, problem: &Arc<Problem>, path: VectorPath, horizons: &[Horizon], part: Part) -> Result<bool> {
        let output = self.found.iter().flat_map(|tail| tail.numerators.iter().chain([&tail.denominator]));
        let input = self.guide.trace.inputs.iter().flatten().map(|c| c.numerator().significant_bits());
        let height = output.map(Integer::significant_bits).max().unwrap_or(0) + input.max().unwrap_or(0);
        let runs = Primes::witnesses(4.0 * f64::from(height));
        let runs = (0..runs).map(|_| start(problem, path, self.primes, false)).collect::<Result<_>>()?;
        let check = |mut run: F4| {
            horizons.iter().try_for_each(|&horizon| run.run(horizon))?;
            run.with_part(part, |run, polynomials| self.agrees_with(run, polynomials))
        };
        Ok(map(self.parallel, runs, check)?.into_iter().all(|agrees| agrees))
    }

    fn agrees_with(&self, run: &F4, polynomials: &[u32]) -> Result<bool> {
        let zp = run.field().modulus.zp;
        let is_alike = polynomials.len() == self.polynomials.len() && run.store.packing == self.guide.store.packing;
        let mut candidates = self.polynomials.iter().zip(&self.found).zip(polynomials);
        candidates.try_fold(is_alike, |all, ((&ours, tail), &theirs)| {
            run.field().interrupt.check()?;
            let denominator = tail.denominator.mod_u(zp.prime());
            let left = self.guide.store.tail(ours).zip(tail.numerators.iter().map(|n| n.mod_u(zp.prime())));
            let right = run.store.tail(theirs).zip(&run.coefficients[theirs as usize]);
            let right = right.map(|(monomial, &c)| (monomial, zp.mul(c, denominator)));
            let same_tail = || left.filter(|term| term.1 != 0).eq(right.filter(|term| term.1 != 0));
            Ok(all && denominator != 0 && self.guide.store.lead(ours) == run.store.lead(theirs) && same_tail())
        })
    }

    fn export(self) -> Result<Vec<Vector>> {
        let export = |(&polynomial, tail): (&u32, Fractions)| {
            self.guide.store.export(polynomial, tail.denominator.into(), tail.numerators.into_iter().map(Scalar::from))
        };
        map(self.parallel, self.polynomials.iter().zip(self.found).collect(), export)
    }
}
