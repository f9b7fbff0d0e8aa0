//! Terms of a free module packed into a few words.
//!
//! Comparing the words compares the terms, and adding the difference of two terms multiplies by a monomial. The
//! top bit of each field is a guard, which a sum sets if it leaves the field's range. Fields start narrow; on
//! [`Error::MonomialOverflow`] the owner repacks with [`Packing::wider`] and tries again.

use crate::problem::Problem;
use m2k_arith::{Error, Result, Scalar};
use m2k_poly::{Exponents, FreeModule, Monomial, MonomialBuf, Position, Ring, Terms, Vector};
use smallvec::SmallVec;
use std::iter::repeat_n;
use std::sync::Arc;

pub type Words = SmallVec<u64, 4>;

const NARROWEST: u32 = 6;
/// With more slots than this, exponents tend to be tiny and words are many, so fields start narrower still.
const MANY_SLOTS: usize = 40;
/// Room for a signed 32-bit slot plus that of a Schreyer order, and the guard.
const WIDEST: u32 = 34;

#[derive(Clone, Copy, Default)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
    bias: i64,
}

impl Field {
    #[inline]
    fn get(self, words: &[u64]) -> u64 {
        words[self.word] >> self.shift & self.mask
    }

    #[inline]
    fn put(self, words: &mut [u64], value: u64) {
        words[self.word] |= (value & self.mask) << self.shift;
    }
}

/// How one component enters the order.
#[derive(Clone)]
struct Component {
    in_target: bool,
    code: u64,
    /// The monomial that it counts as in a Schreyer order.
    base: Option<MonomialBuf>,
}

#[derive(Clone)]
pub struct Packing {
    ring: Arc<Ring>,
    components: Arc<[Component]>,
    component_of_code: Arc<[u32]>,
    bits: u32,
    slots: Vec<Field>,
    /// For each variable, the field of its exponent and the sign that it has there.
    variables: Vec<(Field, i64)>,
    in_target: Field,
    /// A component's code stands where the ring's order puts it, or last under a Schreyer order.
    plain_code: Field,
    schreyer_code: Field,
    guards: Words,
}

/// An element of a free module, greatest term first.
#[derive(Clone, Default)]
pub struct Packed {
    pub monomials: Vec<u64>,
    pub coefficients: Vec<Scalar>,
}

impl Packed {
    /// Appends a term, unless it is zero.
    pub fn push(&mut self, monomial: &[u64], coefficient: Scalar) {
        if !coefficient.is_zero() {
            self.monomials.extend_from_slice(monomial);
            self.coefficients.push(coefficient);
        }
    }
}

/// Only for packings of one problem.
impl PartialEq for Packing {
    fn eq(&self, other: &Self) -> bool {
        self.bits == other.bits
    }
}

impl Packing {
    pub fn new(problem: &Problem) -> Self {
        let mut components = Vec::with_capacity(problem.components());
        for (module, in_target) in [(&problem.target, true), (&problem.tracked, false)] {
            let first = components.len();
            components.extend(ranks(&problem.ring, module).into_iter().enumerate().map(|(row, rank)| {
                let base = module.schreyer_order().map(|order| order.monomials[row].clone());
                Component { in_target, code: (first + rank) as u64, base }
            }));
        }
        let mut component_of_code = vec![0; components.len()];
        components.iter().zip(0..).for_each(|(component, index)| component_of_code[component.code as usize] = index);
        let mut packing = Self {
            ring: problem.ring.clone(),
            components: components.into(),
            component_of_code: component_of_code.into(),
            bits: 0,
            slots: Vec::new(),
            variables: Vec::new(),
            in_target: Field::default(),
            plain_code: Field::default(),
            schreyer_code: Field::default(),
            guards: Words::new(),
        };
        packing.fill_words(if problem.ring.monoid().width() > MANY_SLOTS { NARROWEST - 2 } else { NARROWEST });
        packing
    }

    pub fn wider(&self) -> Result<Self> {
        if self.bits == WIDEST {
            return Err(Error::MonomialOverflow);
        }
        let mut wider = self.clone();
        wider.fill_words((self.bits + 2).min(WIDEST));
        Ok(wider)
    }

    /// Takes the widest fields that need no more words than those of `bits` do.
    fn fill_words(&mut self, bits: u32) {
        self.lay_out(bits);
        let words = self.words();
        let mut widest = (64 * words as u32 / self.slots.len().max(1) as u32).clamp(bits, WIDEST);
        self.lay_out(widest);
        while self.words() > words {
            widest -= 1;
            self.lay_out(widest);
        }
        let numbered: MonomialBuf = (1..=self.slots.len() as i32).collect();
        let locate = |number: i32| (self.slots[number.unsigned_abs() as usize - 1], number.signum().into());
        self.variables = self.ring.monoid().decode(&numbered).map(locate).collect();
    }

