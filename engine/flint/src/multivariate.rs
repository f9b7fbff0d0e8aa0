//! Greatest common divisors and factors of polynomials over ZZ and finite fields.

use std::mem::zeroed;

use flint3_sys::*;
use m2k_arith::Scalar;
use rug::Integer;

use crate::integer::Fmpz;
use crate::univariate::Modular;

/// Terms in any order: an integer each, and a row with an exponent for each variable and then one more.
#[derive(Default)]
pub struct Sparse {
    pub coefficients: Vec<Scalar>,
    pub exponents: Vec<u64>,
}

impl Sparse {
    pub fn terms(&self) -> impl Iterator<Item = (&Scalar, &[u64])> {
        let width = self.exponents.len().checked_div(self.coefficients.len()).unwrap_or(1);
        self.coefficients.iter().zip(self.exponents.chunks_exact(width))
    }
}

/// What makes one polynomial of two.
#[derive(Clone, Copy)]
pub enum Operation {
    Gcd,
    /// By a divisor that is not zero.
    ExactQuotient,
    /// In the variable with this index.
    Resultant(usize),
}

#[derive(Clone, Debug)]
pub enum Coefficients {
    Integers,
    /// A prime field.
    Modulo(Integer),
    /// (ZZ/p)[a]/(modulus), with an irreducible modulus given constant term first. The last exponent of a term is that of a.
    Extension {
        prime: u32,
        modulus: Vec<u32>,
    },
}

/// What FLINT's polynomial types have in common.
trait Context {
    fn combine(&self, operation: Operation, f: &Sparse, g: &Sparse) -> Option<Sparse>;
    fn factor(&self, f: &Sparse) -> Option<Vec<(Sparse, u64)>>;
}

/// None if FLINT gives up, or if a division leaves a remainder.
pub fn combine(
    coefficients: &Coefficients,
    variables: usize,
    operation: Operation,
    f: &Sparse,
    g: &Sparse,
) -> Option<Sparse> {
    // Terms mostly come in this order, which suits a division as well as any and spares two sorts.
    let order = if let Operation::ExactQuotient = operation { ordering_t_ORD_DEGREVLEX } else { ordering_t_ORD_LEX };
    context(coefficients, variables, order).combine(operation, f, g)
}

/// The irreducible factors that are not constants, with their multiplicities, unless FLINT gives up.
pub fn factor(coefficients: &Coefficients, variables: usize, f: &Sparse) -> Option<Vec<(Sparse, u64)>> {
    context(coefficients, variables, ordering_t_ORD_LEX).factor(f)
}

/// The Conway polynomial, constant term first, if FLINT's table has it.
pub fn conway_polynomial(prime: u32, degree: u32) -> Option<Vec<u32>> {
    let mut coefficients = vec![0; degree as usize + 1];
    // SAFETY: there is room for degree + 1 coefficients.
    let found = unsafe { _nmod_poly_conway(coefficients.as_mut_ptr(), prime.into(), degree.into()) };
    (found != 0).then(|| coefficients.into_iter().map(|c| c as u32).collect())
}

fn context(coefficients: &Coefficients, variables: usize, order: ordering_t) -> Box<dyn Context> {
    let count = variables as slong;
    // SAFETY: each context is plain data that FLINT initialises in its final place; moduli are prime.
    unsafe {
        match coefficients {
            Coefficients::Integers => {
                let mut context = Box::new(OverIntegers(zeroed(), variables));
                fmpz_mpoly_ctx_init(&mut context.0, count, order);
                context
            }
            Coefficients::Modulo(prime) if prime.significant_bits() < 64 => {
                let mut context = Box::new(OverWords(zeroed(), variables));
                nmod_mpoly_ctx_init(&mut context.0, count, order, prime.to_u64_wrapping());
                context
            }
            Coefficients::Modulo(prime) => {
                let mut context = Box::new(OverLargePrime(zeroed(), variables));
                fmpz_mod_mpoly_ctx_init(&mut context.0, count, order, &Fmpz::new(prime).0);
                context
            }
            Coefficients::Extension { prime, modulus } => {
                let (minimal, mut field) = (Modular::new((*prime).into(), modulus.iter().copied()), zeroed());
                fq_nmod_ctx_init_modulus(&mut field, &minimal.0, c"a".as_ptr());
                let mut context = Box::new(OverExtension(zeroed(), variables));
                fq_nmod_mpoly_ctx_init(&mut context.0, count, order, &field);
                fq_nmod_ctx_clear(&mut field);
                context
            }
        }
    }
}

