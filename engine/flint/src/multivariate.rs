//! Greatest common divisors and factors of polynomials over ZZ and finite fields.

use std::mem::zeroed;

use flint3_sys::*;
use m2k_arith::Scalar;
use rug::Integer;

use crate::integer::Fmpz;

/// Terms in any order: an integer and an exponent for each variable.
pub type Sparse = Vec<(Scalar, Vec<u64>)>;

#[derive(Clone, Debug)]
pub enum Coefficients {
    Integers,
    /// A prime field.
    Modulo(Integer),
    /// (ZZ/p)[a]/(modulus), with an irreducible modulus given constant term first. Terms carry one more exponent, that of a.
    Extension {
        prime: u32,
        modulus: Vec<u32>,
    },
}

/// What FLINT's polynomial types have in common.
trait Context {
    fn gcd(&self, f: &Sparse, g: &Sparse) -> Option<Sparse>;
    fn factor(&self, f: &Sparse) -> Option<Vec<(Sparse, u64)>>;
}

/// A greatest common divisor, unless FLINT gives up.
pub fn gcd(coefficients: &Coefficients, variables: usize, f: &Sparse, g: &Sparse) -> Option<Sparse> {
    context(coefficients, variables).gcd(f, g)
}

/// The irreducible factors that are not constants, with their multiplicities, unless FLINT gives up.
pub fn factor(coefficients: &Coefficients, variables: usize, f: &Sparse) -> Option<Vec<(Sparse, u64)>> {
    context(coefficients, variables).factor(f)
}

/// The Conway polynomial, constant term first, if FLINT's table has it.
pub fn conway_polynomial(prime: u32, degree: u32) -> Option<Vec<u32>> {
    let mut coefficients = vec![0; degree as usize + 1];
    // SAFETY: there is room for degree + 1 coefficients.
    let found = unsafe { _nmod_poly_conway(coefficients.as_mut_ptr(), prime.into(), degree.into()) };
    (found != 0).then(|| coefficients.into_iter().map(|c| c as u32).collect())
}

fn context(coefficients: &Coefficients, variables: usize) -> Box<dyn Context> {
    let (count, order) = (variables as slong, ordering_t_ORD_LEX);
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
                let (mut minimal, mut field) = (Univariate::new((*prime).into()), zeroed());
                (0..).zip(modulus).for_each(|(i, &c)| nmod_poly_set_coeff_ui(&mut minimal.0, i, c.into()));
                fq_nmod_ctx_init_modulus(&mut field, &minimal.0, c"a".as_ptr());
                let mut context = Box::new(OverExtension(zeroed(), variables));
                fq_nmod_mpoly_ctx_init(&mut context.0, count, order, &field);
                fq_nmod_ctx_clear(&mut field);
                context
            }
        }
    }
}

struct Univariate(nmod_poly_struct);

impl Univariate {
    fn new(prime: u64) -> Self {
        // SAFETY: initialises plain data.
        unsafe {
            let mut polynomial = zeroed();
            nmod_poly_init(&mut polynomial, prime);
            Self(polynomial)
        }
    }
}

impl Drop for Univariate {
    fn drop(&mut self) {
        // SAFETY: the polynomial is initialised, and not used again.
        unsafe { nmod_poly_clear(&mut self.0) }
    }
}

