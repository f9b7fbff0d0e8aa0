//! Symbolic preprocessing: from the rows to reduce to a matrix with a reducer for every reducible column.

use super::plan::{Plan, PlannedRow};
use super::store::Store;
use crate::linear::NONE;
use crate::packing::{Words, difference};
use crate::table::MonomialTable;
use m2k_arith::Result;
use m2k_poly::Ring;

/// A row with a new column list costs about this much more than one that joins a list.
const NEW_LIST_COST: usize = 4;

/// How much of a support has been multiplied into a column list, and how many terms of it survived.
#[derive(Clone, Copy, Default)]
struct Progress {
    read: usize,
    written: usize,
}

pub struct Builder<'a> {
    ring: &'a Ring,
    store: &'a Store,
    /// Until `finish`, columns are numbers in this table.
    table: MonomialTable,
    has_reducer: Vec<bool>,
    /// Pairs of a multiplier and a shared support, and the column list of each.
    multiples: MonomialTable,
    list_of_multiple: Vec<u32>,
    progress: Vec<Progress>,
    plan: Plan,
}

/// The monomial of each column.
pub struct Columns {
    table: MonomialTable,
    ascending: Vec<u32>,
}

impl Columns {
    pub fn monomial(&self, column: u32) -> &[u64] {
        self.table.get(self.ascending[column as usize])
    }
}

impl<'a> Builder<'a> {
    pub fn new(ring: &'a Ring, store: &'a Store) -> Self {
        let words = store.packing.words();
        Self {
            ring,
            store,
            table: MonomialTable::new(words),
            has_reducer: Vec::new(),
            multiples: MonomialTable::new(words + 1),
            list_of_multiple: Vec::new(),
            progress: Vec::new(),
            plan: Plan::default(),
        }
    }

    /// Adds the multiple of a polynomial that has the given lead, as a row to reduce.
    pub fn add_row(&mut self, polynomial: u32, lead: &[u64]) -> Result<()> {
        let row = PlannedRow { lead: self.table.insert(lead), ..self.multiple(polynomial, lead)? };
        self.plan.rows.push(row);
        Ok(())
    }

    /// Adds that multiple without its lead term.
    pub fn add_tail(&mut self, polynomial: u32, lead: &[u64]) -> Result<()> {
        let row = self.multiple(polynomial, lead)?;
        self.plan.rows.push(row);
        Ok(())
    }

    /// Adds that multiple as the reducer of its lead, which has none yet.
    pub fn add_reducer(&mut self, polynomial: u32, lead: &[u64]) -> Result<()> {
        let number = self.table.insert(lead);
        self.has_reducer.resize(self.table.len(), false);
        self.has_reducer[number as usize] = true;
        let row = PlannedRow { lead: number, ..self.multiple(polynomial, lead)? };
        self.plan.reducers.push(row);
        Ok(())
    }

    fn multiple(&mut self, polynomial: u32, lead: &[u64]) -> Result<PlannedRow> {
        self.ring.interrupt().check()?;
        let (store, packing) = (self.store, &self.store.packing);
        let shape = store.shapes[polynomial as usize];
        let shift = difference(lead, store.lead(polynomial));
        let list = self.list(shape.support, &shift);
        let (start, progress) = (self.plan.starts[list as usize], &mut self.progress[list as usize]);
        let wanted = progress.read.max(shape.length as usize);
        let unread =
            &store.supports[shape.support as usize].monomials[progress.read * shift.len()..wanted * shift.len()];
        let mut row = PlannedRow { polynomial, lead: NONE, list, length: shape.length, is_negated: false };
        if self.ring.is_commutative() {
            let numbers = &mut self.plan.columns[start + progress.read..start + wanted];
            self.table.insert_shifted(unread, &shift, packing.guards(), numbers)?;
            *progress = Progress { read: wanted, written: wanted };
            return Ok(row);
        }
        let multiplier = packing.quotient(lead, store.lead(polynomial))?;
        let sign = |monomial: &[u64]| packing.unpack(monomial).map(|term| self.ring.skew_sign(&multiplier, &term.1));
        self.plan.picks.resize(self.plan.columns.len(), 0);
        for (monomial, place) in unread.chunks_exact(shift.len()).zip(progress.read as u32..) {
            let (sign, entry) = (sign(monomial)?, start + progress.written);
            if sign != 0 {
                self.table.insert_shifted(monomial, &shift, packing.guards(), &mut self.plan.columns[entry..=entry])?;
                self.plan.picks[entry] = 2 * place + u32::from(sign < 0);
                progress.written += 1;
            }
        }
        progress.read = wanted;
        row.length =
            self.plan.picks[start..][..progress.written].partition_point(|pick| pick / 2 < shape.length) as u32;
        row.is_negated = sign(store.lead(polynomial))? < 0;
        Ok(row)
    }

