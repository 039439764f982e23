//! From a [`Cpu`](goppa_arch::Cpu) and a parameter set to generic code.

/// Turns functions that are generic over the machine `K` and the field `M` into methods of
/// [`Params`](crate::Params) that take a `Cpu` first. When one returns, the registers and the
/// named depth of [`stack`](goppa_base::stack) are wiped.
///
/// Each field gets a plain function, so that it is compiled once, with this crate's settings, and
/// a program with one constant set links only its own. The arguments are lent to it in an `Option`,
/// since moving them would leave a second copy on a microcontroller's stack.
macro_rules! dispatch {
    ($(
        #[stack($depth:ident)]
        $visibility:vis fn $name:ident<$k:ident, $m:ident>(
            $params:ident $(, $argument:ident: $type:ty)* $(,)?
        ) -> $output:ty $body:block
    )*) => {$(
        #[inline(always)]
        #[allow(clippy::unused_unit)]
        $visibility fn $name(self, cpu: Cpu $(, $argument: $type)*) -> $output {
            use $crate::machine::{Machine, Work};

            const STACK: usize = goppa_base::stack::$depth;
            const DEEP: usize = goppa_base::stack::with_gfni(STACK);

            struct Call<const M: usize, Arguments>(Params, Arguments);

            impl<const $m: usize> Work for Call<$m, ($($type,)*)> {
                type Output = $output;

                fn with<$k: Machine>(self) -> $output {
                    let Call($params, ($($argument,)*)) = self;
                    $body
                }
            }

            #[inline(never)]
            fn small_field(cpu: Cpu, call: &mut Option<Call<12, ($($type,)*)>>) -> $output {
                let is_deep = cpu.backend() == goppa_arch::Backend::Gfni;
                goppa_arch::guarded_deeper::<STACK, DEEP, _>(is_deep, || call.take().unwrap().on(cpu))
            }

            #[inline(never)]
            fn large_field(cpu: Cpu, call: &mut Option<Call<13, ($($type,)*)>>) -> $output {
                let is_deep = cpu.backend() == goppa_arch::Backend::Gfni;
                goppa_arch::guarded_deeper::<STACK, DEEP, _>(is_deep, || call.take().unwrap().on(cpu))
            }

            match self.m() {
                12 => small_field(cpu, &mut Some(Call(self, ($($argument,)*)))),
                _ => large_field(cpu, &mut Some(Call(self, ($($argument,)*)))),
            }
        }
    )*};
}
