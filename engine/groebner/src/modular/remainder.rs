//! Integers and fractions from their residues.

use m2k_arith::{Interrupt, Result, Zp};
use rug::ops::RemRounding;
use rug::{Assign, Integer};

/// A number is believed if it is this many bits shorter than chance would make it.
const MARGIN: u32 = 36;
/// Up to this many primes, a plain linear combination beats a product tree.
const LEAF: usize = 128;

/// A product tree for sums of the form Σ aᵢ·(product / pᵢ).
struct Tree {
    product: Integer,
    node: Node,
}

enum Node {
    /// The primes, and for each two of them the product of the others.
    Leaf(Vec<u32>, Vec<Integer>),
    Branch(usize, Box<[Tree; 2]>),
}

impl Tree {
    fn new(primes: &[u32]) -> Self {
        if primes.len() > LEAF {
            let half = primes.len() / 2;
            let halves = [Self::new(&primes[..half]), Self::new(&primes[half..])];
            let product = Integer::from(&halves[0].product * &halves[1].product);
            return Self { product, node: Node::Branch(half, Box::new(halves)) };
        }
        let product: Integer = primes.iter().copied().product();
        let others = |two: &[u32]| Integer::from(&product / two.iter().copied().map(u64::from).product::<u64>());
        let cofactors = primes.chunks(2).map(others).collect();
        Self { product, node: Node::Leaf(primes.to_vec(), cofactors) }
    }

    /// Appends the residues of a number modulo the primes.
    fn reduce(&self, number: &Integer, residues: &mut Vec<u32>) {
        let rest = Integer::from(number.rem_euc(&self.product));
        match &self.node {
            Node::Leaf(primes, _) => residues.extend(primes.iter().map(|&prime| rest.mod_u(prime))),
            Node::Branch(_, halves) => halves.iter().for_each(|half| half.reduce(&rest, residues)),
        }
    }

    fn residues(&self, number: &Integer) -> Vec<u32> {
        let mut residues = Vec::new();
        self.reduce(number, &mut residues);
        residues
    }

    fn combine(&self, values: &[u32]) -> Integer {
        let mut sum = Integer::with_capacity(self.product.significant_bits() as usize + 128);
        match &self.node {
            Node::Leaf(primes, cofactors) => {
                for ((values, primes), cofactor) in values.chunks(2).zip(primes.chunks(2)).zip(cofactors) {
                    sum += match (values, primes) {
                        (&[a, b], &[p, q]) => cofactor * (u64::from(a) * u64::from(q) + u64::from(b) * u64::from(p)),
                        _ => cofactor * u64::from(values[0]),
                    };
                }
            }
            Node::Branch(half, halves) => {
                sum += &halves[0].combine(&values[..*half]) * &halves[1].product;
                sum += &halves[1].combine(&values[*half..]) * &halves[0].product;
            }
        }
        sum
    }
}

/// The Chinese remainder theorem for distinct primes.
pub struct Reconstructor<'a> {
    interrupt: &'a Interrupt,
    fields: Vec<Zp>,
    tree: Tree,
    /// For each prime, the inverse of the product of the others.
    inverses: Vec<u32>,
}

/// Fractions over a common, positive denominator that has no factor in common with them all.
pub struct Fractions {
    pub denominator: Integer,
    pub numerators: Vec<Integer>,
}

impl<'a> Reconstructor<'a> {
    pub fn new(primes: &[u32], interrupt: &'a Interrupt) -> Result<Self> {
        let (fields, tree): (Vec<Zp>, _) = (primes.iter().map(|&prime| Zp::new(prime)).collect(), Tree::new(primes));
        let others = tree.combine(&vec![1; primes.len()]);
        let invert = |(field, residue): (&Zp, u32)| interrupt.check().map(|()| field.inverse(residue));
        let inverses = fields.iter().zip(tree.residues(&others)).map(invert).collect::<Result<_>>()?;
        Ok(Self { interrupt, inverses, fields, tree })
    }

    /// The fractions with these residues, one list a prime, if there are enough primes to tell.
    ///
    /// Finding a fraction takes as many bits as numerator and denominator together. A `hint` that holds most of
    /// the denominator nearly halves that.
    pub fn fractions(&self, residues: &[Vec<u32>], hint: &Integer) -> Result<Option<Fractions>> {
        match self.fractions_over(residues, hint.clone())? {
            None if *hint != 1 => self.fractions_over(residues, Integer::from(1)),
            found => Ok(found),
        }
    }

