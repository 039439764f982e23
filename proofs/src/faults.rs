//! Faults that are planted in the code under proof as it runs, and never in a definition.

use std::cell::Cell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// One bit of a public mask or factor is flipped.
    WrongConstant,
    /// One XOR loses an operand.
    DroppedTerm,
    /// One comparator, or one exchange, gives its results the other way round.
    Swap,
}

thread_local! {
    static PLANTED: Cell<Option<(Fault, usize)>> = const { Cell::new(None) };
    static SITES: Cell<[usize; 3]> = const { Cell::new([0; 3]) };
    static IS_IN_CODE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `proof` with a fault at that site of its kind, if any. Also counts the sites of each kind.
pub fn planting<T>(fault: Option<(Fault, usize)>, proof: impl FnOnce() -> T) -> (T, [usize; 3]) {
    PLANTED.set(fault);
    (proof(), SITES.take())
}

pub fn is_planted() -> bool {
    PLANTED.get().is_some()
}

/// Marks `code` as what is under proof.
pub fn in_code<T>(code: impl FnOnce() -> T) -> T {
    IS_IN_CODE.set(true);
    let result = code();
    IS_IN_CODE.set(false);
    result
}

/// Passes a site. Whether the fault is planted here.
pub fn strikes(fault: Fault) -> bool {
    if !IS_IN_CODE.get() {
        return false;
    }
    let mut sites = SITES.get();
    let site = sites[fault as usize];
    sites[fault as usize] += 1;
    SITES.set(sites);
    PLANTED.get() == Some((fault, site))
}
