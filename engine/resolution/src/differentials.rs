//! The maps of a frame over a finite field, a level and a degree at a time, and the ranks of their constant parts.
//!
//! The image of an element with lead m·e is m·e plus the multipliers that reduce m·d(e) to zero. Terms that no lead
//! divides cancel in the end whatever happens, so they are left out from the start.

use crate::frame::{Frame, Level, Purpose, Term};
use crate::monomials::{Monomial, Monomials, ONE, key};
use m2k_arith::Result;
use m2k_groebner::linear::{self, Arithmetic, Certainty, Field, Matrix, NONE, Row, SparseRow};
use m2k_groebner::progress;
use m2k_poly::{Degree, Monoid};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::ops::Range;

/// Enough for the chance of any wrong rank among 2^20 to be below 2^-62.
const RANK_CERTAINTY: Certainty = Certainty::Bits(82);

/// For each level, the rank of the constant part of its map in each degree where there could be one.
pub type Ranks = Vec<BTreeMap<Degree, usize>>;

/// The reducer of each column, and each element's multipliers.
type Solution<T> = (Vec<Term>, Vec<SparseRow<T>>);

/// The images of a level's elements, without their lead terms, whose coefficients are one.
#[derive(Default)]
pub struct Tails<T = u32> {
    ranges: Vec<Range<usize>>,
    terms: Vec<(Term, T)>,
}

impl<T> Tails<T> {
    pub fn of(&self, element: u32) -> &[(Term, T)] {
        &self.terms[self.ranges[element as usize].clone()]
    }

    fn set(&mut self, element: u32, terms: impl Iterator<Item = (Term, T)>) {
        let start = self.terms.len();
        self.terms.extend(terms);
        self.ranges[element as usize] = start..self.terms.len();
    }
}

/// None if a lead coefficient vanishes in the field.
pub fn constant_ranks<A: Arithmetic>(frame: &Frame, monoid: &Monoid, field: Field<A>) -> Result<Option<Ranks>> {
    let levels = &frame.levels;
    let shared =
        |level: usize| levels[level].by_degree.keys().filter(move |d| levels[level - 1].by_degree.contains_key(*d));
    let note =
        |level, degree: &Degree| progress::note(progress::Step::Syzygies { level, degree: monoid.heft_of(degree) });
    let Some(mut tails) = first_tails(frame, field.arithmetic) else { return Ok(None) };
    let mut monomials = frame.monomials.clone();
    let mut ranks = vec![BTreeMap::new(); levels.len()];
    for level in 1..levels.len() {
        let Some(last_degree) = (level..levels.len()).flat_map(shared).map(|d| monoid.heft_of(d)).max() else { break };
        if level > 1 {
            let step = Step::new(frame, level, &tails, field);
            tails = step.images(&mut monomials, |degree| {
                note(level, degree);
                monoid.heft_of(degree) <= last_degree
            })?;
        }
        for degree in shared(level) {
            note(level, degree);
            let rank = constant_rank(&levels[level], &tails, degree, &levels[level - 1].by_degree[degree], field)?;
            ranks[level].insert(degree.clone(), rank);
        }
    }
    Ok(Some(ranks))
}

pub fn first_tails<A: Arithmetic>(frame: &Frame, arithmetic: &A) -> Option<Tails<A::Value>> {
    let mut tails = Tails { ranges: vec![0..0; frame.first_images.len()], terms: Vec::new() };
    for ((lead, tail), element) in frame.first_images.iter().zip(0..) {
        let inverse = arithmetic.inverse(Some(arithmetic.value(lead)).filter(|&unit| !A::is_zero(unit))?);
        let terms =
            tail.iter().map(|(term, coefficient)| (*term, arithmetic.mul(inverse, arithmetic.value(coefficient))));
        tails.set(element, terms.filter(|term| !A::is_zero(term.1)));
    }
    Some(tails)
}

