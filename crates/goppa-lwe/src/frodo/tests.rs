//! A whole plain FrodoKEM, written from the specification, that every back end must equal.

use super::{Generator, Lean, Params, Size};
use aes::Aes128Enc;
use aes::cipher::{BlockCipherEncrypt, KeyInit};
use goppa_arch::Cpu;
use goppa_base::{Error, Lengths, Scheme};
use shake::digest::ExtendableOutput;
use std::{vec, vec::Vec};

/// Entries by rows, modulo 2^16.
type Matrix = Vec<Vec<u16>>;

const N_HAT: usize = 8;

/// The parameters of section 9.1, with lengths in bytes.
struct Plain {
    generator: Generator,
    n: usize,
    d: usize,
    b: usize,
    len_sec: usize,
    len_se: usize,
    len_salt: usize,
    table: &'static [u16],
}

impl Plain {
    #[rustfmt::skip]
    fn new(Params { size, generator, salted }: Params) -> Self {
        let (n, d, b, len_sec, table): (_, _, _, _, &[u16]) = match size {
            Size::N640 => (640, 15, 2, 16, &[4643, 13363, 20579, 25843, 29227, 31145, 32103, 32525, 32689, 32745, 32762, 32766]),
            Size::N976 => (976, 16, 3, 24, &[5638, 15915, 23689, 28571, 31116, 32217, 32613, 32731, 32760, 32766]),
            Size::N1344 => (1344, 16, 4, 32, &[9142, 23462, 30338, 32361, 32725, 32765]),
        };
        let (len_se, len_salt) = if salted { (2 * len_sec, 2 * len_sec) } else { (len_sec, 0) };
        Self { generator, n, d, b, len_sec, len_se, len_salt, table }
    }

    fn shake(&self, parts: &[&[u8]], len: usize) -> Vec<u8> {
        let mut output = vec![0; len];
        match self.n {
            640 => shake::Shake128::digest_xof(parts.concat(), &mut output),
            _ => shake::Shake256::digest_xof(parts.concat(), &mut output),
        }
        output
    }

    fn gen_a(&self, seed: &[u8]) -> Matrix {
        let cipher = Aes128Enc::new_from_slice(seed).unwrap();
        let row = |i: u16| {
            let mut bytes = vec![0; 2 * self.n];
            if self.generator == Generator::Shake {
                shake::Shake128::digest_xof([&i.to_le_bytes(), seed].concat(), &mut bytes);
            } else {
                for (block, j) in bytes.as_chunks_mut::<16>().0.iter_mut().zip(0_u16..) {
                    block[..4].copy_from_slice([i, 8 * j].map(u16::to_le_bytes).as_flattened());
                    cipher.encrypt_block(block.into());
                }
            }
            words(&bytes)
        };
        (0..self.n as u16).map(row).collect()
    }

    fn sample_matrices<const N: usize>(
        &self,
        input: &[&[u8]],
        shapes: [[usize; 2]; N],
    ) -> [Matrix; N] {
        let count: usize = shapes.iter().map(|[rows, columns]| rows * columns).sum();
        let mut samples = words(&self.shake(input, 2 * count)).into_iter().map(|r| {
            let e = self.table.iter().filter(|&&entry| r >> 1 > entry).count() as u16;
            if r & 1 == 1 { e.wrapping_neg() } else { e }
        });
        shapes.map(|[rows, columns]| matrix(rows, columns, |_, _| samples.next().unwrap()))
    }

    fn pack(&self, matrix: &Matrix) -> Vec<u8> {
        let bits = |&entry: &u16| (0..self.d).rev().map(move |k| (entry >> k & 1) as u8);
        let bits: Vec<u8> = matrix.iter().flatten().flat_map(bits).collect();
        let byte = |bits: &[u8]| bits.iter().fold(0, |byte, bit| byte << 1 | bit);
        bits.chunks(8).map(byte).collect()
    }

    fn unpack(&self, bytes: &[u8], rows: usize, columns: usize) -> Matrix {
        let bit = |place: usize| u16::from(bytes[place / 8] >> (7 - place % 8) & 1);
        matrix(rows, columns, |i, j| {
            (0..self.d).fold(0, |entry, k| {
                entry << 1 | bit((i * columns + j) * self.d + k)
            })
        })
    }

    fn encode(&self, u: &[u8]) -> Matrix {
        let bit = |place: usize| u16::from(u[place / 8] >> (place % 8) & 1);
        matrix(N_HAT, N_HAT, |i, j| {
            let value: u16 = (0..self.b)
                .map(|k| bit((i * N_HAT + j) * self.b + k) << k)
                .sum();
            value << (self.d - self.b)
        })
    }