    fn lay_out(&mut self, bits: u32) {
        let (mut word, mut free) = (0, 64);
        let mut place = |size: u32| {
            if size > free {
                (word, free) = (word + 1, 64);
            }
            free -= size;
            Field { word, shift: free % 64, mask: (1 << size) - 1, bias: 0 }
        };
        let code_bits = usize::BITS - self.components.len().saturating_sub(1).leading_zeros();
        let is_used = |schreyer| self.components.iter().any(|component| component.base.is_some() == schreyer);
        let (monoid, largest) = (self.ring.monoid(), (1i64 << (bits - 1)) - 1);
        let bias = |form: &Vec<i32>| match (form.iter().any(|&w| w < 0), form.iter().any(|&w| w > 0)) {
            (false, _) => 0,
            (true, false) => largest,
            (true, true) => largest / 2,
        };
        let (early, late) = monoid.forms().split_at(monoid.position().0);
        self.in_target = place(self.components.last().is_some_and(|last| !last.in_target).into());
        self.slots.clear();
        self.slots.extend(early.iter().map(|form| Field { bias: bias(form), ..place(bits) }));
        self.plain_code = place(if is_used(false) { code_bits } else { 0 });
        self.slots.extend(late.iter().map(|form| Field { bias: bias(form), ..place(bits) }));
        self.schreyer_code = place(if is_used(true) { code_bits } else { 0 });
        self.guards = repeat_n(0, word + 1).collect();
        self.slots.iter().for_each(|field| field.put(&mut self.guards, 1 << (bits - 1)));
        self.bits = bits;
    }

    #[inline]
    pub fn words(&self) -> usize {
        self.guards.len()
    }

    #[inline]
    pub fn guards(&self) -> &[u64] {
        &self.guards
    }

    pub fn pack(&self, component: usize, monomial: &Monomial) -> Result<Words> {
        let mut words: Words = repeat_n(0, self.words()).collect();
        self.pack_into(component, monomial, &mut words)?;
        Ok(words)
    }

    /// `words` starts as zeros.
    fn pack_into(&self, component: usize, monomial: &Monomial, words: &mut [u64]) -> Result<()> {
        let Component { in_target, code, base } = &self.components[component];
        self.in_target.put(words, (*in_target).into());
        if base.is_some() { self.schreyer_code } else { self.plain_code }.put(words, *code);
        let mut all = 0;
        for (slot, (field, &value)) in self.slots.iter().zip(monomial).enumerate() {
            let value = i64::from(value) + base.as_ref().map_or(0, |base| i64::from(base[slot])) + field.bias;
            field.put(words, value as u64);
            all |= value;
        }
        if all >> (self.bits - 1) == 0 { Ok(()) } else { Err(Error::MonomialOverflow) }
    }

    pub fn pack_exponents(&self, component: usize, exponents: &[i32]) -> Result<Words> {
        self.pack(component, &self.ring.monoid().encode(&exponents[..self.ring.variables()])?)
    }

    #[inline]
    pub fn component(&self, words: &[u64]) -> usize {
        self.component_of_code[(self.plain_code.get(words) | self.schreyer_code.get(words)) as usize] as usize
    }

    /// Writes the monomial and returns the component.
    #[inline]
    pub fn unpack_into(&self, words: &[u64], monomial: &mut Monomial) -> Result<usize> {
        let component = self.component(words);
        let base = self.components[component].base.as_deref();
        let mut all = 0;
        for (slot, (field, entry)) in self.slots.iter().zip(monomial).enumerate() {
            let value = field.get(words) as i64 - field.bias - base.map_or(0, |base| i64::from(base[slot]));
            *entry = value as i32;
            all |= value.abs();
        }
        if all >> 31 == 0 { Ok(component) } else { Err(Error::MonomialOverflow) }
    }

    pub fn unpack(&self, words: &[u64]) -> Result<(usize, MonomialBuf)> {
        let mut monomial = self.ring.monoid().one();
        Ok((self.unpack_into(words, &mut monomial)?, monomial))
    }

    pub fn exponents(&self, words: &[u64]) -> Result<(usize, Exponents)> {
        let mut exponents = Exponents::from_iter(repeat_n(0, self.variables.len()));
        Ok((self.exponents_into(words, &mut exponents)?, exponents))
    }

    /// Writes an exponent for each variable and returns the component.
    #[inline]
    pub fn exponents_into(&self, words: &[u64], exponents: &mut [i32]) -> Result<usize> {
        let component = self.component(words);
        let mut all = 0;
        for (&(field, sign), exponent) in self.variables.iter().zip(&mut *exponents) {
            let value = (field.get(words) as i64 - field.bias) * sign;
            *exponent = value as i32;
            all |= value;
        }
        if let Some(base) = &self.components[component].base {
            let bases = self.ring.monoid().decode(base);
            exponents.iter_mut().zip(bases).for_each(|(exponent, base)| *exponent = exponent.wrapping_sub(base));
            if all >> 31 != 0 {
                return self.unpack(words).map(|term| term.0);
            }
        }
        if all >> 31 == 0 { Ok(component) } else { Err(Error::MonomialOverflow) }
    }

