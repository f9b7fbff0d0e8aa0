//! The polynomials of F4.
//!
//! The rows that come out of one matrix have nearly the same monomials. So they share a *support*, an ascending
//! list of monomials, and each is its lead term plus coefficients on a prefix of that. A multiple of a support
//! is then looked up once for all its polynomials, and they can be applied together.

use crate::linear::{Arithmetic, SparseRow};
use crate::packing::{Packed, Packing};
use m2k_arith::{Result, Scalar};
use std::sync::OnceLock;

/// A polynomial joins a support if that pads it with at most one zero for this many terms.
const TERMS_PER_ZERO: usize = 4;
/// Shorter rows gain nothing from sharing.
const SHORTEST_SHARED: usize = 8;
/// How many of the latest supports a row tries.
const SUPPORTS_TRIED: usize = 16;

#[derive(Clone, Copy)]
pub struct Shape {
    pub support: u32,
    pub length: u32,
}

#[derive(Default)]
pub struct Support {
    pub monomials: Vec<u64>,
    pub is_shared: bool,
    /// The skew variables of each monomial, once they have been asked for.
    pub skew_bits: OnceLock<Vec<u64>>,
}

/// The monomials of polynomials. Their coefficients are kept apart, since they change with the prime.
pub struct Store {
    pub packing: Packing,
    leads: Vec<u64>,
    pub shapes: Vec<Shape>,
    pub supports: Vec<Support>,
}

/// How the rows that a matrix gave were stored.
#[derive(Clone, Default)]
pub struct Layout {
    /// The columns of each new support.
    supports: Vec<Vec<u32>>,
    /// Supports are numbered within the layout.
    shapes: Vec<Shape>,
}

impl Layout {
    /// Finds supports for rows without their lead terms. Long rows should come first.
    pub fn new<T>(tails: &[SparseRow<T>]) -> Self {
        let mut layout = Self::default();
        for tail in tails {
            let mut recent = layout.supports.iter().enumerate().rev().take(SUPPORTS_TRIED);
            let shared = recent.find_map(|(index, support)| Some((index, covering_prefix(support, &tail.columns)?)));
            let (support, length) = shared.unwrap_or_else(|| {
                layout.supports.push(tail.columns.clone());
                (layout.supports.len() - 1, tail.columns.len())
            });
            layout.shapes.push(Shape { support: support as u32, length: length as u32 });
        }
        layout
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// Those of each support, given that of each column.
    pub fn monomials<'a>(&self, monomial: impl Fn(u32) -> &'a [u64]) -> Vec<Vec<u64>> {
        let of_support = |columns: &Vec<u32>| {
            let words = columns.first().map_or(0, |&column| monomial(column).len());
            let mut monomials = Vec::with_capacity(columns.len() * words);
            columns.iter().for_each(|&column| monomials.extend_from_slice(monomial(column)));
            monomials
        };
        self.supports.iter().map(of_support).collect()
    }

    /// The coefficients of the tails that the layout was made for, on their supports.
    pub fn fit<T: Default>(&self, tails: Vec<SparseRow<T>>) -> Vec<Vec<T>> {
        self.spread(tails).expect("a layout fits the rows that it was made for")
    }

    /// The coefficients of other tails on their supports; none if they do not fit.
    pub fn spread<T: Default>(&self, tails: Vec<SparseRow<T>>) -> Option<Vec<Vec<T>>> {
        let spread = |(tail, shape): (SparseRow<T>, &Shape)| {
            let support = &self.supports[shape.support as usize][..shape.length as usize];
            if tail.columns == support {
                return Some(tail.coefficients);
            }
            let mut terms = tail.columns.iter().zip(tail.coefficients).peekable();
            let value = |column| terms.next_if(|term| term.0 == column).map_or_else(T::default, |term| term.1);
            let coefficients = support.iter().map(value).collect();
            terms.peek().is_none().then_some(coefficients)
        };
        tails.into_iter().zip(&self.shapes).map(spread).collect()
    }
}

