//! From C's pointers and lengths to slices.

use std::{ops::Range, slice};

use crate::status::Fault;

/// A call's outputs and inputs as slices.
type Slices<'a, const OUT: usize, const IN: usize> = ([&'a mut [u8]; OUT], [&'a [u8]; IN]);

/// Borrows all of a call's buffers at once, so that it can refuse an output that overlaps another.
///
/// # Safety
///
/// Each pointer is null or valid for its length, and nothing else touches the buffers during `'a`.
pub unsafe fn borrow<'a, const OUT: usize, const IN: usize>(
    outputs: [(*mut u8, usize); OUT],
    inputs: [(*const u8, usize); IN],
) -> Result<Slices<'a, OUT, IN>, Fault> {
    let written = outputs.map(|(start, len)| (start.cast_const(), len));
    let all = written.iter().chain(&inputs);
    for (index, &buffer) in all.clone().enumerate() {
        let this = addresses(buffer)?;
        for &output in written.iter().take(index) {
            let other = addresses(output)?;
            if this.start.max(other.start) < this.end.min(other.end) {
                return Err(Fault::Overlap);
            }
        }
    }
    let outputs = outputs.map(|(start, len)| match len {
        0 => &mut [][..],
        // SAFETY: valid by the caller's word; not null, not too long and disjoint by the checks.
        _ => unsafe { slice::from_raw_parts_mut(start, len) },
    });
    let inputs = inputs.map(|(start, len)| match len {
        0 => &[][..],
        // SAFETY: likewise, and no output overlaps it.
        _ => unsafe { slice::from_raw_parts(start, len) },
    });
    Ok((outputs, inputs))
}

fn addresses((start, len): (*const u8, usize)) -> Result<Range<usize>, Fault> {
    if start.is_null() && len > 0 {
        return Err(Fault::Null);
    }
    // A negative length, cast, would cover most of memory.
    let len = isize::try_from(len).map_err(|_| Fault::Overlap)?;
    let end = start.addr().checked_add_signed(len).ok_or(Fault::Overlap)?;
    Ok(start.addr()..end)
}