    /// The column list of a multiple of a support, with room for all of it.
    fn list(&mut self, support: u32, shift: &Words) -> u32 {
        let (fresh, stored) = (self.progress.len() as u32, &self.store.supports[support as usize]);
        if stored.is_shared {
            let mut key = shift.clone();
            key.push(support.into());
            if let Some(&list) = self.list_of_multiple.get(self.multiples.insert(&key) as usize) {
                return list;
            }
            self.list_of_multiple.push(fresh);
        }
        let start = self.plan.columns.len();
        self.plan.starts.push(start);
        self.plan.columns.resize(start + stored.monomials.len() / shift.len(), 0);
        self.progress.push(Progress::default());
        fresh
    }

    /// What it would cost to add the multiple of a polynomial that has the given lead.
    fn cost(&self, polynomial: u32, lead: &[u64]) -> usize {
        let shape = self.store.shapes[polynomial as usize];
        let has_list = || {
            let mut key = difference(lead, self.store.lead(polynomial));
            key.push(shape.support.into());
            self.multiples.contains(&key)
        };
        let is_cheap = self.store.supports[shape.support as usize].is_shared && has_list();
        shape.length as usize * if is_cheap { 1 } else { NEW_LIST_COST }
    }

    /// Adds the reducers. `choose` names a polynomial whose lead divides a component and exponents, and may ask
    /// what each would cost.
    pub fn finish(
        mut self,
        mut choose: impl FnMut(usize, &[i32], &dyn Fn(u32) -> usize) -> Option<u32>,
    ) -> Result<(Plan, Columns)> {
        let monoid = self.ring.monoid();
        let (mut monomial, mut exponents) = (monoid.one(), vec![0; monoid.variables()]);
        let mut number = 0;
        while number < self.table.len() {
            if self.has_reducer.get(number) != Some(&true) {
                self.ring.interrupt().check()?;
                let lead = Words::from_slice(self.table.get(number as u32));
                let component = self.store.packing.unpack_into(&lead, &mut monomial)?;
                exponents.iter_mut().zip(monoid.decode(&monomial)).for_each(|(entry, exponent)| *entry = exponent);
                if let Some(polynomial) = choose(component, &exponents, &|polynomial| self.cost(polynomial, &lead)) {
                    let row = PlannedRow { lead: number as u32, ..self.multiple(polynomial, &lead)? };
                    self.plan.reducers.push(row);
                }
            }
            number += 1;
        }
        self.sort_columns()
    }

    fn sort_columns(self) -> Result<(Plan, Columns)> {
        let (mut plan, ascending) = (self.plan, self.table.sorted(self.ring.interrupt())?);
        let mut column_of = vec![0; ascending.len()];
        ascending.iter().zip(0..).for_each(|(&number, column)| column_of[number as usize] = column);
        for (&start, progress) in plan.starts.iter().zip(self.progress) {
            self.ring.interrupt().check()?;
            plan.columns[start..][..progress.written].iter_mut().for_each(|entry| *entry = column_of[*entry as usize]);
        }
        for row in plan.reducers.iter_mut().chain(&mut plan.rows).filter(|row| row.lead != NONE) {
            row.lead = column_of[row.lead as usize];
        }
        plan.reducers.sort_unstable_by_key(|row| std::cmp::Reverse(row.lead));
        plan.width = ascending.len();
        Ok((plan, Columns { table: self.table, ascending }))
    }
}
