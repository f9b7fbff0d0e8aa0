use std::cmp::Ordering;
use std::sync::Arc;

use crate::{Degree, Monoid, Monomial, MonomialBuf};

/// An order induced from another free module: `m * e_i` counts as `m * monomials[i]`, and ties go
/// to the greater `ranks[i]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SchreyerOrder {
    pub monomials: Vec<MonomialBuf>,
    pub ranks: Vec<usize>,
}

/// A graded free module. Clones share their storage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FreeModule {
    degrees: Arc<[Degree]>,
    schreyer: Option<Arc<SchreyerOrder>>,
}

impl FreeModule {
    /// The module whose basis vectors have these degrees.
    pub fn new(degrees: impl IntoIterator<Item = Degree>) -> Self {
        Self { degrees: degrees.into_iter().collect(), schreyer: None }
    }

    /// The module with `rank` basis vectors of degree zero.
    pub fn of_rank(monoid: &Monoid, rank: usize) -> Self {
        Self::new(std::iter::repeat_n(monoid.zero_degree(), rank))
    }

    pub fn with_schreyer_order(self, order: SchreyerOrder) -> Self {
        debug_assert!(order.monomials.len() == self.rank() && order.ranks.len() == self.rank());
        Self { schreyer: Some(Arc::new(order)), ..self }
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.degrees.len()
    }

    #[inline]
    pub fn degrees(&self) -> &[Degree] {
        &self.degrees
    }

    #[inline]
    pub fn schreyer_order(&self) -> Option<&SchreyerOrder> {
        self.schreyer.as_deref()
    }

    /// Compares two terms, each a row and a monomial.
    #[inline]
    pub fn compare(&self, monoid: &Monoid, a: (usize, &Monomial), b: (usize, &Monomial)) -> Ordering {
        let Some(order) = &self.schreyer else { return monoid.compare_terms(a, b) };
        let total = |(&slot, &base): (&i32, &i32)| i64::from(slot) + i64::from(base);
        let left = a.1.iter().zip(&order.monomials[a.0]).map(total);
        left.cmp(b.1.iter().zip(&order.monomials[b.0]).map(total)).then(order.ranks[a.0].cmp(&order.ranks[b.0]))
    }

    /// The module with `shift` added to each degree.
    pub fn shifted(&self, shift: &[i64]) -> Self {
        Self { degrees: self.degrees.iter().map(|d| add_degrees(d, shift)).collect(), schreyer: self.schreyer.clone() }
    }

    pub fn dual(&self) -> Self {
        Self::new(self.degrees.iter().map(|degree| negate_degree(degree)))
    }

    pub fn direct_sum<'a>(summands: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::new(summands.into_iter().flat_map(|summand| summand.degrees.iter().cloned()))
    }

    pub fn tensor(&self, other: &Self) -> Self {
        Self::new(self.degrees.iter().flat_map(|a| other.degrees.iter().map(move |b| add_degrees(a, b))))
    }

    /// The module on these basis vectors.
    pub fn select(&self, indices: &[usize]) -> Self {
        let schreyer = self.schreyer.as_ref().map(|order| {
            let monomials = indices.iter().map(|&i| order.monomials[i].clone()).collect();
            let mut by_rank: Vec<usize> = (0..indices.len()).collect();
            by_rank.sort_by_key(|&i| order.ranks[indices[i]]);
            let mut ranks = vec![0; indices.len()];
            by_rank.into_iter().enumerate().for_each(|(rank, i)| ranks[i] = rank);
            Arc::new(SchreyerOrder { monomials, ranks })
        });
        Self { degrees: indices.iter().map(|&i| self.degrees[i].clone()).collect(), schreyer }
    }
}

pub fn add_degrees(a: &[i64], b: &[i64]) -> Degree {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

pub fn subtract_degrees(a: &[i64], b: &[i64]) -> Degree {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

pub fn negate_degree(degree: &[i64]) -> Degree {
    degree.iter().map(|d| -d).collect()
}