    fn decode(&self, m: &Matrix) -> Vec<u8> {
        let mut u = vec![0; self.len_sec];
        for (index, &entry) in m.iter().flatten().enumerate() {
            let value = (f64::from(entry) / f64::from(1 << (self.d - self.b))).round() as usize;
            for k in 0..self.b {
                let place = index * self.b + k;
                u[place / 8] |= ((value >> k & 1) as u8) << (place % 8);
            }
        }
        u
    }

    fn key_gen(&self, seeds: &[u8]) -> [Vec<u8>; 2] {
        let (s, rest) = seeds.split_at(self.len_sec);
        let (seed_se, z) = rest.split_at(self.len_se);
        let seed_a = self.shake(&[z], 16);
        let shapes = [[N_HAT, self.n], [self.n, N_HAT]];
        let [s_t, e] = self.sample_matrices(&[&[0x5f], seed_se], shapes);
        let b = product_plus(
            &self.gen_a(&seed_a),
            &matrix(self.n, N_HAT, |i, j| s_t[j][i]),
            &e,
        );
        let pk = [seed_a, self.pack(&b)].concat();
        let stored: Vec<u8> = s_t
            .iter()
            .flatten()
            .flat_map(|entry| entry.to_le_bytes())
            .collect();
        let sk = [s, &pk, &stored, &self.shake(&[&pk], self.len_sec)].concat();
        [pk, sk]
    }

    /// The ciphertext and the shared secret.
    fn encapsulate(&self, pk: &[u8], u: &[u8], salt: &[u8]) -> [Vec<u8>; 2] {
        let pkh = self.shake(&[pk], self.len_sec);
        let seeds = self.shake(&[&pkh, u, salt], self.len_se + self.len_sec);
        let (seed_se, k) = seeds.split_at(self.len_se);
        let shapes = [[N_HAT, self.n], [N_HAT, self.n], [N_HAT, N_HAT]];
        let [s, e1, e2] = self.sample_matrices(&[&[0x96], seed_se], shapes);
        let b_prime = product_plus(&s, &self.gen_a(&pk[..16]), &e1);
        let (v, encoded) = (
            product_plus(&s, &self.unpack(&pk[16..], self.n, N_HAT), &e2),
            self.encode(u),
        );
        let c = matrix(N_HAT, N_HAT, |i, j| v[i][j].wrapping_add(encoded[i][j]));
        let ciphertext = [&self.pack(&b_prime), &self.pack(&c), salt].concat();
        let ss = self.shake(&[&ciphertext, k], self.len_sec);
        [ciphertext, ss]
    }

    fn decapsulate(&self, sk: &[u8], ciphertext: &[u8]) -> Vec<u8> {
        let (s, rest) = sk.split_at(self.len_sec);
        let (pk, stored) = rest.split_at(16 + self.n * self.d);
        let (c1, rest) = ciphertext.split_at(self.n * self.d);
        let (c2, salt) = rest.split_at(N_HAT * self.d);
        let s_t = words(stored);
        let minus_s = matrix(self.n, N_HAT, |i, j| s_t[j * self.n + i].wrapping_neg());
        let (b_prime, c) = (
            self.unpack(c1, N_HAT, self.n),
            self.unpack(c2, N_HAT, N_HAT),
        );
        match self.encapsulate(
            pk,
            &self.decode(&product_plus(&b_prime, &minus_s, &c)),
            salt,
        ) {
            [again, ss] if again == ciphertext => ss,
            _ => self.shake(&[ciphertext, s], self.len_sec),
        }
    }
}

fn words(bytes: &[u8]) -> Vec<u16> {
    Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes))
}

fn matrix(rows: usize, columns: usize, mut entry: impl FnMut(usize, usize) -> u16) -> Matrix {
    (0..rows)
        .map(|i| (0..columns).map(|j| entry(i, j)).collect())
        .collect()
}

/// `a * b + c`.
fn product_plus(a: &Matrix, b: &Matrix, c: &Matrix) -> Matrix {
    matrix(c.len(), c[0].len(), |i, j| {
        (0..b.len()).fold(c[i][j], |sum, k| {
            sum.wrapping_add(a[i][k].wrapping_mul(b[k][j]))
        })
    })
}

