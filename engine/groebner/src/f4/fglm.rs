//! The change of order for a zero-dimensional ideal, after Faugère, Gianni, Lazard and Mora, "Efficient computation
//! of zero-dimensional Gröbner bases by change of ordering" (1993).
//!
//! Monomials are visited in the new order. Each is a variable times an earlier one, so its normal form in the old
//! order is a matrix times a known vector. The first that depend on their predecessors give the new basis.

use super::F4;
use super::staircase::times;
use super::store::{Layout, Store};
use super::trace::Step;
use crate::linear::{self, Arithmetic, Field, Span, SparseRow};
use crate::packing::Repack;
use crate::pairs::{Origin, Pairs};
use crate::progress;
use m2k_arith::Result;
use m2k_poly::{Exponents, MonomialBuf};
use std::collections::{BTreeMap, HashMap};

/// The dense matrices grow with the square of the dimension.
const LARGEST_DIMENSION: usize = 16_000;
/// They pay only if an average element of the basis has a term for every so many standard monomials.
const SPARSEST: usize = 100;

/// A variable times a standard monomial.
#[derive(Clone, Copy)]
enum Product {
    Standard(u32),
    /// The lead of this element of the border.
    Border(u32),
    NotYetNeeded,
}

/// The multiplication table of the quotient ring, as far as it was needed.
struct Table {
    dimension: usize,
    products: Vec<Vec<Product>>,
    /// Polynomials of the store with a standard tail, and the standard monomial of each term of that.
    border: Vec<(u32, Vec<u32>)>,
}

/// A monomial that is a variable times an earlier, independent one.
#[derive(Clone, Copy)]
struct Visit {
    parent: usize,
    variable: usize,
}

/// A change of order, recorded to be done again with other coefficients.
pub struct Change {
    table: Table,
    /// Each with whether it was dependent.
    visits: Vec<(Visit, bool)>,
}

/// The numerical state of the walk.
struct Walk<'a, A: Arithmetic> {
    field: Field<'a, A>,
    border: Vec<Vec<A::Value>>,
    /// The normal forms of the independent monomials.
    vectors: Vec<Vec<A::Value>>,
    span: Span<'a, A>,
    tails: Vec<SparseRow<A::Value>>,
}

impl<'a, A: Arithmetic> Walk<'a, A> {
    /// Starts with the monomial 1, which is the first standard one.
    fn new(field: Field<'a, A>, dimension: usize) -> Result<Self> {
        let (mut span, mut one) = (Span::new(field, dimension), vec![A::Value::default(); linear::padded(dimension)]);
        one[0] = A::ONE;
        span.insert(&one)?;
        Ok(Self { field, border: Vec::new(), vectors: vec![one], span, tails: Vec::new() })
    }

    /// Whether the monomial is dependent; none if the table lacks a product.
    fn visit(&mut self, visit: Visit, table: &Table, coefficients: &[Vec<A::Value>]) -> Result<Option<bool>> {
        let zeros = || vec![A::Value::default(); linear::padded(table.dimension)];
        for (polynomial, places) in &table.border[self.border.len()..] {
            let mut dense = zeros();
            places.iter().zip(&coefficients[*polynomial as usize]).for_each(|(&place, &c)| dense[place as usize] = c);
            self.border.push(dense);
        }
        let (mut vector, mut multiples) = (zeros(), Vec::new());
        for (product, &value) in table.products[visit.variable].iter().zip(&self.vectors[visit.parent]) {
            match *product {
                _ if A::is_zero(value) => {}
                Product::Standard(place) => vector[place as usize] = value,
                Product::Border(row) => {
                    multiples.push((&self.border[row as usize][..], self.field.arithmetic.neg(value)))
                }
                Product::NotYetNeeded => return Ok(None),
            }
        }
        linear::add_multiples(self.field, &mut vector, &multiples);
        let relation = self.span.insert(&vector)?;
        match &relation {
            Some(tail) => self.tails.push(SparseRow::from_dense(&(0..tail.len() as u32).collect::<Vec<_>>(), tail)),
            None => self.vectors.push(vector),
        }
        Ok(Some(relation.is_some()))
    }
}

impl Change {
    /// The tails of the new basis; none if the walk goes otherwise with these coefficients.
    pub fn replay(&self, field: Field, coefficients: &[Vec<u32>]) -> Result<Option<Vec<SparseRow>>> {
        let mut walk = Walk::new(field, self.table.dimension)?;
        for &(visit, is_dependent) in &self.visits {
            if walk.visit(visit, &self.table, coefficients)? != Some(is_dependent) {
                return Ok(None);
            }
        }
        Ok(Some(walk.tails))
    }
}

/// The standard monomials of a finished run.
struct Staircase {
    monomials: Vec<Exponents>,
    places: HashMap<Exponents, u32>,
}

impl Staircase {
    /// None unless there are some, and few enough.
    fn new<A: Arithmetic>(run: &F4<A>) -> Result<Option<Self>> {
        let terms: usize = run.coefficients.iter().map(Vec::len).sum();
        let limit = LARGEST_DIMENSION.min(SPARSEST * (1 + terms / run.coefficients.len().max(1)));
        let monomials = run.standard_monomials(limit)?.filter(|monomials| !monomials.is_empty());
        Ok(monomials.map(|monomials| Self { places: monomials.iter().cloned().zip(0..).collect(), monomials }))
    }

    fn table(&self) -> Table {
        let product = |monomial, variable| {
            self.places.get(&times(monomial, variable)).map_or(Product::NotYetNeeded, |&place| Product::Standard(place))
        };
        let column = |variable| self.monomials.iter().map(|monomial| product(monomial, variable)).collect();
        let products = (0..self.monomials[0].len()).map(column).collect();
        Table { dimension: self.monomials.len(), products, border: Vec::new() }
    }

