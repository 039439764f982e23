//! Leaving no secret behind: buffers, the stack and the registers.

use core::mem::MaybeUninit;

#[cfg(microcontroller)]
use crate::backend::microcontroller::wipe_stack;

/// Whether this is a Cortex-M or a small RISC-V, where every wiped byte of stack is dear.
pub const IS_MICROCONTROLLER: bool = cfg!(microcontroller);

/// Zeroes `bytes` at the speed of `memset`, in a way that the compiler cannot drop.
#[inline]
pub fn wipe(bytes: &mut [u8]) {
    #[cfg(cortex_m4)]
    crate::backend::cortex_m4::zero(bytes);
    #[cfg(not(cortex_m4))]
    bytes.fill(0);
    zeroize::optimization_barrier(bytes);
}

/// Runs `work`, then zeroes the `STACK` bytes of stack below the caller and the scratch registers,
/// even if `work` panics. `STACK` must cover all that `work` uses. On AArch64, `work` also runs
/// in the data-independent timing mode.
#[inline(always)]
pub fn guarded<const STACK: usize, R>(work: impl FnOnce() -> R) -> R {
    guarded_deeper::<STACK, STACK, R>(false, work)
}

/// [`guarded`], with `DEEP` bytes instead if `is_deep`.
#[inline(always)]
pub fn guarded_deeper<const STACK: usize, const DEEP: usize, R>(
    is_deep: bool,
    work: impl FnOnce() -> R,
) -> R {
    struct Guard<const STACK: usize, const DEEP: usize>(bool);

    impl<const STACK: usize, const DEEP: usize> Drop for Guard<STACK, DEEP> {
        #[inline(always)]
        fn drop(&mut self) {
            // Registers first: a signal or a lazily bound symbol would save them on the stack.
            #[cfg(target_arch = "x86_64")]
            crate::backend::x86::wipe_registers();
            #[cfg(neon)]
            crate::backend::neon::wipe_registers();
            #[cfg(armv7)]
            crate::backend::armv7::wipe_registers();
            #[cfg(microcontroller)]
            crate::backend::microcontroller::wipe_registers();
            if DEEP > STACK && self.0 {
                wipe_stack::<DEEP>();
            } else {
                wipe_stack::<STACK>();
            }
        }
    }

    #[cfg(neon)]
    let _timing = crate::backend::neon::SteadyTiming::begin();
    let guard = Guard::<STACK, DEEP>(is_deep);
    // A narrow result that came back in a register would bring that register's upper bits with it.
    let mut result = MaybeUninit::uninit();
    let place = &mut result;
    let work = move || _ = place.write(work());
    #[cfg(not(microcontroller))]
    let work = || below_gap(work);
    below_caller(work);
    drop(guard);
    // SAFETY: `work` has returned, so it has written the result.
    unsafe { result.assume_init() }
}

/// Keeps the locals of `work` out of the caller's frame, which is not wiped.
#[inline(never)]
fn below_caller(work: impl FnOnce()) {
    work();
}

/// The compiler may leave padding between the caller's frame and the area that [`wipe_stack`] zeroes.
/// This keeps the frames of `work` below that padding.
#[cfg(not(microcontroller))]
#[inline(always)]
fn below_gap(work: impl FnOnce()) {
    let mut gap = MaybeUninit::<[u8; 32]>::uninit();
    below_caller(work);
    core::hint::black_box(&mut gap);
}

#[cfg(not(microcontroller))]
#[inline(never)]
fn wipe_stack<const STACK: usize>() {
    let mut area = MaybeUninit::<[u8; STACK]>::uninit();
    // SAFETY: writes exactly the one array that `area` has room for.
    unsafe { area.as_mut_ptr().write_bytes(0, 1) };
    zeroize::optimization_barrier(&area);
}