/// `targets` are the elements of that degree in the level below.
fn constant_rank<A: Arithmetic>(
    level: &Level,
    tails: &Tails<A::Value>,
    degree: &Degree,
    targets: &[u32],
    field: Field<A>,
) -> Result<usize> {
    let constant_part = |&element: &u32| {
        let lead = [(level.leads[element as usize], A::ONE)];
        let constants = tails.of(element).iter().chain(&lead).filter(|(term, _)| term.monomial == ONE);
        let column = |term: &Term| targets.partition_point(|&target| target < term.component) as u32;
        let mut entries: Vec<_> = constants.map(|(term, value)| (column(term), *value)).collect();
        entries.sort_unstable_by_key(|entry| entry.0);
        let (columns, coefficients) = entries.into_iter().unzip();
        SparseRow { columns, coefficients }
    };
    let rows: Vec<_> =
        level.by_degree[degree].iter().map(constant_part).filter(|row| !row.columns.is_empty()).collect();
    progress::note_matrix(rows.len(), targets.len());
    linear::rank(field, targets.len(), rows, RANK_CERTAINTY)
}

/// The passage from the images of one level to those of the next.
pub struct Step<'a, A: Arithmetic> {
    below: &'a Level,
    tails: &'a Tails<A::Value>,
    level: &'a Level,
    field: Field<'a, A>,
    purpose: Purpose,
}

impl<'a, A: Arithmetic> Step<'a, A> {
    /// `tails` are those of the level below.
    pub fn new(frame: &'a Frame, level: usize, tails: &'a Tails<A::Value>, field: Field<'a, A>) -> Self {
        Self { below: &frame.levels[level - 1], tails, level: &frame.levels[level], field, purpose: frame.purpose }
    }

    pub fn images(&self, monomials: &mut Monomials, is_wanted: impl Fn(&Degree) -> bool) -> Result<Tails<A::Value>> {
        let telling_bits = |family: &Range<u32>| {
            family
                .clone()
                .fold(0, |bits, child| bits | monomials.telling_bit(self.below.leads[child as usize].monomial))
        };
        let reducible_masks: Vec<u64> = self.below.children.iter().map(telling_bits).collect();
        let mut images = Tails { ranges: vec![0..0; self.level.leads.len()], terms: Vec::new() };
        // A multiple of an element without children is never reducible, so it matters only as a constant.
        let matters = |(term, _): &(Term, A::Value)| {
            self.purpose == Purpose::Maps
                || term.monomial == ONE
                || !self.level.children[term.component as usize].is_empty()
        };
        for (_, elements) in self.level.by_degree.iter().filter(|(degree, _)| is_wanted(degree)) {
            let mut system = System::new(self, monomials, &reducible_masks);
            let (reducers, multipliers) = system.solve(elements)?;
            for (&element, row) in elements.iter().zip(multipliers) {
                let terms = row.columns.iter().map(|&column| reducers[column as usize]).zip(row.coefficients);
                images.set(element, terms.filter(matters));
            }
        }
        Ok(images)
    }
}

/// The triangular system of one degree. Its columns are the reducible terms that come up.
struct System<'a, A: Arithmetic> {
    step: &'a Step<'a, A>,
    monomials: &'a mut Monomials,
    /// For each component, bits of which the mask of a reducible monomial has one.
    reducible_masks: &'a [u64],
    column_of: FxHashMap<u64, u32>,
    /// For each column, the multiple of an element whose image has it as its lead.
    reducers: Vec<Term>,
    columns: Vec<u32>,
    coefficients: Vec<A::Value>,
}

impl<'a, A: Arithmetic> System<'a, A> {
    fn new(step: &'a Step<A>, monomials: &'a mut Monomials, reducible_masks: &'a [u64]) -> Self {
        let (column_of, reducers, columns, coefficients) = Default::default();
        Self { step, monomials, reducible_masks, column_of, reducers, columns, coefficients }
    }

