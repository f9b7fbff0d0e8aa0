//! What is read from a run: the parts of its result, and normal forms.

use super::F4;
use super::export::Exporter;
use super::plan::Plan;
use super::store::{Layout, Shape};
use super::symbolic::Columns;
use super::trace::Step;
use crate::linear::Arithmetic;
use crate::packing::Repack;
use crate::parallel;
use crate::problem::Part;
use m2k_arith::{Result, Scalar};
use m2k_poly::Vector;

impl<A: Arithmetic> F4<A> {
    /// Hands `work` the polynomials of a part of the result, with their tails reduced where that is allowed.
    pub fn with_part<T>(&mut self, part: Part, work: impl FnOnce(&Self, &[u32]) -> Result<T>) -> Result<T> {
        self.enlist_arrivals()?;
        let mut polynomials: Vec<u32> = self.pairs.select(part).iter().map(|&e| self.elements[e as usize]).collect();
        self.temporarily(|f4| {
            if f4.problem.may_interreduce(part) {
                f4.reduce_tails(&mut polynomials)?;
            }
            work(f4, &polynomials)
        })
    }

    /// Forgets afterwards whatever `work` stores.
    fn temporarily<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (polynomials, steps) = (self.coefficients.len(), self.trace.steps.len());
        let result = work(self);
        self.store.truncate(polynomials);
        self.coefficients.truncate(polynomials);
        self.trace.steps.truncate(steps);
        result
    }

    /// Replaces the polynomials that have a reducible tail by reduced ones.
    fn reduce_tails(&mut self, polynomials: &mut [u32]) -> Result<()> {
        let shape = |polynomial: u32| self.store.shapes[polynomial as usize];
        let mut supports: Vec<u32> = polynomials.iter().map(|&polynomial| shape(polynomial).support).collect();
        supports.sort_unstable();
        supports.dedup();
        let words: usize = supports.iter().map(|&support| self.store.supports[support as usize].monomials.len()).sum();
        let is_parallel = self.field().threads_for(100 * words) > 1;
        let irreducible = parallel::map(is_parallel, supports.clone(), |support| self.irreducible_prefix(support))?;
        let is_reducible = |polynomial: &&mut u32| {
            let Shape { support, length } = shape(**polynomial);
            irreducible[supports.partition_point(|&other| other < support)] < length as usize
        };
        let reducible: Vec<&mut u32> = polynomials.iter_mut().filter(is_reducible).collect();
        if reducible.is_empty() {
            return Ok(());
        }
        let (plan, columns) = self.widening(|f4| {
            let mut builder = f4.builder();
            reducible.iter().try_for_each(|polynomial| builder.add_tail(**polynomial, f4.store.lead(**polynomial)))?;
            f4.complete(builder, None)
        })?;
        let leads: Vec<u64> = reducible.iter().flat_map(|polynomial| self.store.lead(**polynomial)).copied().collect();
        reducible.into_iter().zip(self.coefficients.len() as u32..).for_each(|(old, new)| *old = new);
        self.store_remainders(plan, &columns, &leads)
    }

    /// How many monomials of a support come before the first reducible one.
    fn irreducible_prefix(&self, support: u32) -> Result<usize> {
        self.problem.ring.interrupt().check()?;
        let monomials = self.store.supports[support as usize].monomials.chunks_exact(self.store.packing.words());
        // A homogenizing variable sets no limit here.
        let mut exponents = vec![i32::MAX; self.problem.ring.variables() + usize::from(self.pairs.homogenized)];
        for (count, monomial) in monomials.clone().enumerate() {
            let component = self.store.packing.exponents_into(monomial, &mut exponents)?;
            if self.pairs.reducers(component, &exponents).next().is_some() {
                return Ok(count);
            }
        }
        Ok(monomials.len())
    }

    /// Stores the polynomials with these leads whose tails are the remainders of the rows.
    pub(super) fn store_remainders(&mut self, plan: Plan, columns: &Columns, leads: &[u64]) -> Result<()> {
        let tails = plan.remainders(self.field(), &self.coefficients)?;
        let layout = Layout::new(&tails);
        self.store.extend(&layout, leads, layout.monomials(|column| columns.monomial(column)));
        self.coefficients.extend(layout.fit(tails));
        if self.settings.records {
            self.trace.steps.push((Step::Remainders(plan), layout));
        }
        Ok(())
    }

    pub fn exporter(&self, polynomials: &[u32]) -> Result<Exporter<'_>> {
        Exporter::new(&self.problem.ring, &self.store, polynomials)
    }

    /// A part of the result, monic, with the coefficients that `scalar` makes of the values.
    pub fn extract(&mut self, part: Part, scalar: impl Fn(&A, A::Value) -> Scalar + Sync) -> Result<Vec<Vector>> {
        self.with_part(part, |f4, polynomials| {
            let exporter = f4.exporter(polynomials)?;
            let export = |&polynomial: &u32| {
                let tail = &f4.coefficients[polynomial as usize];
                exporter.vector(polynomial, Scalar::ONE, |place| scalar(&f4.settings.arithmetic, tail[place]))
            };
            let terms: usize = polynomials.iter().map(|&polynomial| f4.coefficients[polynomial as usize].len()).sum();
            parallel::map(f4.field().threads_for(50 * terms) > 1, polynomials.iter().collect(), export)
        })
    }

    /// Stores the nonzero vectors, and gives the matrix that has them as its rows.
    fn plan_division(&mut self, vectors: &[Vector]) -> Result<(Plan, Columns)> {
        let nonzero = vectors.iter().filter(|vector| !vector.is_zero());
        let polynomials: Vec<u32> = nonzero.map(|vector| self.import(vector)).collect::<Result<_>>()?;
        self.widening(|f4| {
            let mut builder = f4.builder();
            polynomials.iter().try_for_each(|&polynomial| builder.add_row(polynomial, f4.store.lead(polynomial)))?;
            f4.complete(builder, None)
        })
    }

    /// For each nonzero vector, made monic, stores a polynomial whose tail is its normal form. The record forgets the
    /// inputs that this does not need.
    pub fn record_division(&mut self, vectors: &[Vector]) -> Result<Vec<u32>> {
        let (plan, columns) = self.plan_division(vectors)?;
        let mut inputs = vec![vec![Scalar::ONE]; self.trace.inputs.len()];
        for polynomial in plan.reducers.iter().chain(&plan.rows).map(|row| row.polynomial as usize) {
            if !self.trace.inputs[polynomial].is_empty() {
                inputs[polynomial] = std::mem::take(&mut self.trace.inputs[polynomial]);
            }
        }
        self.trace.inputs = inputs;
        let leads: Vec<u64> = plan.rows.iter().flat_map(|row| self.store.lead(row.polynomial)).copied().collect();
        let first = self.coefficients.len() as u32;
        self.store_remainders(plan, &columns, &leads)?;
        Ok((first..self.coefficients.len() as u32).collect())
    }

    /// The normal forms of vectors modulo the elements found so far.
    pub fn remainders(&mut self, vectors: &[Vector]) -> Result<Vec<Vector>> {
        self.enlist_arrivals()?;
        self.temporarily(|f4| {
            let (plan, columns) = f4.plan_division(vectors)?;
            let mut rows = plan.remainders(f4.field(), &f4.coefficients)?.into_iter();
            let export = |vector: &Vector| {
                // Importing made the vector monic.
                let Some(lead) = vector.lead(&f4.problem.ring, &f4.problem.target) else {
                    return Ok(Vector::default());
                };
                let (row, field) = (rows.next().unwrap_or_default(), &f4.settings.arithmetic);
                let unit = field.value(lead.coefficient);
                let values = row.coefficients.iter().map(|&value| field.scalar(field.mul(value, unit)));
                f4.store.packing.unpack_vector(row.columns.iter().map(|&c| columns.monomial(c)).zip(values).rev())
            };
            vectors.iter().map(export).collect()
        })
    }
}