/// The length of the prefix of `support` that holds `columns`, if there is one that they nearly fill.
fn covering_prefix(support: &[u32], columns: &[u32]) -> Option<usize> {
    let last = columns.last().filter(|_| columns.len() >= SHORTEST_SHARED)?;
    let length = support.binary_search(last).ok()? + 1;
    let mut rest = support[..length].iter();
    let is_tight = length <= columns.len() + columns.len() / TERMS_PER_ZERO;
    let is_inside = |column| rest.find(|&other| other >= column) == Some(column);
    (is_tight && (support[..length] == *columns || columns.iter().all(is_inside))).then_some(length)
}

/// The coefficients of a tail, smallest term first, in a finite field and divided by the lead coefficient; none
/// if that vanishes. `coefficients` have the greatest term first, and are integers if they are over QQ.
pub fn monic_tail<A: Arithmetic>(coefficients: &[Scalar], arithmetic: &A) -> Option<Vec<A::Value>> {
    let mut values: Vec<A::Value> = coefficients.iter().rev().map(|c| arithmetic.value(c)).collect();
    let unit = values.pop().filter(|&unit| !A::is_zero(unit))?;
    arithmetic.divide_all(&mut values, unit);
    Some(values)
}

impl Store {
    pub fn new(packing: Packing) -> Self {
        Self { packing, leads: Vec::new(), shapes: Vec::new(), supports: Vec::new() }
    }

    /// A store whose first `count` numbers are taken by polynomials that nothing refers to.
    pub fn with_placeholders(packing: Packing, count: usize, monomial: &[u64]) -> Self {
        let (mut store, mut one) = (Self::new(packing), Packed::default());
        one.push(monomial, Scalar::ONE);
        (0..count).for_each(|_| store.push(&one));
        store
    }

    #[inline]
    pub fn lead(&self, polynomial: u32) -> &[u64] {
        &self.leads[polynomial as usize * self.packing.words()..][..self.packing.words()]
    }

    /// The monomials of the tail, ascending.
    pub fn tail(&self, polynomial: u32) -> std::slice::ChunksExact<'_, u64> {
        let (Shape { support, length }, words) = (self.shapes[polynomial as usize], self.packing.words());
        self.supports[support as usize].monomials[..length as usize * words].chunks_exact(words)
    }

    /// Adds a nonzero polynomial with a support of its own.
    pub fn push(&mut self, packed: &Packed) {
        let (lead, tail) = packed.monomials.split_at(self.packing.words());
        self.leads.extend_from_slice(lead);
        self.shapes.push(Shape { support: self.supports.len() as u32, length: packed.coefficients.len() as u32 - 1 });
        let monomials = tail.rchunks_exact(lead.len()).flatten().copied().collect();
        self.supports.push(Support { monomials, ..Support::default() });
    }

    /// Adds the polynomials of a layout, given their packed leads and the monomials of its supports.
    pub fn extend(&mut self, layout: &Layout, leads: &[u64], supports: Vec<Vec<u64>>) {
        let first = self.supports.len();
        self.supports.extend(supports.into_iter().map(|monomials| Support { monomials, ..Support::default() }));
        let mut unseen = 0;
        for shape in &layout.shapes {
            self.supports[first + shape.support as usize].is_shared |= shape.support < unseen;
            unseen = unseen.max(shape.support + 1);
            self.shapes.push(Shape { support: first as u32 + shape.support, ..*shape });
        }
        self.leads.extend_from_slice(leads);
    }

    /// Forgets the polynomials from number `count` on, which share no support with earlier ones.
    pub fn truncate(&mut self, count: usize) {
        if let Some(shape) = self.shapes.get(count) {
            self.supports.truncate(shape.support as usize);
        }
        self.shapes.truncate(count);
        self.leads.truncate(count * self.packing.words());
    }

    pub fn widen(&mut self) -> Result<()> {
        let wider = self.packing.wider()?;
        let repack = |support: &Support| {
            Ok(Support {
                monomials: wider.repack(&self.packing, &support.monomials)?,
                is_shared: support.is_shared,
                ..Support::default()
            })
        };
        let supports = self.supports.iter().map(repack).collect::<Result<_>>()?;
        (self.leads, self.supports) = (wider.repack(&self.packing, &self.leads)?, supports);
        self.packing = wider;
        Ok(())
    }
}
