//! What the algorithms are asked to compute, in one form.
//!
//! Change matrices and syzygies come from one device. Generator number j gets an extra entry 1 in a *tracking*
//! component, and all tracking components are smaller than those of the target. The tracking part of an element
//! then says how it was made, and an element whose lead term is in a tracking component is a syzygy.

use crate::normalization::with_integer_coefficients;
use crate::pairs::Origin;
use crate::transport::to_grevlex;
use m2k_arith::{Error, Result, Scalar};
use m2k_poly::{Commutation, FreeModule, Matrix, Monomial, Poly, Ring, Vector, add_degrees};
use std::sync::Arc;

/// A kind of result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Basis,
    /// The elements of the basis whose lead term is free of the variables in the first weight of the order.
    Subring,
    MinimalGenerators,
    Syzygies,
}

#[derive(Clone)]
pub struct Problem {
    pub ring: Arc<Ring>,
    pub target: FreeModule,
    pub tracked: FreeModule,
    pub generators: Vec<Vector>,
    /// Generators from this one on are never among the minimal ones: those are taken modulo them.
    pub counted: usize,
    pub keeps_syzygies: bool,
    /// The positive degrees of the variables by which work is ordered, and the degrees of the components.
    pub weights: Vec<i64>,
    pub shifts: Vec<i64>,
    /// Whether everything is homogeneous for those degrees.
    pub homogeneous: bool,
}

impl Problem {
    /// Tracks the first `tracked` columns.
    pub fn new(matrix: &Matrix, tracked: usize, keeps_syzygies: bool) -> Result<Self> {
        let (ring, target) = (matrix.ring().clone(), matrix.target().clone());
        let monoid = ring.monoid();
        if monoid.has_inverses() {
            return Err(Error::unsupported("Gröbner bases in a ring with inverses of variables"));
        }
        let mut problem = Self {
            weights: monoid.degrees().iter().map(|degree| monoid.heft_of(degree).max(1)).collect(),
            shifts: target.degrees().iter().map(|degree| monoid.heft_of(degree)).collect(),
            tracked: matrix.source().select(&(0..tracked).collect::<Vec<_>>()),
            generators: matrix.columns().to_vec(),
            counted: matrix.column_count(),
            homogeneous: false,
            keeps_syzygies,
            target,
            ring: ring.clone(),
        };
        for (index, column) in matrix.columns()[..tracked].iter().enumerate() {
            let declared = monoid.heft_of(&matrix.source().degrees()[index]) + monoid.heft_of(matrix.degree());
            problem.shifts.push(problem.sugar(column).unwrap_or(declared));
            problem.generators[index].set(matrix.row_count() + index, ring.one());
        }
        problem.homogeneous = problem.check_homogeneity()?;
        Ok(problem)
    }

    /// Replaces the generators by vectors that have their tracking entries.
    pub fn set_generators(&mut self, generators: Vec<Vector>) -> Result<()> {
        (self.counted, self.generators) = (generators.len(), generators);
        self.homogeneous = self.check_homogeneity()?;
        Ok(())
    }

    /// The same problem over QQ, without denominators in the generators or the relations of the ring.
    pub fn with_integer_coefficients(&self) -> Self {
        let clear = |vector: &Vector| with_integer_coefficients(&self.ring, vector);
        let relations = self.ring.relations().iter().map(|f| clear(&Vector::single(0, f.clone())).get(0)).collect();
        let ring = Arc::new(self.ring.ambient().with_relations(relations));
        Self { ring, generators: self.generators.iter().map(clear).collect(), ..self.clone() }
    }

    /// The same ideal in the graded reverse lexicographic order, if this order is a costly one and the ideal has
    /// enough generators to be zero-dimensional.
    pub fn detour(&self) -> Result<Option<Self>> {
        let is_ideal = self.components() == 1 && self.ring.is_commutative() && self.ring.relations().is_empty();
        let is_costly = !self.homogeneous && !self.order_refines_degree();
        if !is_ideal || !is_costly || self.is_local() || self.generators.len() < self.ring.variables() {
            return Ok(None);
        }
        let matrix = Matrix::from_columns(self.ring.clone(), self.target.clone(), self.generators.clone());
        Ok(Some(Self::new(&to_grevlex(&matrix)?, 0, false)?).filter(Self::order_refines_degree))
    }

    fn check_homogeneity(&self) -> Result<bool> {
        let degree = |monomial: &Monomial| self.ring.monoid().weight(monomial, &self.weights);
        let is_form = |f: &Poly| all_equal(f.monomials().map(degree));
        if self.commutators().any(|(product, commutator)| product != commutator) {
            return Ok(false);
        }
        for generator in &self.generators {
            self.ring.interrupt().check()?;
            if !all_equal(self.term_degrees(generator)) {
                return Ok(false);
            }
        }
        Ok(self.ring.relations().iter().all(is_form))
    }

    /// Whether the generators and relations have at most two terms each, with coefficients ±1, as their multiples do.
    pub fn has_only_signed_binomials(&self) -> bool {
        let is_signed = |(place, c): (usize, &Scalar)| place < 2 && matches!(c, Scalar::Small(1 | -1));
        !matches!(self.ring.commutation(), Commutation::Weyl { .. })
            && self.generators.iter().all(|v| v.terms().map(|term| term.coefficient).enumerate().all(is_signed))
            && self.ring.relations().iter().all(|f| f.coefficients().iter().enumerate().all(is_signed))
    }