#[test]
fn every_back_end_equals_the_plain_kem() {
    use {Generator::*, Size::*};
    let mut rng = fastrand::Rng::with_seed(7);
    for (size, generator, salted) in [
        (N640, Shake, true),
        (N640, Aes, false),
        (N976, Aes, true),
        (N976, Shake, false),
        (N1344, Aes, true),
    ] {
        let params = Params {
            size,
            generator,
            salted,
        };
        let (plain, lengths) = (Plain::new(params), params.lengths());
        let mut drawn = [
            vec![0; lengths.seed],
            vec![0; plain.len_sec + plain.len_salt],
        ];
        drawn.iter_mut().for_each(|bytes| rng.fill(bytes));
        let [pk, sk] = plain.key_gen(&drawn[0]);
        let (u, salt) = drawn[1].split_at(plain.len_sec);
        let [ciphertext, ss] = plain.encapsulate(&pk, u, salt);
        let mut damaged = ciphertext.clone();
        damaged[rng.usize(..ciphertext.len())] ^= 1 << rng.u8(..8);
        let rejection = plain.decapsulate(&sk, &damaged);
        assert!(plain.decapsulate(&sk, &ciphertext) == ss && rejection != ss);

        let answers = [&pk, &sk, &ciphertext, &ss, &damaged, &rejection].map(Vec::as_slice);
        for cpu in Cpu::all() {
            gives(params, lengths, cpu, &drawn, answers);
        }
        // In the least workspace, and in one that holds all of B'.
        let mut lengths = Lean(params).lengths();
        for _ in 0..2 {
            gives(Lean(params), lengths, Cpu::best(), &drawn, answers);
            lengths.decapsulate_workspace = lengths.decapsulate_batch_workspace;
        }
    }
}

fn gives(
    scheme: impl Scheme,
    lengths: Lengths,
    cpu: Cpu,
    drawn: &[Vec<u8>; 2],
    answers: [&[u8]; 6],
) {
    let [pk, sk, ciphertext, ss, damaged, rejection] = answers;
    let mut requests = [&drawn[0], &drawn[1], &drawn[1]].into_iter();
    let random = &mut |request: &mut [u8]| {
        request.copy_from_slice(requests.next().unwrap());
        Ok(())
    };
    let mut public = Vec::<u8>::new();
    let sink = &mut |_: usize, bytes: &[u8]| {
        public.extend(bytes);
        Ok(())
    };
    let junk = |len| vec![7; len];
    let [secret, c, k] = &mut [sk.len(), ciphertext.len() + 1, ss.len()].map(junk);
    let generated = scheme.generate(
        cpu,
        random,
        sink,
        secret,
        &mut junk(lengths.generate_workspace),
    );
    assert!(generated.is_ok() && public == pk && secret == sk, "{cpu:?}");

    let workspace = &mut junk(lengths.encapsulate_workspace);
    let sent = scheme.encapsulate(cpu, pk, random, &mut c[1..], k, workspace);
    assert!(sent.is_ok() && &c[1..] == ciphertext && k == ss, "{cpu:?}");
    assert!(workspace.iter().all(|&byte| byte == 0));
    let (c, state) = (
        &mut junk(ciphertext.len()),
        &mut junk(lengths.stream_workspace),
    );
    scheme.start(cpu, random, state).unwrap();
    scheme.absorb(cpu, 0, &pk[..99], state).unwrap();
    scheme.absorb(cpu, 99, &pk[99..], state).unwrap();
    scheme.finish(cpu, c, k, state);
    assert!(c == ciphertext && k == ss, "{cpu:?}");

    let workspace = &mut junk(lengths.decapsulate_workspace);
    for (c, expected) in [(ciphertext, ss), (damaged, rejection)] {
        scheme.decapsulate(cpu, sk, c, k, workspace).unwrap();
        assert_eq!(k, expected, "{cpu:?}");
    }
    assert_eq!(scheme.check_secret_key(cpu, sk, workspace), Ok(()));
    secret[sk.len() - 100] ^= 1;
    assert_eq!(
        scheme.check_secret_key(cpu, secret, workspace),
        Err(Error::DamagedKey)
    );
}

/// Rejection changes u only if the damage is large, so the comparison alone must find a low bit.
#[test]
fn the_lean_kem_rejects_a_change_in_any_strip_and_names_a_twin_key() {
    let [params, twin] = [Generator::Aes, Generator::Shake].map(|generator| Params {
        size: Size::N640,
        generator,
        salted: true,
    });
    let (plain, cpu, seed) = (Plain::new(params), Cpu::best(), Vec::from_iter(0..64));
    let [pk, sk] = plain.key_gen(&seed);
    let [ciphertext, _] = plain.encapsulate(&pk, &seed[..16], &seed[32..]);
    let (k, workspace) = (
        &mut [0; 16],
        &mut vec![0; Lean(params).lengths().decapsulate_workspace],
    );
    // Each of these bytes ends an entry: of each strip in a different row, and of C.
    for byte in [14, 3 * 1200 + 599, 9599, 9719] {
        let mut damaged = ciphertext.clone();
        damaged[byte] ^= 1;
        Lean(params)
            .decapsulate(cpu, &sk, &damaged, k, workspace)
            .unwrap();
        assert_eq!(k[..], plain.shake(&[&damaged, &sk[..16]], 16));
    }
    let workspace = &mut vec![0; Lean(twin).lengths().decapsulate_workspace];
    assert_eq!(
        Lean(twin).check_secret_key(cpu, &sk, workspace),
        Err(Error::KeyOfTwinSet)
    );
}