/// Implements `Context` for one of FLINT's families of functions. `push` appends a term, and `read`
/// gives the integers in a term's coefficient, by power of the field's generator.
macro_rules! family {
    ($name:ident, $context:ty, $poly:ty, [$clear_context:ident, $init:ident, $clear:ident, $sort:ident, $combine:ident,
     $exponents:ident, $gcd:ident, $factor:ident, $init_factors:ident, $clear_factors:ident], $push:expr, $read:expr) => {
        struct $name($context, usize);

        impl $name {
            fn import(&self, terms: &Sparse) -> $poly {
                let push: fn(&mut $poly, &Scalar, &[u64], &$context) = $push;
                // SAFETY: the polynomial is initialised before use, and each term has enough exponents.
                unsafe {
                    let mut f = zeroed();
                    $init(&mut f, &self.0);
                    for (c, exponents) in terms {
                        assert!(exponents.len() >= self.1);
                        push(&mut f, c, exponents, &self.0);
                    }
                    $sort(&mut f, &self.0);
                    $combine(&mut f, &self.0);
                    f
                }
            }

            fn export(&self, f: &$poly) -> Sparse {
                let read: fn(&$poly, slong, &$context) -> Vec<Scalar> = $read;
                let mut terms = Sparse::new();
                for index in 0..f.length {
                    let mut exponents = vec![0; self.1 + 1];
                    // SAFETY: the term exists, and there is room for its exponents.
                    unsafe { $exponents(exponents.as_mut_ptr(), f, index, &self.0) };
                    for c in read(f, index, &self.0) {
                        terms.push((c, exponents.clone()));
                        exponents[self.1] += 1;
                    }
                }
                terms
            }
        }

        impl Context for $name {
            fn gcd(&self, f: &Sparse, g: &Sparse) -> Option<Sparse> {
                let [mut f, mut g, mut divisor] = [f, g, &Sparse::new()].map(|terms| self.import(terms));
                // SAFETY: the three polynomials belong to this context, and are cleared after their last use.
                unsafe {
                    let result = ($gcd(&mut divisor, &f, &g, &self.0) != 0).then(|| self.export(&divisor));
                    [&mut f, &mut g, &mut divisor].into_iter().for_each(|used| $clear(used, &self.0));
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
        fmpz_mpoly_sort_terms,
        fmpz_mpoly_combine_like_terms,
        fmpz_mpoly_get_term_exp_ui,
        fmpz_mpoly_gcd,
        fmpz_mpoly_factor,
        fmpz_mpoly_factor_init,
        fmpz_mpoly_factor_clear
    ],
    |f, c, exponents, context| unsafe {
        fmpz_mpoly_push_term_fmpz_ui(f, &Fmpz::new(&c.numerator()).0, exponents.as_ptr(), context)
    },
    |f, index, context| {
        let mut c = Fmpz::default();
        unsafe { fmpz_mpoly_get_term_coeff_fmpz(&mut c.0, f, index, context) };
        vec![c.to_scalar()]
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
        nmod_mpoly_sort_terms,
        nmod_mpoly_combine_like_terms,
        nmod_mpoly_get_term_exp_ui,
        nmod_mpoly_gcd,
        nmod_mpoly_factor,
        nmod_mpoly_factor_init,
        nmod_mpoly_factor_clear
    ],
    |f, c, exponents, context| unsafe {
        nmod_mpoly_push_term_ui_ui(f, c.numerator().to_u64_wrapping(), exponents.as_ptr(), context)
    },
    |f, index, context| vec![Scalar::Small(unsafe { nmod_mpoly_get_term_coeff_ui(f, index, context) } as i64)]
);
family!(
    OverLargePrime,
    fmpz_mod_mpoly_ctx_struct,
    fmpz_mod_mpoly_struct,
    [
        fmpz_mod_mpoly_ctx_clear,
        fmpz_mod_mpoly_init,
        fmpz_mod_mpoly_clear,
        fmpz_mod_mpoly_sort_terms,
        fmpz_mod_mpoly_combine_like_terms,
        fmpz_mod_mpoly_get_term_exp_ui,
        fmpz_mod_mpoly_gcd,
        fmpz_mod_mpoly_factor,
        fmpz_mod_mpoly_factor_init,
        fmpz_mod_mpoly_factor_clear
    ],
    |f, c, exponents, context| unsafe {
        fmpz_mod_mpoly_push_term_fmpz_ui(f, &Fmpz::new(&c.numerator()).0, exponents.as_ptr(), context)
    },
    |f, index, context| {
        let mut c = Fmpz::default();
        unsafe { fmpz_mod_mpoly_get_term_coeff_fmpz(&mut c.0, f, index, context) };
        vec![c.to_scalar()]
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
        fq_nmod_mpoly_sort_terms,
        fq_nmod_mpoly_combine_like_terms,
        fq_nmod_mpoly_get_term_exp_ui,
        fq_nmod_mpoly_gcd,
        fq_nmod_mpoly_factor,
        fq_nmod_mpoly_factor_init,
        fq_nmod_mpoly_factor_clear
    ],
    |f, c, exponents, context| unsafe {
        let mut element = Univariate::new(context.fqctx[0].mod_.n);
        nmod_poly_set_coeff_ui(&mut element.0, exponents[exponents.len() - 1] as slong, c.residue().into());
        fq_nmod_mpoly_push_term_fq_nmod_ui(f, &element.0, exponents.as_ptr(), context)
    },
    |f, index, context| unsafe {
        let mut element = Univariate::new(context.fqctx[0].mod_.n);
        fq_nmod_mpoly_get_term_coeff_fq_nmod(&mut element.0, f, index, context);
        (0..element.0.length).map(|i| Scalar::Small(nmod_poly_get_coeff_ui(&element.0, i) as i64)).collect()
    }
);
