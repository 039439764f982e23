//! Keccak's rotations, since a build script cannot use its own crate's tables.

use std::iter::successors;

/// How far FIPS 202's rho rotates lane x + 5y.
pub fn rho(lane: usize) -> u32 {
    let walk = successors(Some((1, 0)), |&(x, y)| Some((y, (2 * x + 3 * y) % 5)));
    let step = (1..=24).zip(walk).find(|(_, (x, y))| x + 5 * y == lane);
    step.map_or(0, |(step, _)| step * (step + 1) / 2 % 64)
}
