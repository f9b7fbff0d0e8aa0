//! From the polynomials of a recorded run to those over QQ.

use super::remainder::{Fractions, Reconstructor};
use super::start;
use crate::f4::{F4, Tails, Witness};
use crate::linear::{Field, Modulus, VectorPath};
use crate::pairs::Horizon;
use crate::parallel::map;
use crate::primes::Primes;
use crate::problem::{Part, Problem};
use crate::progress::{self, Step};
use m2k_arith::{Error, Result};
use m2k_poly::Vector;
use rug::Integer;
use std::collections::HashMap;
use std::sync::Arc;

/// Work that took less than this many seconds is repeated on one thread.
const PARALLEL_SECONDS: f64 = 2e-4;

/// One attempt to lift polynomials of a recorded run.
pub struct Lift<'a> {
    guide: &'a F4,
    polynomials: &'a [u32],
    primes: &'a mut Primes,
    /// An input for each lead term that one has.
    inputs: HashMap<&'a [u64], u32>,
    /// The tails of the first polynomials.
    pub found: Vec<Fractions>,
    parallel: bool,
}

impl<'a> Lift<'a> {
    pub fn new(guide: &'a F4, polynomials: &'a [u32], primes: &'a mut Primes) -> Self {
        let inputs = (0..guide.trace.inputs.len() as u32).map(|input| (guide.store.lead(input), input)).collect();
        Self { guide, polynomials, primes, inputs, found: Vec::new(), parallel: false }
    }

    fn threads(&self) -> usize {
        if self.parallel { crate::parallel::threads() } else { 1 }
    }

    /// Fails if most primes disagree with the recorded one, which was then unlucky. It is too large if it takes
    /// more than `most_primes`.
    pub fn reconstruct(&mut self, most_primes: usize) -> Result<bool> {
        let guide = self.guide;
        let mut primes = vec![guide.field().arithmetic.zp.prime()];
        let first = |&polynomial: &u32| vec![guide.coefficients[polynomial as usize].clone()];
        let mut residues: Vec<Vec<Vec<u32>>> = self.polynomials.iter().map(first).collect();
        let (mut failures, mut is_growing_fast) = (0, false);
        while self.found.len() < residues.len() {
            if primes.len() > most_primes {
                return Err(Error::TooLarge);
            }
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
            let batch: Vec<_> = self.polynomials.iter().zip(residues).skip(self.found.len()).take(count).collect();
            let expected = self.found.len() + batch.len();
            let results =
                map(self.parallel && count > 1, batch, |(&polynomial, residues)| match self.as_input(polynomial) {
                    None => reconstructor.fractions(residues, hint),
                    input => Ok(input),
                })?;
            self.found.extend(results.into_iter().map_while(|fractions| fractions));
            if self.found.len() < expected {
                break;
            }
            count = (2 * count).min(4 * self.threads());
        }
        Ok(())
    }

    /// The coefficients of an input that equals the polynomial modulo the recorded prime. Input is often a basis
    /// already, and then needs no more primes than it takes to verify that.
    fn as_input(&self, polynomial: u32) -> Option<Fractions> {
        let (store, residues) = (&self.guide.store, &self.guide.coefficients);
        let input = *self.inputs.get(store.lead(polynomial))?;
        let terms = |p: u32| store.tail(p).zip(&residues[p as usize]);
        let (lead, tail) = self.guide.trace.inputs[input as usize].split_first()?;
        if tail.len() != store.tail(input).len() || !terms(polynomial).filter(|term| *term.1 != 0).eq(terms(input)) {
            return None;
        }
        let (sign, mut tail) = (if lead.is_negative() { -1 } else { 1 }, tail.iter().rev());
        let mut next = || tail.next().map(|c| c.numerator().into_owned() * sign);
        let numerators = terms(polynomial).map(|term| if *term.1 == 0 { Some(Integer::ZERO) } else { next() });
        Some(Fractions {
            denominator: lead.numerator().into_owned() * sign,
            numerators: numerators.collect::<Option<_>>()?,
        })
    }

    /// How many runs modulo fresh primes must agree.
    fn runs_needed(&self) -> usize {
        let output = self.found.iter().flat_map(|tail| tail.numerators.iter().chain([&tail.denominator]));
        let input = self.guide.trace.inputs.iter().flatten().map(|c| c.numerator().significant_bits());
        let height = output.map(Integer::significant_bits).max().unwrap_or(0) + input.max().unwrap_or(0);
        Primes::confirmations(height)
    }

    fn is_confirmed_by(&self, witnesses: &[Witness]) -> Result<bool> {
        let testify = |witness: &Witness| match self.guide.trace.replay(self.guide.field(), witness.clone())? {
            Some(tails) => self.agrees_with(self.guide, witness.modulus, &tails, self.polynomials),
            None => Ok(false),
        };
        Ok(!map(self.parallel, witnesses.iter().collect(), testify)?.contains(&false))
    }

    /// Enough where the record has left nothing out, as in a division.
    pub fn verify_by_replays(&mut self) -> Result<bool> {
        let witnesses: Vec<_> =
            (0..self.runs_needed()).map(|_| Witness::new(Modulus::new(self.primes.draw()))).collect();
        self.is_confirmed_by(&witnesses)
    }

    /// Whether the witnesses give the same polynomials, and as many independent runs as it takes to have enough.
    pub fn verify(
        &mut self,
        problem: &Arc<Problem>,
        path: VectorPath,
        horizons: &[Horizon],
        part: Part,
    ) -> Result<bool> {
        if !self.is_confirmed_by(&self.guide.trace.witnesses)? {
            return Ok(false);
        }
        let runs = self.guide.trace.witnesses.len()..self.runs_needed();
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

    pub fn export(self) -> Result<Vec<Vector>> {
        let exporter = self.guide.exporter(self.polynomials)?;
        let export = |(&polynomial, mut tail): (&u32, Fractions)| {
            exporter
                .vector(polynomial, tail.denominator.into(), |place| std::mem::take(&mut tail.numerators[place]).into())
        };
        map(self.parallel, self.polynomials.iter().zip(self.found).collect(), export)
    }
}
