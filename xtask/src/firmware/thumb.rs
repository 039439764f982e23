//! Counting the loads and stores among the Thumb-2 instructions that ran.
//!
//! An instruction that an IT block skips is counted too, here as in the total.

use anyhow::{Context, Result};

use crate::qemu::{Block, Image, Region};

#[derive(Clone, Copy, Default)]
pub struct Mix {
    pub loads: u64,
    pub stores: u64,
    /// A byte or a halfword counts as a word, since it takes as long.
    pub words_loaded: u64,
    pub words_stored: u64,
}

#[derive(Debug, PartialEq)]
enum Kind {
    Load(u32),
    Store(u32),
    Other,
}

/// The address and the code of each. A wide one has its first halfword on top.
pub fn instructions(block: &Block, image: &Image) -> Result<Vec<(u64, u32)>> {
    let halfword = |address| -> Result<u32> {
        let bytes = image.code(address, 2).context("code ran outside .text")?;
        Ok(u32::from(bytes[0]) | u32::from(bytes[1]) << 8)
    };
    let (mut all, mut address) = (Vec::new(), block.address);
    for _ in 0..block.instructions {
        let (code, len) = match halfword(address)? {
            first @ 0xe800.. => (first << 16 | halfword(address + 2)?, 4),
            only => (only, 2),
        };
        all.push((address, code));
        address += len;
    }
    Ok(all)
}

/// The region must have its blocks.
pub fn mix(region: &Region, image: &Image) -> Result<Mix> {
    let mut mix = Mix::default();
    for block in &region.blocks {
        for (_, code) in instructions(block, image)? {
            let kind = match code >> 16 {
                0 => narrow(code),
                first => wide(first, code & 0xffff),
            };
            let (count, words, moved) = match kind {
                Kind::Load(moved) => (&mut mix.loads, &mut mix.words_loaded, moved),
                Kind::Store(moved) => (&mut mix.stores, &mut mix.words_stored, moved),
                Kind::Other => continue,
            };
            *count += block.runs;
            *words += block.runs * u64::from(moved);
        }
    }
    Ok(mix)
}

fn transfer(is_load: bool, words: u32) -> Kind {
    if is_load {
        Kind::Load(words)
    } else {
        Kind::Store(words)
    }
}

fn narrow(code: u32) -> Kind {
    let is_load = code & 0x0800 != 0;
    match code {
        0x5000..0x5600 => Kind::Store(1),
        0x4800..0x5000 | 0x5600..0x6000 => Kind::Load(1),
        0x6000..0xa000 => transfer(is_load, 1),
        // PUSH and POP, then STM and LDM.
        0xb400..0xb600 | 0xbc00..0xbe00 => transfer(is_load, (code & 0x1ff).count_ones()),
        0xc000..0xd000 => transfer(is_load, (code & 0xff).count_ones()),
        _ => Kind::Other,
    }
}

fn wide(first: u32, second: u32) -> Kind {
    let is_load = first & 0x10 != 0;
    match first {
        // LDM and STM, then LDRD and STRD, then the exclusives and table branches.
        0xe800..0xea00 if first & 0x40 == 0 => transfer(is_load, second.count_ones()),
        0xe800..0xea00 if first & 0x120 != 0 => transfer(is_load, 2),
        0xe800..0xea00 | 0xf800..0xfa00 => transfer(is_load, 1),
        // VMOV of two registers, then VLDR and VSTR, then VLDM and VSTM.
        0xec40..0xec60 => Kind::Other,
        0xec00..0xee00 if first & 0x120 == 0x100 => transfer(is_load, 1 + (second >> 8 & 1)),
        0xec00..0xee00 => transfer(is_load, second & 0xff),
        _ => Kind::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transfers_are_told_apart_and_their_words_counted() {
        assert_eq!(narrow(0x6808), Kind::Load(1), "ldr r0, [r1]");
        assert_eq!(narrow(0x5488), Kind::Store(1), "strb r0, [r1, r2]");
        assert_eq!(narrow(0xb5f0), Kind::Store(5), "push r4-r7, lr");
        assert_eq!(narrow(0xc90c), Kind::Load(2), "ldm r1!, r2, r3");
        assert_eq!(narrow(0x4048), Kind::Other, "eors r0, r1");
        assert_eq!(wide(0xe8bd, 0x8ff0), Kind::Load(9), "pop r4-r11, pc");
        assert_eq!(wide(0xe9c2, 0x0100), Kind::Store(2), "strd r0, r1, [r2]");
        assert_eq!(wide(0xf8d1, 0x8004), Kind::Load(1), "ldr r8, [r1, 4]");
        assert_eq!(wide(0xed2d, 0x8b10), Kind::Store(16), "vpush d8-d15");
        assert_eq!(wide(0xed90, 0x0a00), Kind::Load(1), "vldr s0, [r0]");
        assert_eq!(wide(0xec51, 0x0b10), Kind::Other, "vmov r0, r1, d0");
    }
}
