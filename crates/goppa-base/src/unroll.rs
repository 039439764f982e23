//! Loop unrolling, where the compiler's own would stop short of keeping arrays in registers.

/// Runs `body` for each `i` in `0..count`, written out. `count` is a constant of at most 16.
#[cfg(not(unoptimized))]
#[macro_export]
macro_rules! unroll {
    ($count:expr, |$i:ident| $body:expr) => {
        $crate::unroll!(@ $count, $i, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@ $count:expr, $i:ident, $body:expr, $($value:literal)*) => {{
        const { assert!($count <= 16) };
        $(if const { let count: usize = $count; count > $value } {
            let $i: usize = core::convert::identity($value);
            $body;
        })*
    }};
}

/// An unoptimised build keeps the loop, since it would give each copy its own stack slots.
#[cfg(unoptimized)]
#[macro_export]
macro_rules! unroll {
    ($count:expr, |$i:ident| $body:expr) => {
        for $i in 0..$count {
            $body;
        }
    };
}