    /// Adds to the table the products of a variable with the standard monomials at these places.
    fn extend_table<A: Arithmetic>(
        &self,
        run: &mut F4<A>,
        table: &mut Table,
        variable: usize,
        places: &[usize],
    ) -> Result<()> {
        let first = run.coefficients.len() as u32;
        let (plan, columns, leads) = run.widening(|run| {
            let (mut builder, mut leads) = (run.builder(), Vec::new());
            for &place in places {
                let product = times(&self.monomials[place], variable);
                let lead = run.store.packing.pack_exponents(0, &product)?;
                let divisor =
                    run.pairs.reducers(0, &product).last().expect("a monomial that is not standard is reducible");
                builder.add_tail(run.elements[divisor as usize], &lead)?;
                leads.extend(lead);
            }
            run.complete(builder, None).map(|(plan, columns)| (plan, columns, leads))
        })?;
        run.store_remainders(plan, &columns, &leads)?;
        let mut of_support: HashMap<u32, Vec<u32>> = HashMap::new();
        for (&place, polynomial) in places.iter().zip(first..) {
            let shape = run.store.shapes[polynomial as usize];
            let known = of_support.entry(shape.support).or_default();
            for monomial in run.store.tail(polynomial).skip(known.len()) {
                known.push(self.places[&run.store.packing.exponents(monomial)?.1]);
            }
            table.products[variable][place] = Product::Border(table.border.len() as u32);
            table.border.push((polynomial, known[..shape.length as usize].to_vec()));
        }
        Ok(())
    }
}

impl<A: Arithmetic> F4<A> {
    /// Finishes this run with the basis that follows from `old`, a finished run in another order, if the ideal
    /// suits the method.
    pub(super) fn convert_from(&mut self, old: &mut Self) -> Result<()> {
        let Some(staircase) = Staircase::new(old)? else { return Ok(()) };
        let (problem, mut table) = (self.problem.clone(), staircase.table());
        let (monoid, settings) = (problem.ring.monoid(), self.settings.clone());
        let mut walk = Walk::new(settings.field(&problem), table.dimension)?;
        let (mut independent, mut leads, mut visits) = (vec![monoid.one()], Vec::<MonomialBuf>::new(), Vec::new());
        let (mut candidates, mut expanded) = (BTreeMap::new(), 0);
        let mut was_extended = vec![false; monoid.variables()];
        loop {
            for (parent, monomial) in independent.iter().enumerate().skip(expanded) {
                for variable in 0..monoid.variables() {
                    // The last variable has the cheapest products.
                    let product = monoid.multiply(monomial, &monoid.variable(variable))?;
                    let visit = candidates.entry(product).or_insert(Visit { parent, variable });
                    *visit = if variable > visit.variable { Visit { parent, variable } } else { *visit };
                }
            }
            expanded = independent.len();
            progress::note(progress::Step::OrderChange { monomials: expanded, dimension: table.dimension });
            let Some((monomial, visit)) = candidates.pop_first() else { break };
            if leads.iter().any(|lead| monoid.divides(lead, &monomial)) {
                continue;
            }
            let is_dependent = loop {
                if let Some(is_dependent) = walk.visit(visit, &table, &old.coefficients)? {
                    break is_dependent;
                }
                // Most variables are needed once, for a few products. The others are needed in full.
                let wants_all = std::mem::replace(&mut was_extended[visit.variable], true);
                let is_wanted = |&place: &usize| {
                    matches!(table.products[visit.variable][place], Product::NotYetNeeded)
                        && (wants_all || !A::is_zero(walk.vectors[visit.parent][place]))
                };
                let places: Vec<usize> = (0..table.dimension).filter(is_wanted).collect();
                staircase.extend_table(old, &mut table, visit.variable, &places)?;
            };
            visits.push((visit, is_dependent));
            if is_dependent { &mut leads } else { &mut independent }.push(monomial);
        }
        self.take_basis(old, Change { table, visits }, walk.tails, &leads, &independent)
    }

    /// Takes over the numbering and the trace of `old`, and adds polynomials whose columns are `standard`.
    fn take_basis(
        &mut self,
        old: &mut Self,
        change: Change,
        tails: Vec<SparseRow<A::Value>>,
        leads: &[MonomialBuf],
        standard: &[MonomialBuf],
    ) -> Result<()> {
        let [leads, standard] = self.widening(|this| {
            let pack = |monomials: &[MonomialBuf]| -> Result<Vec<_>> {
                monomials.iter().map(|monomial| this.store.packing.pack(0, monomial)).collect()
            };
            Ok([pack(leads)?, pack(standard)?])
        })?;
        let (layout, first) = (Layout::new(&tails), old.coefficients.len());
        self.store = Store::with_placeholders(self.store.packing.clone(), first, &standard[0]);
        self.store.extend(
            &layout,
            &leads.into_iter().flatten().collect::<Vec<_>>(),
            layout.monomials(|column| &standard[column as usize]),
        );
        self.coefficients = vec![Vec::new(); first];
        self.coefficients.extend(layout.fit(tails));
        self.trace = std::mem::take(&mut old.trace);
        if self.settings.records {
            self.trace.steps.push((Step::Change(change), layout));
        }
        self.pairs = Pairs::new(self.problem.clone(), false);
        (first..self.coefficients.len()).try_for_each(|polynomial| self.enlist(polynomial as u32, None, Origin::Given))
    }
}
