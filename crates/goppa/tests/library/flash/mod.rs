//! Public keys in flash, on a model that enforces the part's rules.

mod power_cut;

use embedded_storage::nor_flash::{NorFlash, NorFlashErrorKind, ReadNorFlash};
use goppa::embedded_storage_0_3::{self as flash, FlashError};
use goppa::{Error, Failure, Item, Operation, ParameterSet, slices};
use goppa_kit::common::{EACH_SIZE, PADDED, SMALL, on_each_backend, seeded};
use goppa_kit::flash::{CAPACITY, Fault, Flash, MEMORY_LEN, Stm32l4r5};

const PAGE: usize = Stm32l4r5::ERASE_SIZE;
const OFFSET: u32 = 3 * PAGE as u32;
const DIRT: u8 = 0x5a;

type Outcome = Result<(), FlashError<Fault>>;

fn memory() -> Box<[u8; MEMORY_LEN]> {
    vec![0; MEMORY_LEN].try_into().unwrap()
}

fn all(bytes: &[u8], value: u8) -> bool {
    bytes.iter().all(|&byte| byte == value)
}

/// The outcome, the secret key and the workspace.
fn generate<F: NorFlash<Error = Fault>>(
    set: ParameterSet,
    part: &mut F,
    offset: u32,
) -> (Outcome, Vec<u8>, Vec<u8>) {
    let mut secret = vec![DIRT; set.secret_key_len()];
    let mut workspace = vec![DIRT; flash::generate_workspace_len::<F>(set)];
    let outcome = flash::generate(
        set,
        &mut seeded(1),
        part,
        offset,
        &mut secret,
        &mut workspace,
    );
    (outcome, secret, workspace)
}

/// The outcome, the ciphertext followed by the shared secret, and the workspace's secret part.
fn encapsulate<F: ReadNorFlash<Error = Fault>>(
    set: ParameterSet,
    part: &mut F,
    offset: u32,
) -> (Outcome, Vec<u8>, Vec<u8>) {
    let mut output = vec![DIRT; set.ciphertext_len() + set.shared_secret_len()];
    let (ciphertext, shared) = output.split_at_mut(set.ciphertext_len());
    let mut workspace = vec![DIRT; flash::encapsulate_workspace_len::<F>(set)];
    let outcome = flash::encapsulate(
        set,
        part,
        offset,
        &mut seeded(2),
        ciphertext,
        shared,
        &mut workspace,
    );
    workspace.truncate(set.workspace_len(Operation::Encapsulate));
    (outcome, output, workspace)
}

fn round_trip<const WRITE: usize, const READ: usize>(set: ParameterSet) {
    let (public, secret) = set.generate_with(&mut seeded(1)).unwrap();
    let (ciphertext, shared) = public.encapsulate_with(&mut seeded(2)).unwrap();
    let mut memory = memory();
    let part = &mut Flash::<WRITE, READ>::new(&mut memory);

    let (outcome, generated, workspace) = generate(set, part, OFFSET);
    assert_eq!(outcome, Ok(()), "{set}");
    assert!(
        generated == secret.as_bytes() && all(&workspace, 0),
        "{set}"
    );
    let (outcome, output, workspace) = encapsulate(set, part, OFFSET);
    assert_eq!(outcome, Ok(()), "{set}");
    assert!(
        output == [&ciphertext, shared.as_bytes()].concat() && all(&workspace, 0),
        "{set}"
    );

    let (before, rest) = memory[..CAPACITY].split_at(OFFSET as usize);
    let (pages, after) = rest.split_at(set.public_key_len().next_multiple_of(PAGE));
    let (key, slack) = pages.split_at(set.public_key_len());
    assert!(key == public.as_bytes() && all(slack, 0xff), "{set}");
    assert!(
        all(before, 0) && all(after, 0),
        "{set}: other pages were touched"
    );
}

#[test]
fn every_size_gives_the_bytes_that_ram_gives() {
    EACH_SIZE.into_iter().for_each(round_trip::<8, 1>);
}

#[test]
fn other_word_sizes_work() {
    for set in [SMALL, PADDED] {
        round_trip::<32, 4>(set);
        round_trip::<256, 256>(set);
    }
}