/// Implements `Context` for one of FLINT's families of functions. `push` appends a term, and `read`
/// appends the integers in a term's coefficient, by power of the field's generator.
macro_rules! family {
    ($name:ident, $context:ty, $poly:ty, [$clear_context:ident, $init:ident, $clear:ident, $is_canonical:ident, $sort:ident, $combine:ident,
     $exponents:ident, $gcd:ident, $divides:ident, $resultant:ident, $factor:ident, $init_factors:ident, $clear_factors:ident], $push:expr, $read:expr) => {
        struct $name($context, usize);

        impl $name {
            fn import(&self, terms: &Sparse) -> $poly {
                let push: fn(&mut $poly, &Scalar, &[u64], &$context) = $push;
                // SAFETY: the polynomial is initialised before use, and each term has enough exponents.
                unsafe {
                    let mut f = zeroed();
                    $init(&mut f, &self.0);
                    for (c, exponents) in terms.terms() {
                        assert!(exponents.len() > self.1);
                        push(&mut f, c, exponents, &self.0);
                    }
                    if $is_canonical(&f, &self.0) == 0 {
                        $sort(&mut f, &self.0);
                        $combine(&mut f, &self.0);
                    }
                    f
                }
            }

            fn export(&self, f: &$poly) -> Sparse {
                let read: fn(&$poly, slong, &$context, &mut Vec<Scalar>) = $read;
                let (mut terms, mut exponents) = (Sparse::default(), vec![0; self.1]);
                for index in 0..f.length {
                    // SAFETY: the term exists, and there is room for its exponents.
                    unsafe { $exponents(exponents.as_mut_ptr(), f, index, &self.0) };
                    let before = terms.coefficients.len();
                    read(f, index, &self.0, &mut terms.coefficients);
                    for power in 0..terms.coefficients.len() - before {
                        terms.exponents.extend(exponents.iter().copied().chain([power as u64]));
                    }
                }
                terms
            }
        }

        impl Context for $name {
            fn combine(&self, operation: Operation, f: &Sparse, g: &Sparse) -> Option<Sparse> {
                let [mut f, mut g, mut found] = [f, g, &Sparse::default()].map(|terms| self.import(terms));
                // SAFETY: the three polynomials belong to this context, and are cleared after their last use.
                unsafe {
                    let succeeded = match operation {
                        Operation::Gcd => $gcd(&mut found, &f, &g, &self.0),
                        Operation::ExactQuotient if g.length > 0 => $divides(&mut found, &f, &g, &self.0),
                        Operation::Resultant(v) if v < self.1 => $resultant(&mut found, &f, &g, v as slong, &self.0),
                        _ => 0,
                    };
                    let result = (succeeded != 0).then(|| self.export(&found));
                    [&mut f, &mut g, &mut found].into_iter().for_each(|used| $clear(used, &self.0));
                    result
                }
            }

            fn factor(&self, f: &Sparse) -> Option<Vec<(Sparse, u64)>> {
                let mut f = self.import(f);
                // SAFETY: FLINT fills `num` factors, whose multiplicities are small, as our exponents are.
                unsafe {
                    let mut found = zeroed();
                    $init_factors(&mut found, &self.0);
                    let result = ($factor(&mut found, &f, &self.0) != 0).then(|| {
                        (0..found.num as usize)
                            .map(|i| (self.export(&*found.poly.add(i)), *found.exp.add(i) as u64))
                            .collect()
                    });
                    $clear_factors(&mut found, &self.0);
                    $clear(&mut f, &self.0);
                    result
                }
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                // SAFETY: the context is initialised, and no polynomial of it is left.
                unsafe { $clear_context(&mut self.0) }
            }
        }
    };
}