    pub fn components(&self) -> usize {
        self.shifts.len()
    }

    pub fn is_tracking(&self, component: usize) -> bool {
        component >= self.target.rank()
    }

    /// The degree of a term, whose exponents may end with that of a homogenizing variable.
    pub fn degree(&self, component: usize, exponents: &[i32]) -> i64 {
        let (own, homogenizing) = exponents.split_at(self.weights.len());
        let weighted = own.iter().zip(&self.weights).map(|(&e, w)| i64::from(e) * w);
        self.shifts[component] + weighted.sum::<i64>() + homogenizing.first().map_or(0, |&e| i64::from(e))
    }

    fn term_degrees<'a>(&'a self, vector: &'a Vector) -> impl Iterator<Item = i64> + 'a {
        vector.terms().map(|term| self.shifts[term.row] + self.ring.monoid().weight(term.monomial, &self.weights))
    }

    /// The greatest degree of a term.
    pub fn sugar(&self, vector: &Vector) -> Option<i64> {
        self.term_degrees(vector).max()
    }

    /// Whether division may not end, so that it takes Mora's algorithm.
    pub fn is_local(&self) -> bool {
        !self.homogeneous && !self.ring.monoid().is_global()
    }

    /// Whether the lead term of every element has its greatest degree.
    pub fn order_refines_degree(&self) -> bool {
        let monoid = self.ring.monoid();
        let by_degree = |form: &Vec<i32>| form.iter().map(|&w| i64::from(w)).eq(self.weights.iter().copied());
        let position_is_later = monoid.position().0 > 0 || self.components() == 1;
        monoid.forms().first().is_some_and(by_degree)
            && position_is_later
            && self.tracked.rank() == 0
            && self.target.schreyer_order().is_none()
            && all_equal(self.shifts.iter())
    }

    /// In other orders tails outgrow their leads, and unrestrained reduction makes degrees soar or, in a local order,
    /// never ends. So F4 reduces as if there were a homogenizing variable, and divides its powers out of new elements.
    pub fn needs_homogenizing(&self) -> bool {
        let raises_degrees = self.commutators().any(|(product, commutator)| commutator > product);
        !self.homogeneous && !self.order_refines_degree() && self.tracked.rank() == 0 && !raises_degrees
    }

    /// In a Weyl algebra, the degrees of xd and of dx - xd.
    fn commutators(&self) -> impl Iterator<Item = (i64, i64)> {
        let (pairs, degree) = match self.ring.commutation() {
            Commutation::Weyl { pairs, homogenizer } => (&pairs[..], homogenizer.map_or(0, |h| 2 * self.weights[h])),
            _ => (&[][..], 0),
        };
        pairs.iter().map(move |&(x, d)| (self.weights[x] + self.weights[d], degree))
    }

    /// The module with the degrees of these elements of the target.
    pub fn source_of(&self, vectors: &[Vector]) -> FreeModule {
        let (ring, monoid) = (&self.ring, self.ring.monoid());
        let has_weights = monoid.degrees().iter().zip(&self.weights).all(|(degree, &weight)| **degree == [weight]);
        let lead_tells = has_weights && ring.variables() > 0 && (self.homogeneous || self.order_refines_degree());
        let degree = |vector: &Vector| match vector.lead(ring, &self.target).filter(|_| lead_tells) {
            Some(lead) => add_degrees(&monoid.degree(lead.monomial), &self.target.degrees()[lead.row]),
            None => vector.degree(ring, &self.target).unwrap_or_else(|| monoid.zero_degree()),
        };
        FreeModule::new(vectors.iter().map(degree))
    }

    /// The relations of the ring in every component, and then a basis that is taken on trust.
    pub fn known_elements(&self, basis: &[Vector]) -> impl Iterator<Item = (Vector, Origin)> {
        let in_row = |row| self.ring.relations().iter().map(move |f| (Vector::single(row, f.clone()), Origin::Ring));
        let given = basis.iter().filter(|vector| !vector.is_zero()).map(|vector| (vector.clone(), Origin::Given));
        (0..self.components()).flat_map(in_row).chain(given)
    }

    /// Whether the elements of a part may be reduced by the whole basis, and still generate what they did.
    pub fn may_interreduce(&self, part: Part) -> bool {
        let is_graded = self.homogeneous && (self.ring.domain().is_field() || self.ring.variables() == 0);
        !self.is_local() && (matches!(part, Part::Basis | Part::Subring) || is_graded)
    }

    /// The entries in the target, and those in the tracking components.
    pub fn split(&self, vector: &Vector) -> (Vector, Vector) {
        let rank = self.target.rank();
        let (main, tracking) = vector.entries().split_at(vector.entries().partition_point(|(row, _)| *row < rank));
        (main.iter().cloned().collect(), tracking.iter().map(|(row, f)| (row - rank, f.clone())).collect())
    }
}

fn all_equal<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items.next().is_none_or(|first| items.all(|item| item == first))
}
