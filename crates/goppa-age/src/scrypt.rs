//! scrypt (RFC 7914) with age's r = 8 and p = 1.
//!
//! The crate of that name frees its table unwiped, and the table's first entry lets a passphrase be
//! guessed at the cost of one HMAC. By the specification, the table's addresses depend on the passphrase.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use zeroize::Zeroizing;

use crate::Error;

/// 2r blocks of Salsa20.
type Entry = [[u32; 16]; 16];

/// The key at a cost of 2^`work`, which takes that many KiB.
pub(crate) fn derive(
    passphrase: &[u8],
    salt: &[u8],
    work: u8,
) -> Result<Zeroizing<[u8; 32]>, Error> {
    // PBKDF2 with one iteration.
    let stretch = |salt: &[u8], output: &mut [u8]| {
        for (piece, number) in output.chunks_mut(32).zip(1_u32..) {
            let hmac = Hmac::<Sha256>::new_from_slice(passphrase).expect("any length serves");
            let sum = hmac.chain_update(salt).chain_update(number.to_be_bytes());
            piece.copy_from_slice(sum.finalize().as_bytes());
        }
    };
    let (len, mut table) = (1 << work, Zeroizing::new(Vec::<Entry>::new()));
    let too_much = |_| {
        Error::KeyFile(format!(
            "its passphrase needs {} MiB of free memory",
            len >> 10
        ))
    };
    table.try_reserve_exact(len).map_err(too_much)?;

    // The caller's guard wipes these from the stack.
    let (mut bytes, mut x) = ([[0; 4]; 256], [[0; 16]; 16]);
    stretch(salt, bytes.as_flattened_mut());
    x.as_flattened_mut()
        .copy_from_slice(&bytes.map(u32::from_le_bytes));
    for _ in 0..len {
        table.push(x);
        x = mix(&x, &[[0; 16]; 16]);
    }
    for _ in 0..len {
        x = mix(&x, &table[x[15][0] as usize & (len - 1)]);
    }
    for (bytes, word) in bytes.iter_mut().zip(x.as_flattened()) {
        *bytes = word.to_le_bytes();
    }
    let mut key = Zeroizing::new([0; 32]);
    stretch(bytes.as_flattened(), &mut *key);
    Ok(key)
}

/// scryptBlockMix of the XOR of `a` and `b`.
fn mix(a: &Entry, b: &Entry) -> Entry {
    let xor = |a: &[u32; 16], b: &[u32; 16]| std::array::from_fn(|i| a[i] ^ b[i]);
    let (mut mixed, mut block) = ([[0; 16]; 16], xor(&a[15], &b[15]));
    for i in 0..16 {
        block = salsa20_8(xor(&block, &xor(&a[i], &b[i])));
        mixed[i / 2 + 8 * (i % 2)] = block;
    }
    mixed
}

fn salsa20_8(input: [u32; 16]) -> [u32; 16] {
    let mut x = input;
    for _ in 0..4 {
        // A round on the columns, and one on the rows. Each starts at the diagonal and goes round.
        goppa_base::unroll!(8, |line| {
            let at = |step: usize| match (line % 4, (line + step) % 4) {
                (column, row) if line < 4 => 4 * row + column,
                (row, column) => 4 * row + column,
            };
            goppa_base::unroll!(4, |step| {
                let sum = x[at(step)].wrapping_add(x[at(step + 3)]);
                x[at(step + 1)] ^= sum.rotate_left([7, 9, 13, 18][step]);
            });
        });
    }
    std::array::from_fn(|i| x[i].wrapping_add(input[i]))
}

#[test]
fn it_equals_the_crate() {
    for (passphrase, work) in [(&b"example"[..], 1), (&[7; 100], 9)] {
        let (mut expected, costs) = ([0; 32], scrypt::Params::new(work, 8, 1).unwrap());
        scrypt::scrypt(passphrase, b"salt", &costs, &mut expected).unwrap();
        assert_eq!(*derive(passphrase, b"salt", work).unwrap(), expected);
    }
}
