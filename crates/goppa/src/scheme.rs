//! The one place that knows the schemes by name. All else goes through [`goppa_base::Scheme`].

/// A parameter set as its scheme's crate knows it.
#[derive(Clone, Copy)]
pub(crate) enum AnyScheme {
    McEliece(goppa_mceliece::Params),
    Frodo(goppa_lwe::frodo::Params),
}

/// Reads the details in a row of the list of sets.
macro_rules! scheme {
    ($size:ident, pc: $pc:literal, f: $f:literal) => {
        AnyScheme::McEliece(goppa_mceliece::Params {
            size: goppa_mceliece::Size::$size,
            semi_systematic: $f,
            confirmation: $pc,
        })
    };
    ($size:ident, $generator:ident, salted: $salted:literal) => {
        AnyScheme::Frodo(goppa_lwe::frodo::Params {
            size: goppa_lwe::frodo::Size::$size,
            generator: goppa_lwe::frodo::Generator::$generator,
            salted: $salted,
        })
    };
}

/// `call!(set.method(arguments))` calls a method of the set's scheme. This is a match, and not a
/// `dyn` trait, so that firmware with a constant set links only the calls that it makes.
macro_rules! call {
    ($set:ident.$method:ident($($argument:expr),*)) => {{
        #[allow(unused_imports)]
        use goppa_base::Scheme as _;
        match $set.scheme() {
            $crate::scheme::AnyScheme::McEliece(params) => params.$method($($argument),*),
            $crate::scheme::AnyScheme::Frodo(params) if goppa_arch::IS_MICROCONTROLLER => {
                goppa_lwe::frodo::Lean(params).$method($($argument),*)
            }
            $crate::scheme::AnyScheme::Frodo(params) => params.$method($($argument),*),
        }
    }};
}

pub(crate) use {call, scheme};
