//! Choosing the instruction set at run time.

/// Runs an expression with `$simd` bound to the best token that `$level` allows.
///
/// On x86-64 that is AVX2 or SSE2. A tile's rows fit AVX2, so AVX-512 would add a copy of the engine
/// for little gain, and so would SSE4.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $body:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        match (level.as_avx2(), level.as_sse2()) {
            (Some($simd), _) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            (_, Some($simd)) => fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body),
            _ => unreachable!("every x86-64 CPU has SSE2"),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, $simd => $body)
    }};
}
pub(crate) use with_simd;
