//! Recovers monic factors from their images in T, one variable after another (Zippel, "Probabilistic algorithms for
//! sparse polynomials"): a term whose coefficient vanishes at a random point is taken to be absent.

use std::ops::Range;

use fastrand::Rng;
use m2k_arith::{Interrupt, Result};
use m2k_poly::Exponents;

use super::dense::{Dense, Modulus, PowerSums};
use super::view::View;

/// How often a variable gets new points, after equal nodes or an unlucky image.
const TRIALS: usize = 4;

/// A polynomial in T and one variable x: for each power of T, the coefficients of the powers of x in a range.
pub(super) struct Bivariate {
    pub(super) range: Range<i32>,
    pub(super) entries: Vec<u64>,
}

impl Bivariate {
    pub(super) fn levels(&self) -> std::slice::ChunksExact<'_, u64> {
        self.entries.chunks_exact(self.range.len())
    }

    /// The polynomial in T that arises when each power of x is replaced by a number.
    pub(super) fn contract(&self, modulus: Modulus, numbers: &[u64]) -> Dense {
        self.levels().map(|level| modulus.dot(level, numbers)).collect()
    }
}

/// What is asked of a lift: the factors of the `images` that become the `starts` where x is `base`, and whose
/// exponents of x lie in `range`.
pub(super) struct Request<'a> {
    pub(super) modulus: Modulus,
    pub(super) images: &'a [Bivariate],
    pub(super) starts: &'a [Dense],
    pub(super) base: u64,
    pub(super) range: Range<i32>,
}

pub(super) type Lift<'a> = &'a dyn Fn(&Request, &mut Rng) -> Option<Vec<Bivariate>>;

/// A factor as far as it is known: for each power of T, exponents of the first variables with their coefficients.
pub(super) type Partial = Vec<Vec<(Exponents, u64)>>;

pub(super) struct Interpolation<'a> {
    pub(super) views: &'a [View<'a>],
    pub(super) point: &'a [u64],
    pub(super) modulus: Modulus,
    pub(super) lift: Lift<'a>,
    pub(super) interrupt: &'a Interrupt,
}

/// Terms at the powers of a point: each step multiplies a value by its node.
struct Progression {
    values: Vec<u64>,
    nodes: Vec<u64>,
    places: Vec<usize>,
    size: usize,
}

impl Progression {
    fn advance(&mut self, modulus: Modulus) -> Vec<u64> {
        let mut sums = vec![0; self.size];
        for ((value, &node), &place) in self.values.iter_mut().zip(&self.nodes).zip(&self.places) {
            *value = modulus.mul(*value, node);
            sums[place] = modulus.add(sums[place], *value);
        }
        sums
    }
}