    /// What multiplying by a variable adds to the words.
    pub fn step(&self, variable: usize) -> Words {
        let mut words: Words = repeat_n(0, self.words()).collect();
        for (field, form) in self.slots.iter().zip(self.ring.monoid().forms()) {
            words[field.word] = words[field.word].wrapping_add((i64::from(form[variable]) as u64) << field.shift);
        }
        words
    }

    /// The monomial by which one term is a multiple of another.
    pub fn quotient(&self, multiple: &[u64], divisor: &[u64]) -> Result<MonomialBuf> {
        Ok(self.ring.monoid().quotient(&self.unpack(multiple)?.1, &self.unpack(divisor)?.1))
    }

    /// Terms of the narrower packing `old`, in this one.
    pub fn repack(&self, old: &Self, monomials: &[u64]) -> Result<Vec<u64>> {
        let mut repacked = vec![0; monomials.len() / old.words() * self.words()];
        for (old_words, words) in monomials.chunks_exact(old.words()).zip(repacked.chunks_exact_mut(self.words())) {
            let (component, monomial) = old.unpack(old_words)?;
            self.pack_into(component, &monomial, words)?;
        }
        Ok(repacked)
    }

    pub fn pack_vector(&self, vector: &Vector) -> Result<Packed> {
        self.ring.interrupt().check()?;
        let coefficients: Vec<Scalar> = vector.terms().map(|term| term.coefficient.clone()).collect();
        let mut monomials = vec![0; coefficients.len() * self.words()];
        for (term, words) in vector.terms().zip(monomials.chunks_exact_mut(self.words())) {
            self.pack_into(term.row, term.monomial, words)?;
        }
        if vector.entries().len() <= 1 {
            return Ok(Packed { monomials, coefficients });
        }
        let mut terms: Vec<_> = monomials.chunks_exact(self.words()).zip(coefficients).collect();
        terms.sort_by(|a, b| b.0.cmp(a.0));
        let monomials = terms.iter().flat_map(|term| term.0).copied().collect();
        Ok(Packed { monomials, coefficients: terms.into_iter().map(|term| term.1).collect() })
    }

    /// The vector with these terms, which descend and may be zero.
    pub fn unpack_vector<'a>(&self, terms: impl Iterator<Item = (&'a [u64], Scalar)>) -> Result<Vector> {
        self.ring.interrupt().check()?;
        let capacity = if self.components.len() == 1 { terms.size_hint().0 } else { 0 };
        let mut entries: Vec<(usize, Terms)> = Vec::new();
        let mut monomial = self.ring.monoid().one();
        for (words, coefficient) in terms.filter(|term| !term.1.is_zero()) {
            let row = self.unpack_into(words, &mut monomial)?;
            let place = entries.binary_search_by_key(&row, |entry| entry.0).unwrap_or_else(|place| {
                entries.insert(place, (row, self.ring.terms(capacity)));
                place
            });
            entries[place].1.push(coefficient, &monomial);
        }
        Ok(entries.into_iter().map(|(row, terms)| (row, terms.finish())).collect())
    }

    pub fn unpack_packed(&self, packed: &Packed) -> Result<Vector> {
        self.unpack_vector(packed.monomials.chunks_exact(self.words()).zip(packed.coefficients.iter().cloned()))
    }
}

/// The place of each basis vector in the order, from the smallest.
fn ranks(ring: &Ring, module: &FreeModule) -> Vec<usize> {
    match (module.schreyer_order(), ring.monoid().position().1) {
        (Some(order), _) => {
            let mut rows: Vec<usize> = (0..module.rank()).collect();
            rows.sort_by_key(|&row| order.ranks[row]);
            let mut ranks = vec![0; rows.len()];
            rows.into_iter().enumerate().for_each(|(rank, row)| ranks[row] = rank);
            ranks
        }
        (None, Position::Up) => (0..module.rank()).collect(),
        (None, Position::Down) => (0..module.rank()).rev().collect(),
    }
}

/// What to add to `divisor` to get `multiple`.
#[inline]
pub fn difference(multiple: &[u64], divisor: &[u64]) -> Words {
    multiple.iter().zip(divisor).map(|(a, b)| a.wrapping_sub(*b)).collect()
}

/// Something that holds packed terms.
pub trait Repack: Sized {
    /// Moves everything to a wider packing, or changes nothing.
    fn widen(&mut self) -> Result<()>;

    /// Runs `attempt`, which changes nothing if it fails, until the fields are wide enough for it.
    fn widening<T>(&mut self, mut attempt: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        loop {
            match attempt(self) {
                Err(Error::MonomialOverflow) => self.widen()?,
                result => return result,
            }
        }
    }
}
