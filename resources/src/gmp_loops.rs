//! GMP 6.3 chooses its inner loops by a list of processor models, and gives any later model the slowest ones. This
//! chooses by what the processor can do instead.

use gmp_mpfr_sys::gmp::{limb_t, size_t};

/// The number of functions at the start of GMP's `struct cpuvec_t`.
const SLOTS: usize = 37;
/// From this many limbs on, it pays to compute powers of the base modulo a divisor.
const LONG_DIVIDEND: size_t = 12;

unsafe extern "C" {
    static mut __gmpn_cpuvec: [*const (); SLOTS];
    fn __gmpn_cpuvec_init();
    fn __gmpn_mod_1_fat(dividend: *const limb_t, length: size_t, divisor: limb_t) -> limb_t;
    fn __gmpn_mod_1s_4p_cps(powers: *mut [limb_t; 7], divisor: limb_t);
    fn __gmpn_mod_1s_4p(dividend: *const limb_t, length: size_t, shifted: limb_t, powers: &[limb_t; 7]) -> limb_t;
}

macro_rules! addresses {
    ($($plain:ident => $fast:ident,)*) => {{
        unsafe extern "C" { $(fn $plain(); fn $fast();)* }
        [$(($plain as *const (), $fast as *const ())),*]
    }};
}

/// # Safety
/// No other thread may be using GMP.
pub unsafe fn choose() {
    let has_wide_multiply = is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("adx");
    let with_wide_multiply = addresses! {
        __gmpn_add_n_x86_64 => __gmpn_add_n_coreihwl,
        __gmpn_sub_n_x86_64 => __gmpn_sub_n_coreihwl,
        __gmpn_mul_1_x86_64 => __gmpn_mul_1_coreibwl,
        __gmpn_addmul_1_x86_64 => __gmpn_addmul_1_coreibwl,
        __gmpn_addmul_2_fat => __gmpn_addmul_2_coreihwl,
        __gmpn_submul_1_x86_64 => __gmpn_submul_1_coreihwl,
        __gmpn_mul_basecase_fat => __gmpn_mul_basecase_coreibwl,
        __gmpn_mullo_basecase_fat => __gmpn_mullo_basecase_coreibwl,
        __gmpn_sqr_basecase_fat => __gmpn_sqr_basecase_coreibwl,
        __gmpn_redc_1_fat => __gmpn_redc_1_coreihwl,
    };
    let everywhere = (__gmpn_mod_1_fat as *const (), remainder as *const ());
    // SAFETY: nothing else reads the table now, and each function is replaced by one that does the same.
    unsafe {
        __gmpn_cpuvec_init();
        for (plain, fast) in with_wide_multiply.into_iter().filter(|_| has_wide_multiply).chain([everywhere]) {
            __gmpn_cpuvec = __gmpn_cpuvec.map(|slot| if slot == plain { fast } else { slot });
        }
    }
}

/// `mpn_mod_1`. GMP's portable build lacks the thresholds that would make it take four limbs at a time.
unsafe extern "C" fn remainder(dividend: *const limb_t, length: size_t, divisor: limb_t) -> limb_t {
    // SAFETY: the arguments are those of `mpn_mod_1`, and the faster way gets a divisor with two spare bits.
    unsafe {
        if length < LONG_DIVIDEND || divisor > limb_t::MAX / 4 {
            return __gmpn_mod_1_fat(dividend, length, divisor);
        }
        let mut powers = [0; 7];
        __gmpn_mod_1s_4p_cps(&mut powers, divisor);
        __gmpn_mod_1s_4p(dividend, length, divisor << powers[1], &powers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remainders_agree_with_long_division() {
        let limbs: Vec<limb_t> =
            (1..60).map(|i: limb_t| i.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)).collect();
        for divisor in [1, 2, 3, 32003, 1 << 32, limb_t::MAX / 4, limb_t::MAX / 4 + 1, limb_t::MAX] {
            for length in 0..limbs.len() {
                let step = |rest: u128, &limb: &limb_t| (rest << 64 | u128::from(limb)) % u128::from(divisor);
                // SAFETY: the limbs are there, and the divisor is not zero.
                let found = unsafe { remainder(limbs.as_ptr(), length as size_t, divisor) };
                assert_eq!(u128::from(found), limbs[..length].iter().rev().fold(0, step));
            }
        }
    }
}
