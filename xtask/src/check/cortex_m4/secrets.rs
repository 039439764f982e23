//! Calls that differ only in their secrets run the same instructions on the same addresses, and
//! leave the same stack, workspace and registers.

use anyhow::{Context, Result, bail, ensure};

use super::{
    Subject,
    storage::{expect_failure, wearing_out},
};
use crate::firmware::answers::Encapsulation;
use crate::firmware::harness::{Call, Harness, Operation, Outcome};
use crate::qemu::{Detail, Region, compare::same_traces};

/// A name, and calls that must look alike.
type Group<'a> = (&'static str, Vec<Call<'a>>);

pub fn in_ram(harness: &Harness, subject: &Subject) -> Result<()> {
    let (keys, sent) = (&subject.answers.keys, &subject.answers.encapsulations);
    let nothing = vec![0; sent[0].ciphertext.len()];
    // Two that decode, one under the wrong key, and one of weight zero.
    let decapsulations = [
        (&keys[0], &sent[0].ciphertext),
        (&keys[0], &sent[1].ciphertext),
        (&keys[1], &sent[0].ciphertext),
        (&keys[2], &nothing),
    ]
    .map(|(key, ciphertext)| Operation::Decap.with_ciphertext(&key.secret, ciphertext));

    let mut groups = vec![
        ("encapsulation", encapsulations(Operation::Encap, subject)),
        ("decapsulation", decapsulations.to_vec()),
    ];
    if subject.generates_keys {
        let (mut generations, mut checks) = (Vec::new(), Vec::new());
        for key in &keys[1..] {
            generations.push(Operation::Keygen.with_seed(&key.seed));
            checks.push(Operation::CheckSecret.with_ciphertext(&key.secret, &[]));
        }
        groups.extend([("key generation", generations), ("the key check", checks)]);
    }
    compare(harness, subject, &groups)
}

pub fn in_storage(harness: &Harness, subject: &Subject) -> Result<()> {
    let keys = &subject.answers.keys[1..];
    let from_flash = encapsulations(Operation::EncapFromFlash, subject);
    let from_stream = encapsulations(Operation::EncapFromStream, subject);
    let mut groups = vec![
        ("encapsulation from flash", from_flash),
        ("encapsulation from a stream", from_stream),
    ];
    if subject.generates_keys {
        let failing = keys.iter().map(wearing_out).collect();
        groups.push(("key generation into failing flash", failing));
    }
    compare(harness, subject, &groups)
}

/// Encapsulations in which sampling fails once and then succeeds. FrodoKEM never retries.
fn encapsulations<'a>(operation: Operation, subject: &'a Subject) -> Vec<Call<'a>> {
    let public = &subject.answers.keys[0].public;
    let sent = subject.answers.encapsulations.iter();
    let count = if subject.is_frodo() { 1 } else { 2 };
    let retried = sent.filter_map(|each| each.attempts.rchunks_exact(count).next());
    retried
        .take(if subject.is_frodo() { 2 } else { 4 })
        .map(|attempts| operation.with_attempts(public, attempts))
        .collect()
}

fn compare(harness: &Harness, subject: &Subject, groups: &[Group]) -> Result<()> {
    let mut regions = planted_leaks(harness, subject)?;
    for (name, calls) in groups {
        let outcomes = harness.run(calls, Detail::Accesses)?;
        for (call, outcome @ Outcome { status, .. }) in calls.iter().zip(&outcomes) {
            match call.flash_lifetime {
                Some(_) => expect_failure(outcome, &outcome.secret)?,
                None => ensure!(*status == 0, "{name} returned {status}"),
            }
        }
        if notes_operands(harness) {
            let regions = Vec::from_iter(outcomes.iter().map(|outcome| &outcome.region));
            let noted = harness.run_with_detours(calls, &regions)?;
            for (each, plain) in noted.iter().zip(&outcomes) {
                ensure!(each.shared == plain.shared, "a detour changed {name}");
                let is_same = each.operands == noted[0].operands;
                ensure!(
                    is_same,
                    "{name}: a secret reaches a long multiplication or a division"
                );
            }
        }
        nothing_remains(harness, calls, &outcomes).context(*name)?;
        regions.extend(outcomes.into_iter().map(|outcome| named(name, outcome)));
    }
    let (_, caught) = same_traces(&regions, &harness.image)?;
    let names: Vec<&str> = groups.iter().map(|(name, _)| *name).collect();
    println!(
        "  one trace and no residue: {}; caught {caught} planted leaks",
        names.join(", ")
    );
    Ok(())
}

fn notes_operands(harness: &Harness) -> bool {
    harness.cpu.name == "cortex-m3"
}

fn named(name: &str, outcome: Outcome) -> Region {
    Region {
        name: name.to_owned(),
        ..outcome.region
    }
}

fn planted_leaks(harness: &Harness, subject: &Subject) -> Result<Vec<Region>> {
    let (mut regions, mut operands) = (Vec::new(), Vec::new());
    for low_bit in [0, 1] {
        let has_bit = |each: &&Encapsulation| each.shared[0] & 1 == low_bit;
        let sent = subject.answers.encapsulations.iter().find(has_bit);
        let attempts = &sent.context("all shared secrets start alike")?.attempts;
        let calls = [
            Operation::Encap.with_attempts(&subject.answers.keys[0].public, attempts),
            Operation::PlantedBranch.alone(),
            Operation::PlantedIndex.alone(),
            Operation::PlantedProduct.alone(),
        ];
        let outcomes = harness.run(&calls, Detail::Accesses)?;
        if notes_operands(harness) {
            operands.push(harness.run_with_detours(&calls, &[&outcomes[3].region])?[3].operands);
        }
        for (outcome, name) in outcomes
            .into_iter()
            .skip(1)
            .zip(["planted branch", "planted index"])
        {
            regions.push(named(name, outcome));
        }
    }
    let is_missed = matches!(operands[..], [a, b] if a == b);
    ensure!(!is_missed, "the planted long multiplication was missed");
    Ok(regions)
}

fn nothing_remains(harness: &Harness, calls: &[Call], outcomes: &[Outcome]) -> Result<()> {
    ensure!(outcomes.len() > 1, "only one secret was tried");
    let first = &outcomes[0];
    for other in &outcomes[1..] {
        let mut pairs = first.stack.iter().rev().zip(other.stack.iter().rev());
        let depth = pairs.position(|(a, b)| a != b);
        ensure!(
            first.stack == other.stack,
            "the stack of {} bytes depends on a secret, from a depth of {depth:?}",
            first.stack.len()
        );
        let mut pairs = first.registers.chunks(4).zip(other.registers.chunks(4));
        if let Some(index) = pairs.position(|(a, b)| a != b) {
            bail!("the harness's register number {index} depends on a secret");
        }
    }

    let unwiped = harness.run_unwiped(&calls[..2])?;
    ensure!(
        unwiped[0].stack != unwiped[1].stack,
        "the comparison misses an unwiped stack"
    );
    let (used, wiped) = (unwiped[0].stack.len(), wiped_depth(&first.stack));
    ensure!(
        used <= wiped,
        "{used} bytes of stack are used, but the wipe ends at {wiped}"
    );
    Ok(())
}

/// The depth of the deepest long run of zeros. The wipe's own frames may lie below it.
fn wiped_depth(stack: &[u8]) -> usize {
    let start = stack.windows(64).position(|run| run == [0; 64]);
    start.map_or(0, |start| stack.len() - start)
}