impl Interpolation<'_> {
    /// The factors of the first view with these images at the point, unless some choice was unlucky.
    pub(super) fn factors(&self, images: &[Dense], random: &mut Rng) -> Result<Option<Vec<Partial>>> {
        let constant = |&c: &u64| if c == 0 { Vec::new() } else { vec![(Exponents::new(), c)] };
        let mut known: Vec<Partial> = images.iter().map(|image| image.iter().map(constant).collect()).collect();
        'variables: for variable in 0..self.point.len() {
            for trial in 0..if variable == 0 { 1 } else { TRIALS } {
                let steps = self.steps(variable, trial, random);
                if let Some(more) = self.with_variable(&known, &steps, random)? {
                    known = more;
                    continue 'variables;
                }
            }
            return Ok(None);
        }
        Ok(Some(known))
    }

    /// The point whose powers the known variables run through. In a small field random monomials collide, and the
    /// powers of one element do so less.
    fn steps(&self, count: usize, trial: usize, random: &mut Rng) -> Vec<u64> {
        let mut steps: Vec<u64> = (0..count).map(|_| random.u64(2..self.modulus.prime)).collect();
        for v in (1..count).filter(|_| trial % 2 == 1) {
            let width = self.views[0].ranges[v - 1].len();
            steps[v] = (0..width).fold(1, |power, _| self.modulus.mul(power, steps[v - 1]));
        }
        steps
    }

    fn of_view(&self, view: &View, steps: &[u64]) -> Progression {
        let (variable, mut nodes) = (steps.len(), vec![1; view.levels.len()]);
        steps.iter().enumerate().for_each(|(v, &step)| view.substitute(self.modulus, &mut nodes, v, step));
        Progression {
            values: view.values_at(self.modulus, self.point, variable + 1),
            nodes,
            places: view.places(variable).collect(),
            size: (view.degree + 1) * view.ranges[variable].len(),
        }
    }

    fn of_partial(&self, partial: &Partial, steps: &[u64]) -> Progression {
        let (modulus, ranges) = (self.modulus, &self.views[0].ranges);
        let powers: Vec<_> = steps.iter().zip(ranges).map(|(&step, range)| modulus.powers(step, range)).collect();
        let node = |exponents: &Exponents| {
            (0..steps.len()).fold(1, |node, v| modulus.mul(node, powers[v][(exponents[v] - ranges[v].start) as usize]))
        };
        Progression {
            values: partial.iter().flatten().map(|term| term.1).collect(),
            nodes: partial.iter().flatten().map(|term| node(&term.0)).collect(),
            places: partial.iter().enumerate().flat_map(|(level, terms)| terms.iter().map(move |_| level)).collect(),
            size: partial.len(),
        }
    }

    fn with_variable(&self, known: &[Partial], steps: &[u64], random: &mut Rng) -> Result<Option<Vec<Partial>>> {
        let (modulus, variable) = (self.modulus, steps.len());
        let mut factors: Vec<_> = known.iter().map(|partial| self.of_partial(partial, steps)).collect();
        if !factors.iter().all(has_distinct_nodes) {
            return Ok(None);
        }
        let mut inputs: Vec<_> = self.views.iter().map(|view| self.of_view(view, steps)).collect();
        // One image more than is needed shows whether terms were missed.
        let count = known.iter().flatten().map(Vec::len).max().unwrap_or(0) + usize::from(variable > 0);
        let (mut range, mut lifted) = (self.views[0].ranges[variable].clone(), Vec::new());
        for _ in 0..count {
            self.interrupt.check()?;
            let image = |(input, view): (&mut Progression, &View)| Bivariate {
                range: view.ranges[variable].clone(),
                entries: input.advance(modulus),
            };
            let images: Vec<_> = inputs.iter_mut().zip(self.views).map(image).collect();
            let starts: Vec<_> = factors.iter_mut().map(|factor| factor.advance(modulus)).collect();
            let request = Request { modulus, images: &images, starts: &starts, base: self.point[variable], range };
            let Some(found) = (self.lift)(&request, random) else { return Ok(None) };
            range = if lifted.is_empty() { occupied_range(&found) } else { request.range };
            lifted.push(found);
        }
        let mut extended = Vec::new();
        for (index, (partial, factor)) in known.iter().zip(&factors).enumerate() {
            let (mut nodes, mut levels) = (&factor.nodes[..], Partial::new());
            let images: Vec<&Bivariate> = lifted.iter().map(|found| &found[index]).collect();
            for (level, terms) in partial.iter().enumerate() {
                self.interrupt.check()?;
                let own = nodes.split_off(..terms.len()).unwrap_or_default();
                let Some(terms) = self.extend_level(terms, own, level, &range, &images) else { return Ok(None) };
                levels.push(terms);
            }
            extended.push(levels);
        }
        Ok(Some(extended))
    }

    fn extend_level(
        &self,
        terms: &[(Exponents, u64)],
        nodes: &[u64],
        level: usize,
        range: &Range<i32>,
        images: &[&Bivariate],
    ) -> Option<Vec<(Exponents, u64)>> {
        let (system, mut extended) = (PowerSums::new(self.modulus, nodes)?, Vec::new());
        for e in range.clone() {
            let entry =
                |image: &&Bivariate| image.entries[level * image.range.len() + (e - image.range.start) as usize];
            let sums: Vec<u64> = images.iter().take(nodes.len() + 2).map(entry).collect();
            if sums.iter().any(|&sum| sum != 0) {
                for ((exponents, _), c) in terms.iter().zip(system.solve(&sums)?).filter(|(_, c)| *c != 0) {
                    extended.push((exponents.iter().copied().chain([e]).collect(), c));
                }
            }
        }
        Some(extended)
    }
}

fn has_distinct_nodes(terms: &Progression) -> bool {
    let mut pairs: Vec<_> = terms.places.iter().zip(&terms.nodes).collect();
    pairs.sort_unstable();
    pairs.windows(2).all(|two| two[0] != two[1])
}

fn occupied_range(factors: &[Bivariate]) -> Range<i32> {
    let terms = factors.iter().flat_map(|f| f.levels().flat_map(|level| f.range.clone().zip(level)));
    terms.filter(|(_, c)| **c != 0).fold(0..1, |range, (e, _)| range.start.min(e)..range.end.max(e + 1))
}
