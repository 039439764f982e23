//! Showing the operands of the instructions whose time depends on them: divisions, and the long
//! multiplications, which end early on a Cortex-M3.
//!
//! QEMU's plugins cannot read registers. So in a copy of the program each such instruction becomes a
//! branch to a *detour*, which hands its operands to the harness's `note_operands` and then runs it.

use std::{collections::BTreeSet, fs, path::Path};

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection};

use super::thumb;
use crate::qemu::{Image, Region};

/// As in `firmware/harness/cpu.h`.
const DETOURS_LEN: u64 = 8192;
const LR: u32 = 14;

/// Patches those that ran in `regions`, which must have their blocks.
pub fn copy_with_detours(
    program: &Path,
    image: &Image,
    regions: &[&Region],
    copy: &Path,
) -> Result<()> {
    let mut places = BTreeSet::new();
    for block in regions.iter().flat_map(|region| &region.blocks) {
        let all = thumb::instructions(block, image)?.into_iter();
        places.extend(all.filter(|(_, code)| (0xfb80..0xfc00).contains(&(code >> 16))));
    }

    let mut bytes = fs::read(program)?;
    let file = object::File::parse(&*bytes)?;
    let text = file.section_by_name(".text").context("no .text section")?;
    let (start, origin) = (text.file_range().context("no code")?.0, text.address());
    let mut write = |address: u64, code: u32| {
        let place = &mut bytes[(start + address - origin) as usize..][..4];
        place.copy_from_slice(&code.rotate_left(16).to_le_bytes());
    };
    let (first, note) = (
        image.address_of("goppa_detours")?,
        image.address_of("note_operands")?,
    );
    for ((address, code), detour) in places.into_iter().zip((first..).step_by(28)) {
        ensure!(detour + 28 <= first + DETOURS_LEN, "too many detours");
        let push = |register: u32| 0xf84d_0d04 | (register & 15) << 12;
        let (call, pop_lr_and_two) = (branch(detour + 12, note) | 0x4000, 0xf85d_eb0c);
        let back = branch(detour + 24, address + 4);
        let steps = [
            push(code >> 16),
            push(code),
            push(LR),
            call,
            pop_lr_and_two,
            code,
            back,
        ];
        for (step, place) in steps.into_iter().zip((detour..).step_by(4)) {
            write(place, step);
        }
        write(address, branch(address, detour));
    }
    Ok(fs::write(copy, bytes)?)
}

/// `b.w`, for up to 4 MiB either way. With bit 14 it is `bl`.
fn branch(from: u64, to: u64) -> u32 {
    let halfwords = (to.wrapping_sub(from + 4) >> 1) as u32;
    0xf000_b800 | (halfwords >> 11 & 0x7ff) << 16 | halfwords & 0x7ff
}