#[test]
fn a_failure_midway_is_reported_and_the_secrets_are_wiped() {
    let mut memory = memory();
    let part = &mut Stm32l4r5::new(&mut memory);
    generate(SMALL, part, OFFSET).0.unwrap();
    let writes = u32::MAX - part.lifetime;
    encapsulate(SMALL, part, OFFSET).0.unwrap();
    let reads = u32::MAX - writes - part.lifetime;

    for lifetime in [0, reads / 2, reads - 1] {
        part.lifetime = lifetime;
        let (outcome, output, workspace) = encapsulate(SMALL, part, OFFSET);
        assert_eq!(outcome, Err(FlashError::Driver(Fault::WornOut)));
        assert!(all(&output, 0) && all(&workspace, 0));
    }
    for lifetime in [0, 1, writes / 2, writes - 1] {
        part.lifetime = lifetime;
        let (outcome, secret, workspace) = generate(SMALL, part, OFFSET);
        assert_eq!(outcome, Err(FlashError::Driver(Fault::WornOut)));
        assert!(all(&secret, 0) && all(&workspace, 0));
    }
    part.lifetime = writes;
    assert_eq!(generate(SMALL, part, OFFSET).0, Ok(()));
}

#[test]
fn a_key_may_end_at_the_last_page_but_not_past_it() {
    let mut memory = memory();
    let part = &mut Flash::<8, 4>::new(&mut memory);
    let last = (CAPACITY - SMALL.public_key_len().next_multiple_of(PAGE)) as u32;
    for (offset, error) in [
        (OFFSET + 2, FlashError::Misaligned),
        (last + PAGE as u32, FlashError::OutOfBounds),
        (0xffff_f000, FlashError::OutOfBounds),
    ] {
        for (outcome, output, workspace) in [
            generate(SMALL, part, offset),
            encapsulate(SMALL, part, offset),
        ] {
            assert_eq!(outcome, Err(error.clone()));
            assert!(all(&output, DIRT) && all(&workspace, DIRT));
        }
    }
    assert_eq!(part.lifetime, u32::MAX, "the flash was used");
    assert_eq!(generate(SMALL, part, last).0, Ok(()));
}

#[test]
fn the_old_key_survives_a_short_workspace_and_a_failed_generator() {
    let mut memory = memory();
    let part = &mut Stm32l4r5::new(&mut memory);
    let mut secret = vec![0; SMALL.secret_key_len()];
    let mut workspace = vec![0; flash::generate_workspace_len::<Stm32l4r5>(SMALL)];
    let broken = &mut |_: &mut [u8]| Err(Failure::with_code(5));

    let short = flash::generate(SMALL, broken, part, 0, &mut secret, &mut workspace[1..]);
    assert!(matches!(
        short,
        Err(FlashError::Kem(Error::Length {
            item: Item::Workspace,
            ..
        }))
    ));
    let failed = flash::generate(SMALL, broken, part, 0, &mut secret, &mut workspace);
    assert_eq!(
        failed,
        Err(FlashError::Kem(Error::Random(Failure::with_code(5))))
    );
    assert_eq!(part.lifetime, u32::MAX, "the flash was used");
}

#[test]
fn a_sink_gets_each_row_from_left_to_right() {
    for (set, rows) in [(SMALL, 12 * 64), (PADDED, 13 * 119)] {
        for kem in on_each_backend(set) {
            let row_len = set.public_key_len() / rows;
            let mut reached = vec![0; rows];
            let sink = &mut |offset: usize, bytes: &[u8]| {
                assert_eq!(offset % row_len, reached[offset / row_len]);
                reached[offset / row_len] += bytes.len();
                Ok(())
            };
            let mut secret = vec![0; set.secret_key_len()];
            let mut workspace = vec![0; set.workspace_len(Operation::Generate)];
            slices::generate_to_sink(kem, &mut seeded(1), sink, &mut secret, &mut workspace)
                .unwrap();
            assert!(reached.iter().all(|&len| len == row_len));
        }
    }
}

#[test]
fn the_model_refuses_what_the_part_refuses() {
    let mut memory = memory();
    let mut part = Stm32l4r5::new(&mut memory);
    let misaligned = Err(Fault::Arguments(NorFlashErrorKind::NotAligned));
    assert_eq!(part.write(0, &[1; 8]), Err(Fault::NotErased));
    assert_eq!(part.erase(0, 8), misaligned);
    part.erase(0, PAGE as u32).unwrap();
    assert_eq!(part.write(4, &[1; 8]), misaligned);
    assert_eq!(part.write(0, &[1; 4]), misaligned);
    part.write(0, &[0xff; 8]).unwrap();
    assert_eq!(part.write(0, &[1; 8]), Err(Fault::NotErased));
}

#[test]
fn a_frodo_key_goes_to_flash_and_is_streamed_from_it() {
    // The key ends in the middle of a word.
    round_trip::<32, 1>(ParameterSet::Frodo640Shake);
}
