//! F4 over QQ: one recorded run is replayed modulo random primes until the coefficients can be reconstructed,
//! and the result is compared with whole runs modulo further random primes.

mod remainder;

use crate::f4::{F4, Settings, Tails, Witness};
use crate::linear::{Field, Modulus, VectorPath};
use crate::pairs::Horizon;
use crate::parallel::map;
use crate::primes::Primes;
use crate::problem::{Part, Problem};
use crate::progress::{self, Step};
use m2k_arith::{Error, Result};
use m2k_poly::Vector;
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
    /// Monomials and binomials with coefficients ±1 give only more of them, alike modulo every odd prime. One run
    /// then tells the result.
    is_binomial: bool,
}

impl Modular {
    pub fn new(problem: &Problem, path: VectorPath) -> Result<Self> {
        let problem = Arc::new(problem.with_integer_coefficients());
        let mut primes = Primes::default();
        let is_binomial = problem.has_only_signed_binomials();
        let guide = start(&problem, path, &mut primes, !is_binomial)?;
        Ok(Self { problem, path, primes, horizons: Vec::new(), guide, is_binomial })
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
            if self.is_binomial {
                return self.guide.extract(part, |modulus, residue| modulus.zp.balanced(residue).into());
            }
            let (problem, primes, horizons, path) = (&self.problem, &mut self.primes, &self.horizons, self.path);
            let attempt = self.guide.with_part(part, |guide, polynomials| {
                let mut lift = Lift { guide, polynomials, primes, found: Vec::new(), parallel: false };
                let is_right = !guide.trace.witnesses.is_empty()
                    && lift.reconstruct()?
                    && lift.verify(problem, path, horizons, part)?;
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

/// One attempt to lift polynomials of a recorded run.
struct Lift<'a> {
    guide: &'a F4,
    polynomials: &'a [u32],
    primes: &'a mut Primes,
    /// The tails of the first polynomials.
    found: Vec<Fractions>,
    parallel: bool,
}

impl Lift<'_> {
    fn threads(&self) -> usize {
        if self.parallel { rayon::current_num_threads() } else { 1 }
    }

    /// Fails if most primes disagree with the recorded one, which was then unlucky.
    fn reconstruct(&mut self) -> Result<bool> {
        let guide = self.guide;
        let mut primes = vec![guide.field().arithmetic.zp.prime()];
        let first = |&polynomial: &u32| vec![guide.coefficients[polynomial as usize].clone()];
        let mut residues: Vec<Vec<Vec<u32>>> = self.polynomials.iter().map(first).collect();
        let (mut failures, mut is_growing_fast) = (0, false);
        while self.found.len() < residues.len() {
            let count = (1 + primes.len() / if is_growing_fast { 2 } else { 8 }).next_multiple_of(self.threads());
            let (batch, pending) = ((0..count).map(|_| self.primes.draw()).collect(), self.found.len());
            progress::note(Step::Lifting { primes: primes.len(), polynomials_left: residues.len() - pending });
            let began = std::time::Instant::now();
            let replay = |prime: u32| {
                let field = Field { parallel: false, ..guide.field() };
                let keep = |mut all: Tails| -> Tails {
                    self.polynomials[pending..].iter().map(|&p| std::mem::take(&mut all[p as usize])).collect()
                };
                Ok((prime, guide.trace.replay(field, Witness::new(Modulus::new(prime)))?.map(keep)))
            };
            for (prime, tails) in map(self.parallel, batch, replay)? {
                failures += usize::from(tails.is_none());
                primes.extend(tails.is_some().then_some(prime));
                residues[pending..].iter_mut().zip(tails.into_iter().flatten()).for_each(|(all, tail)| all.push(tail));
            }
            if failures > primes.len() {
                return Ok(false);
            }
            let replaying = began.elapsed();
            self.parallel |= replaying.as_secs_f64() > PARALLEL_SECONDS;
            self.advance(&Reconstructor::new(&primes, guide.field().interrupt)?, &residues)?;
            residues[pending..self.found.len()].fill(Vec::new());
            // Where failing to reconstruct costs more than the primes do, it is tried less often.
            let (wasted, per_prime) = (began.elapsed() - replaying, replaying / count as u32);
            is_growing_fast = self.found.len() == pending && wasted > per_prime * (primes.len() as u32 / 8 + 1);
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

    /// Whether the witnesses give the same polynomials, and as many independent runs as it takes to have enough.
    ///
    /// A wrong answer passes a run only if its prime divides a fixed nonzero integer. That integer is taken to
    /// have at most four times as many bits as the longest coefficients of input and output together.
    fn verify(&mut self, problem: &Arc<Problem>, path: VectorPath, horizons: &[Horizon], part: Part) -> Result<bool> {
        let output = self.found.iter().flat_map(|tail| tail.numerators.iter().chain([&tail.denominator]));
        let input = self.guide.trace.inputs.iter().flatten().map(|c| c.numerator().significant_bits());
        let height = output.map(Integer::significant_bits).max().unwrap_or(0) + input.max().unwrap_or(0);
        let (guide, witnesses) = (self.guide, &self.guide.trace.witnesses);
        let testify = |witness: &Witness| match guide.trace.replay(guide.field(), witness.clone())? {
            Some(tails) => self.agrees_with(guide, witness.modulus, &tails, self.polynomials),
            None => Ok(false),
        };
        if map(self.parallel, witnesses.iter().collect(), testify)?.contains(&false) {
            return Ok(false);
        }
        let runs = witnesses.len()..Primes::witnesses(4.0 * f64::from(height));
        let runs = runs.map(|_| start(problem, path, self.primes, false)).collect::<Result<_>>()?;
        let check = |mut run: F4| {
            horizons.iter().try_for_each(|&horizon| run.run(horizon))?;
            run.with_part(part, |run, found| self.agrees_with(run, *run.field().arithmetic, &run.coefficients, found))
        };
        Ok(!map(self.parallel, runs, check)?.contains(&false))
    }

    /// Compares with polynomials that have the monomials of `run` and these tails.
    fn agrees_with(&self, run: &F4, Modulus { zp, .. }: Modulus, tails: &Tails, polynomials: &[u32]) -> Result<bool> {
        let is_alike = polynomials.len() == self.polynomials.len() && run.store.packing == self.guide.store.packing;
        let mut candidates = self.polynomials.iter().zip(&self.found).zip(polynomials);
        candidates.try_fold(is_alike, |all, ((&ours, tail), &theirs)| {
            run.field().interrupt.check()?;
            let denominator = tail.denominator.mod_u(zp.prime());
            let left = self.guide.store.tail(ours).zip(tail.numerators.iter().map(|n| n.mod_u(zp.prime())));
            let right = run.store.tail(theirs).zip(&tails[theirs as usize]);
            let right = right.map(|(monomial, &c)| (monomial, zp.mul(c, denominator)));
            let same_tail = || left.filter(|term| term.1 != 0).eq(right.filter(|term| term.1 != 0));
            Ok(all && denominator != 0 && self.guide.store.lead(ours) == run.store.lead(theirs) && same_tail())
        })
    }

    fn export(self) -> Result<Vec<Vector>> {
        let exporter = self.guide.exporter();
        let export = |(&polynomial, mut tail): (&u32, Fractions)| {
            exporter
                .vector(polynomial, tail.denominator.into(), |place| std::mem::take(&mut tail.numerators[place]).into())
        };
        map(self.parallel, self.polynomials.iter().zip(self.found).collect(), export)
    }
}