    /// The column of a multiple of a term, or `NONE` if it is irreducible. The eldest divisor reduces it, which
    /// makes m·e the lead of the syzygy that starts from it.
    #[inline]
    fn column(&mut self, multiplier: Monomial, term: Term) -> Result<u32> {
        let (monomials, below) = (&mut *self.monomials, self.step.below);
        let mask = monomials.mask(multiplier) | monomials.mask(term.monomial);
        if mask & self.reducible_masks[term.component as usize] == 0 {
            return Ok(NONE);
        }
        let product = monomials.product(multiplier, term.monomial)?;
        Ok(*self.column_of.entry(key(product, term.component)).or_insert_with(|| {
            let lead = |child: u32| below.leads[child as usize].monomial;
            let mut family = below.children[term.component as usize].clone();
            let Some(child) = family.find(|&child| monomials.divides(lead(child), product)) else { return NONE };
            self.reducers.push(Term { monomial: monomials.quotient(product, lead(child)), component: child });
            self.reducers.len() as u32 - 1
        }))
    }

    /// Appends the tail of the image of a multiple of an element.
    fn expand(&mut self, multiple: Term) -> Result<Range<usize>> {
        self.step.field.interrupt.check()?;
        let start = self.columns.len();
        for &(term, coefficient) in self.step.tails.of(multiple.component) {
            let column = self.column(multiple.monomial, term)?;
            if column != NONE {
                self.columns.push(column);
                self.coefficients.push(coefficient);
            }
        }
        Ok(start..self.columns.len())
    }

    fn solve(&mut self, elements: &[u32]) -> Result<Solution<A::Value>> {
        let (mut rows, mut ranges) = (Vec::with_capacity(elements.len()), Vec::new());
        for &element in elements {
            let multiple = self.step.level.leads[element as usize];
            let lead = self.column(multiple.monomial, self.step.below.leads[multiple.component as usize])?;
            rows.push((lead, self.expand(multiple)?));
            while let Some(&reducer) = self.reducers.get(ranges.len()) {
                ranges.push(self.expand(reducer)?);
            }
        }
        let ascending = topological_order(&ranges, &self.columns);
        let mut place = vec![0; ascending.len()];
        ascending.iter().zip(0..).for_each(|(&column, position)| place[column as usize] = position);
        self.columns.iter_mut().for_each(|column| *column = place[*column as usize]);
        let row = |list: usize, lead: u32, range: &Range<usize>| Row {
            lead: place[lead as usize],
            list: list as u32,
            columns: &self.columns[range.clone()],
            coefficients: &self.coefficients[range.clone()],
        };
        let matrix = Matrix {
            width: ascending.len(),
            reducers: ascending.iter().rev().map(|&lead| row(lead as usize, lead, &ranges[lead as usize])).collect(),
            rows: rows.iter().enumerate().map(|(index, (lead, range))| row(index, *lead, range)).collect(),
        };
        progress::note_matrix(ascending.len() + rows.len(), ascending.len());
        let reducers = ascending.iter().map(|&column| self.reducers[column as usize]).collect();
        Ok((reducers, linear::multipliers(self.step.field, &matrix)?))
    }
}

/// The columns, each after those in its reducer's tail. This stands in for sorting by the Schreyer order.
fn topological_order(tails: &[Range<usize>], columns: &[u32]) -> Vec<u32> {
    let mut order = Vec::with_capacity(tails.len());
    let mut is_seen = vec![false; tails.len()];
    let mut path: Vec<(u32, Range<usize>)> = Vec::new();
    for root in 0..tails.len() {
        if !std::mem::replace(&mut is_seen[root], true) {
            path.push((root as u32, tails[root].clone()));
        }
        while let Some((column, rest)) = path.last_mut() {
            if let Some(next) = rest.map(|entry| columns[entry]).find(|&next| !is_seen[next as usize]) {
                is_seen[next as usize] = true;
                path.push((next, tails[next as usize].clone()));
            } else {
                order.push(*column);
                path.pop();
            }
        }
    }
    order
}