// SAFETY, for each closure below: the macro passes a polynomial of the context, and a term that exists.
family!(
    OverIntegers,
    fmpz_mpoly_ctx_struct,
    fmpz_mpoly_struct,
    [
        fmpz_mpoly_ctx_clear,
        fmpz_mpoly_init,
        fmpz_mpoly_clear,
        fmpz_mpoly_is_canonical,
        fmpz_mpoly_sort_terms,
        fmpz_mpoly_combine_like_terms,
        fmpz_mpoly_get_term_exp_ui,
        fmpz_mpoly_gcd,
        fmpz_mpoly_divides,
        fmpz_mpoly_resultant,
        fmpz_mpoly_factor,
        fmpz_mpoly_factor_init,
        fmpz_mpoly_factor_clear
    ],
    |f, c, exponents, context| unsafe { fmpz_mpoly_push_term_fmpz_ui(f, &Fmpz::of(c).0, exponents.as_ptr(), context) },
    |f, index, context, found| {
        let mut c = Fmpz::default();
        unsafe { fmpz_mpoly_get_term_coeff_fmpz(&mut c.0, f, index, context) };
        found.push(c.to_scalar())
    }
);
family!(
    OverWords,
    nmod_mpoly_ctx_struct,
    nmod_mpoly_struct,
    [
        nmod_mpoly_ctx_clear,
        nmod_mpoly_init,
        nmod_mpoly_clear,
        nmod_mpoly_is_canonical,
        nmod_mpoly_sort_terms,
        nmod_mpoly_combine_like_terms,
        nmod_mpoly_get_term_exp_ui,
        nmod_mpoly_gcd,
        nmod_mpoly_divides,
        nmod_mpoly_resultant,
        nmod_mpoly_factor,
        nmod_mpoly_factor_init,
        nmod_mpoly_factor_clear
    ],
    |f, c, exponents, context| unsafe {
        nmod_mpoly_push_term_ui_ui(f, Fmpz::of(c).to_word(), exponents.as_ptr(), context)
    },
    |f, index, context, found| found
        .push(Scalar::Small(unsafe { nmod_mpoly_get_term_coeff_ui(f, index, context) } as i64))
);
family!(
    OverLargePrime,
    fmpz_mod_mpoly_ctx_struct,
    fmpz_mod_mpoly_struct,
    [
        fmpz_mod_mpoly_ctx_clear,
        fmpz_mod_mpoly_init,
        fmpz_mod_mpoly_clear,
        fmpz_mod_mpoly_is_canonical,
        fmpz_mod_mpoly_sort_terms,
        fmpz_mod_mpoly_combine_like_terms,
        fmpz_mod_mpoly_get_term_exp_ui,
        fmpz_mod_mpoly_gcd,
        fmpz_mod_mpoly_divides,
        fmpz_mod_mpoly_resultant,
        fmpz_mod_mpoly_factor,
        fmpz_mod_mpoly_factor_init,
        fmpz_mod_mpoly_factor_clear
    ],
    |f, c, exponents, context| unsafe {
        fmpz_mod_mpoly_push_term_fmpz_ui(f, &Fmpz::of(c).0, exponents.as_ptr(), context)
    },
    |f, index, context, found| {
        let mut c = Fmpz::default();
        unsafe { fmpz_mod_mpoly_get_term_coeff_fmpz(&mut c.0, f, index, context) };
        found.push(c.to_scalar())
    }
);
family!(
    OverExtension,
    fq_nmod_mpoly_ctx_struct,
    fq_nmod_mpoly_struct,
    [
        fq_nmod_mpoly_ctx_clear,
        fq_nmod_mpoly_init,
        fq_nmod_mpoly_clear,
        fq_nmod_mpoly_is_canonical,
        fq_nmod_mpoly_sort_terms,
        fq_nmod_mpoly_combine_like_terms,
        fq_nmod_mpoly_get_term_exp_ui,
        fq_nmod_mpoly_gcd,
        fq_nmod_mpoly_divides,
        fq_nmod_mpoly_resultant,
        fq_nmod_mpoly_factor,
        fq_nmod_mpoly_factor_init,
        fq_nmod_mpoly_factor_clear
    ],
    |f, c, exponents, context| unsafe {
        let mut element = Modular::new(context.fqctx[0].mod_.n, []);
        nmod_poly_set_coeff_ui(&mut element.0, exponents[exponents.len() - 1] as slong, c.residue().into());
        fq_nmod_mpoly_push_term_fq_nmod_ui(f, &element.0, exponents.as_ptr(), context)
    },
    |f, index, context, found| unsafe {
        let mut element = Modular::new(context.fqctx[0].mod_.n, []);
        fq_nmod_mpoly_get_term_coeff_fq_nmod(&mut element.0, f, index, context);
        found.extend(element.coefficients())
    }
);
