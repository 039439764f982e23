//! From a [`Cpu`](goppa_arch::Cpu) to generic code.

/// Calls `function::<V, L>(arguments..)` with a `Cpu`'s vector type `V` and its way `L` of hashing
/// side by side, or `function::<V>(arguments..)`. Lifetimes in the types are spelt `'a`.
macro_rules! dispatch {
    ($cpu:expr, $function:ident::<V $(, $lanes:ident)?>($($argument:ident: $type:ty),*)) => {{
        struct Call<'a> {
            $($argument: $type,)*
        }

        impl goppa_arch::Job for Call<'_> {
            type Output = ();
            fn with_words<V: goppa_arch::Vector>(self) {
                $(type $lanes = goppa_base::keccak::Single;)?
                $function::<V $(, $lanes)?>($(self.$argument),*)
            }
            fn with_shuffles<V: goppa_arch::Shuffle>(self) {
                $(type $lanes<V> = goppa_base::keccak::Parallel<V>;)?
                $function::<V $(, $lanes<V>)?>($(self.$argument),*)
            }
        }

        $cpu.run(Call { $($argument),* })
    }};
}

/// Runs a block of plain loops where the compiler may vectorise them with a `Cpu`'s instructions.
macro_rules! vectorised {
    ($cpu:expr, $body:expr) => {
        $cpu.run($crate::dispatch::Vectorised(
            #[inline(always)]
            || $body,
        ))
    };
}

pub(crate) struct Vectorised<F>(pub F);

impl<F: FnOnce()> goppa_arch::Job for Vectorised<F> {
    type Output = ();

    fn with_words<V: goppa_arch::Vector>(self) {
        goppa_arch::kernel!(V, || (self.0)())
    }

    fn with_shuffles<V: goppa_arch::Shuffle>(self) {
        self.with_words::<V>()
    }
}
