use std::cmp::Ordering;
use std::sync::OnceLock;

use m2k_arith::{Domain, Interrupt, Scalar};

use crate::{Degree, Monoid, Poly, Terms, Vector};

/// How the variables of a ring commute.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Commutation {
    #[default]
    Commutative,
    /// These variables, in ascending order, anticommute and have square zero.
    Skew(Vec<usize>),
    /// For each pair (x, d), dx = xd + 1, or xd + h^2 with a homogenizing variable h.
    Weyl { pairs: Vec<(usize, usize)>, homogenizer: Option<usize> },
}

/// A polynomial ring over ZZ or a field, or a quotient of one.
#[derive(Clone, Debug)]
pub struct Ring {
    domain: Domain,
    monoid: Monoid,
    commutation: Commutation,
    relations: Vec<Poly>,
    interrupt: Interrupt,
}

/// Small numbers fill most large matrices, so all rings without variables share them.
fn shared_constant(n: i64) -> Option<&'static Poly> {
    const PAGE: i64 = 64;
    static PAGES: [OnceLock<Vec<Poly>>; 1024] = [const { OnceLock::new() }; 1024];
    let (page, offset) = (n.div_euclid(PAGE), n.rem_euclid(PAGE));
    let constants = || (0..PAGE).map(|offset| Poly::term((page * PAGE + offset).into(), &[])).collect();
    Some(&PAGES.get(usize::try_from(page + 2).ok()?)?.get_or_init(constants)[offset as usize])
}

impl Ring {
    pub fn new(domain: Domain, monoid: Monoid, interrupt: Interrupt) -> Self {
        Self { domain, monoid, commutation: Commutation::Commutative, relations: Vec::new(), interrupt }
    }

    pub fn with_commutation(self, commutation: Commutation) -> Self {
        Self { commutation, ..self }
    }

    /// The quotient of the ambient ring by the ideal with this Gröbner basis (a strong one over ZZ).
    pub fn with_relations(self, relations: Vec<Poly>) -> Self {
        Self { relations, ..self }
    }

    /// The same ring without its relations. Polynomials pass between the two unchanged.
    pub fn ambient(&self) -> Self {
        self.clone().with_relations(Vec::new())
    }

    /// The same ring, with a flag that nobody sets.
    pub fn uninterruptible(&self) -> Self {
        Self { interrupt: Interrupt::default(), ..self.clone() }
    }

    #[inline]
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    #[inline]
    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    #[inline]
    pub fn commutation(&self) -> &Commutation {
        &self.commutation
    }

    #[inline]
    pub fn is_commutative(&self) -> bool {
        matches!(self.commutation, Commutation::Commutative)
    }

    pub fn skew_variables(&self) -> &[usize] {
        if let Commutation::Skew(variables) = &self.commutation { variables } else { &[] }
    }

    /// A Gröbner basis of the ideal that was divided out. The squares of skew variables are not in it.
    #[inline]
    pub fn relations(&self) -> &[Poly] {
        &self.relations
    }

    #[inline]
    pub fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }

    #[inline]
    pub fn variables(&self) -> usize {
        self.monoid.variables()
    }

    /// An empty list of terms of this ring.
    pub fn terms(&self, capacity: usize) -> Terms {
        Terms::with_capacity(self.monoid.width(), capacity)
    }

    /// A constant of the ambient ring.
    pub fn constant(&self, value: Scalar) -> Poly {
        self.shared(&value).cloned().unwrap_or_else(|| Poly::term(value, &self.monoid.one()))
    }

    /// The vector with these entries.
    pub fn constants(&self, values: Vec<Scalar>) -> Vector {
        // Reads miss the cache side by side, but the counting of references would wait for each miss.
        std::hint::black_box(values.iter().filter_map(|value| self.shared(value)).map(Poly::sharers).sum::<usize>());
        values.into_iter().enumerate().filter(|(_, c)| !c.is_zero()).map(|(row, c)| (row, self.constant(c))).collect()
    }

    fn shared(&self, value: &Scalar) -> Option<&'static Poly> {
        match value {
            Scalar::Small(n) if self.monoid.width() == 0 => shared_constant(*n),
            _ => None,
        }
    }

    /// The 1 of the ambient ring.
    pub fn one(&self) -> Poly {
        self.constant(Scalar::ONE)
    }

    /// A variable of the ambient ring.
    pub fn variable(&self, index: usize) -> Poly {
        Poly::term(Scalar::ONE, &self.monoid.variable(index))
    }

    /// The entrywise maximum of the degrees of the terms; none for zero.
    pub fn degree(&self, f: &Poly) -> Option<Degree> {
        if self.variables() == 0 {
            // The terms of a large matrix are mostly out of the cache.
            return (!f.is_zero()).then(|| self.monoid.zero_degree());
        }
        let degrees = f.monomials().map(|monomial| self.monoid.degree(monomial));
        degrees.reduce(|a, b| a.iter().zip(&b).map(|(a, b)| *a.max(b)).collect())
    }

    pub fn is_homogeneous(&self, f: &Poly) -> bool {
        let mut degrees = f.monomials().map(|monomial| self.monoid.degree(monomial));
        degrees.next().is_none_or(|first| degrees.all(|degree| degree == first))
    }

    /// Whether the relations, those of a Weyl algebra too, respect the grading.
    pub fn is_graded(&self) -> bool {
        let degrees = self.monoid.degrees();
        let commutators_are_homogeneous = match &self.commutation {
            Commutation::Weyl { pairs, homogenizer } => pairs.iter().all(|&(x, d)| {
                (0..self.monoid.degree_rank())
                    .all(|i| degrees[x][i] + degrees[d][i] == homogenizer.map_or(0, |h| 2 * degrees[h][i]))
            }),
            _ => true,
        };
        commutators_are_homogeneous && self.relations.iter().all(|relation| self.is_homogeneous(relation))
    }

    /// A total order: term by term, monomials before coefficients.
    pub fn compare(&self, f: &Poly, g: &Poly) -> Ordering {
        let mut orderings =
            f.terms().zip(g.terms()).map(|((a, m), (b, n))| m.cmp(n).then_with(|| self.domain.compare(a, b)));
        orderings.find(|ordering| ordering.is_ne()).unwrap_or_else(|| f.len().cmp(&g.len()))
    }
}
