//! Comparing traces across secrets.

use anyhow::{Result, bail, ensure};

use super::{Image, Region};

/// Requires that regions of one name have one trace, and that those whose names start with
/// `planted` differ, first in the plant. Returns how many names there were of each kind.
pub fn same_traces(regions: &[Region], image: &Image) -> Result<(usize, usize)> {
    let mut names: Vec<&str> = regions.iter().map(|region| &*region.name).collect();
    names.sort();
    names.dedup();
    let mut planted = 0;
    for &name in &names {
        let group: Vec<&Region> = regions.iter().filter(|each| each.name == name).collect();
        ensure!(group.len() > 1, "{name}: only one secret was tried");
        ensure!(group[0].loads > 0, "{name}: no access was traced");
        let trace = |region: &Region| (region.instructions, region.digest);
        let other = group.iter().find(|other| trace(other) != trace(group[0]));
        let place = other.map(|other| first_difference(group[0], other, image));
        match (name.starts_with("planted"), place) {
            (false, None) => {}
            (false, Some(place)) => bail!("{name}: the trace depends on a secret, {place}"),
            (true, Some(place)) if place.contains("plant::") => planted += 1,
            (true, Some(place)) => bail!("{name}: the traces differ before the plant, {place}"),
            (true, None) => bail!("{name}: the leak was missed"),
        }
    }
    ensure!(planted > 0, "no leak was planted");
    Ok((names.len() - planted, planted))
}

/// Of the blocks that behaved differently, the one that ran first.
fn first_difference(a: &Region, b: &Region, image: &Image) -> String {
    match a.blocks.iter().zip(&b.blocks).find(|(a, b)| a != b) {
        Some((block, _)) => {
            let (_, function) = image.function_at(block.address);
            format!("in the block at {:#x} of {function}", block.address)
        }
        None => "in the order of its blocks".to_owned(),
    }
}