    fn fractions_over(&self, residues: &[Vec<u32>], mut denominator: Integer) -> Result<Option<Fractions>> {
        let modulus = &self.tree.product;
        let mut weights = self.inverses.clone();
        let scale = |weights: &mut [u32], factor: &Integer| {
            let factors = self.fields.iter().zip(self.tree.residues(factor));
            weights.iter_mut().zip(factors).for_each(|(weight, (field, factor))| *weight = field.mul(*weight, factor));
        };
        scale(&mut weights, &denominator);
        let (mut numerators, mut values) = (Vec::<Integer>::with_capacity(residues[0].len()), weights.clone());
        let is_short = |n: &Integer| n.significant_bits() + MARGIN < modulus.significant_bits();
        for index in 0..residues[0].len() {
            self.interrupt.check()?;
            // The sum of value/prime is close to the multiple of the modulus that must come off.
            let mut multiple = 0.5;
            for (((value, field), weight), residues) in values.iter_mut().zip(&self.fields).zip(&weights).zip(residues)
            {
                *value = field.mul(*weight, residues[index]);
                multiple += f64::from(*value) / f64::from(field.prime());
            }
            let mut numerator = self.tree.combine(&values);
            numerator -= modulus * multiple as u32;
            if !is_short(&numerator) {
                let factor;
                match self.fraction(numerator)? {
                    Some(fraction) => (numerator, factor) = fraction,
                    None => return Ok(None),
                }
                numerators.iter_mut().for_each(|earlier| *earlier *= &factor);
                scale(&mut weights, &factor);
                denominator *= factor;
            }
            numerators.push(numerator);
        }
        let mut content = denominator.clone();
        for numerator in &numerators {
            if content != 1 && !numerator.is_divisible(&content) {
                content.gcd_mut(numerator);
            }
        }
        if content != 1 {
            numerators.iter_mut().chain([&mut denominator]).for_each(|n| n.div_exact_mut(&content));
        }
        Ok(Some(Fractions { denominator, numerators }))
    }

    /// The numerator and denominator at which Euclid's algorithm meets an improbably large quotient (Monagan,
    /// "Maximal quotient rational reconstruction", 2004).
    fn fraction(&self, residue: Integer) -> Result<Option<(Integer, Integer)>> {
        let mut cofactors = [Integer::new(), Integer::from(residue.cmp0() as i32)];
        let (mut remainders, mut spare) = ([self.tree.product.clone(), residue.abs()], Integer::new());
        while remainders[0].significant_bits() > MARGIN && remainders[1] != 0 {
            self.interrupt.check()?;
            if remainders[1].significant_bits() + MARGIN < remainders[0].significant_bits() {
                let ([_, numerator], [_, denominator]) = (remainders, cofactors);
                return Ok(Some((numerator * denominator.cmp0() as i32, denominator.abs())));
            }
            let [a, b, c, d] = leading_steps(&remainders);
            for [x, y] in [&mut remainders, &mut cofactors] {
                spare.assign(&*x * a);
                spare += &*y * b;
                *y *= d;
                *y += &*x * c;
                std::mem::swap(x, &mut spare);
            }
        }
        Ok(None)
    }
}

/// The matrix of one or more steps of Euclid's algorithm: as many as the leading words decide (Lehmer). The
/// first quotient is below 2^(MARGIN + 1).
fn leading_steps([x, y]: &[Integer; 2]) -> [i64; 4] {
    let shift = x.significant_bits().saturating_sub(60);
    let [mut u, mut v] = [x, y].map(|n| Integer::from(n >> shift).to_i64_wrapping());
    let [mut a, mut b, mut c, mut d] = [1, 0, 0, 1];
    while v + c > 0 && v + d > 0 {
        let quotient = (u + a) / (v + c);
        if quotient != (u + b) / (v + d) || quotient >> (MARGIN - 2) != 0 {
            break;
        }
        [a, b, c, d, u, v] = [c, d, a - quotient * c, b - quotient * d, v, u - quotient * v];
    }
    if b == 0 { [0, 1, 1, -Integer::from(x / y).to_i64_wrapping()] } else { [a, b, c, d] }
}
