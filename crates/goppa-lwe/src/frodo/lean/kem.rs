//! The algorithms, with the sections and steps of `../kem.rs`.

use super::super::check::are_within;
use super::super::encoding::{add_encoded, decode, pack, unpack};
use super::super::params::{MAX_SECRET_LEN, NARROW, Params, SEED_A_LEN};
use super::super::secret_key::SecretKey;
use super::product::{self, Scratch, Source, Sums, TILE_COLUMNS, parts, sponge};
use super::room::Room;
use super::stream::{Reader, Stream, hash};
use crate::noise::Noise;
use core::ops::Range;
use goppa_arch::ct::Mask;
use goppa_base::workspace::Workspace;
use goppa_base::{Outcome, Random, draw};

/// KeyGen, section 7.1.
pub fn key_gen(
    params: Params,
    random: &mut Random,
    key: &mut SecretKey<&mut [u8]>,
    room: &mut Room,
) -> Outcome {
    // Steps 1 and 2: s, seedSE and z are random, and seedA = SHAKE(z).
    let seeds = room.rest.take(params.seed_len());
    draw(random, seeds)?;
    let (s, rest) = seeds.split_at(params.shared_secret_len());
    let (seed_se, z) = rest.split_at(params.seed_se_len());
    let (seed_a, packed_b) = key.pk.split_at_mut(SEED_A_LEN);
    hash(params, sponge(room.scratch), &[z], seed_a);
    // Steps 4 and 5: S, transposed, is sampled from SHAKE(0x5F || seedSE).
    let (stream, noise, mut row) = (&mut room.streams[0], params.noise(), [0; NARROW]);
    Reader(stream, sponge(room.scratch)).open(params, &[&[0x5f], seed_se]);
    for bytes in key.s_transposed.as_chunks_mut::<{ 2 * NARROW }>().0 {
        Reader(stream, sponge(room.scratch)).sample(&noise, &mut row);
        *bytes = bytemuck::cast(row.map(u16::to_le));
    }
    // Steps 3 and 6 to 8, for each row: E follows S, and b = Pack(A S + E).
    let mut a = Source::new(params, seed_a, 0..params.n(), room.rest.lend());
    for (i, packed) in packed_b.chunks_mut(params.packed_len(1)).enumerate() {
        Reader(stream, sponge(room.scratch)).sample(&noise, &mut row);
        let product = a.row_times_s(i, key.s_transposed, room.scratch);
        for (entry, sum) in row.iter_mut().zip(product) {
            *entry = entry.wrapping_add(sum as u16);
        }
        pack(params, &row, packed);
    }
    // Steps 9 and 10.
    hash(params, sponge(room.scratch), &[key.pk], key.pkh);
    key.s.copy_from_slice(s);
    Ok(())
}

/// Encapsulate, section 7.2, once step 1 has drawn u and the salt.
pub fn encapsulate(
    params: Params,
    pk: &[u8],
    ciphertext: &mut [u8],
    ss: &mut [u8],
    room: &mut Room,
) {
    let (n, len) = (params.n(), params.shared_secret_len());
    // Step 2: pkh = SHAKE(pk). It waits where the secret will go.
    hash(params, sponge(room.scratch), &[pk], ss);
    let (c1, rest) = ciphertext.split_at_mut(params.packed_len(n));
    let (c2, salt) = rest.split_at_mut(params.packed_len(NARROW));

    // Steps 3 to 13. Seven rows of B' fit the place of c1, from its first even address on.
    let (mut encryption, mut rest) = Encryption::start(params, pk, ss, room);
    let (skip, last) = (c1.as_ptr().addr() % 2, rest.take::<u16>(n));
    let seven = bytemuck::cast_slice_mut(&mut c1[skip..][..2 * 7 * n]);
    let mut rows = seven.chunks_mut(n).chain(last.chunks_mut(n));
    encryption.strip(
        0..n,
        &mut core::array::from_fn(|_| rows.next().expect("eight rows")),
        rest,
    );
    encryption.finish(c2);

    // Steps 9 and 14. Packing moves entries only towards the front, so it overwrites none that is to come.
    let (packed_len, mut entries) = (params.packed_len(1), [0_u16; NARROW]);
    for group in 0..7 * n / NARROW {
        bytemuck::bytes_of_mut(&mut entries)
            .copy_from_slice(&c1[skip + 2 * NARROW * group..][..2 * NARROW]);
        pack(
            params,
            &entries,
            &mut c1[packed_len * group..][..packed_len],
        );
    }
    pack(params, last, &mut c1[7 * n / NARROW * packed_len..]);
    salt.copy_from_slice(&room.drawn[len..]);
    // Step 15: ss = SHAKE(c1 || c2 || salt || k).
    let k = &room.derived[params.seed_se_len()..];
    hash(params, sponge(room.scratch), &[ciphertext, k], ss);
}

/// Decapsulate, section 7.3.
pub fn decapsulate(
    params: Params,
    key: &SecretKey<&[u8]>,
    ciphertext: &[u8],
    ss: &mut [u8],
    room: &mut Room,
) {
    let (n, len) = (params.n(), params.shared_secret_len());
    let (c1, rest) = ciphertext.split_at(params.packed_len(n));
    let (c2, salt) = rest.split_at(params.packed_len(NARROW));
    decrypt(params, key.s_transposed, [c1, c2], room);
    room.drawn[len..].copy_from_slice(salt);

    // Steps 5 to 14: k', B" and C' are what encapsulating u' would give. SHAKE must run through the
    // columns before a strip to reach it, so the strips are cut from the right.
    let (width, mut end, mut is_same) = (room.widest_strip(params), n, Mask::TRUE);
    let (mut encryption, mut rest) = Encryption::start(params, key.pk, key.pkh, room);
    while end > 0 {
        let (columns, mut rest) = (end.saturating_sub(width)..end, rest.lend());
        let all = rest.take::<u16>(NARROW * columns.len());
        let mut rows = all.chunks_mut(columns.len());
        encryption.strip(
            columns.clone(),
            &mut core::array::from_fn(|_| rows.next().expect("eight rows")),
            rest,
        );
        // Step 15: B" must be B'.
        for (row, packed) in all.chunks(columns.len()).zip(c1.chunks(c1.len() / NARROW)) {
            is_same &= packs_to(
                params,
                row,
                &packed[params.packed_len(columns.start / NARROW)..],
            );
        }
        end = columns.start;
    }
    // And C' must be C. Otherwise s takes the place of k'.
    let packed = rest.take(c2.len());
    encryption.finish(packed);
    is_same &= Mask::same_bytes(packed, c2);
    let k = &mut room.derived[params.seed_se_len()..];
    for (k, &s) in k.iter_mut().zip(key.s) {
        *k = is_same.select((*k).into(), s.into()) as u8;
    }
    // Step 16: ss = SHAKE(c1 || c2 || salt || k).
    hash(params, sponge(room.scratch), &[ciphertext, k], ss);
}

/// Steps 1 to 4 of Decapsulate: u' = Decode(C - B' S).
#[inline(never)]
fn decrypt(params: Params, s_transposed: &[u8], [c1, c2]: [&[u8]; 2], room: &mut Room) {
    unpack(params, c2, room.c.as_flattened_mut());
    for (row, packed) in room.c.iter_mut().zip(c1.chunks(c1.len() / NARROW)) {
        let (mut sums, piece) = ([0; NARROW], &mut parts(room.scratch).1[0]);
        for (index, packed) in packed
            .chunks(params.packed_len(TILE_COLUMNS / NARROW))
            .enumerate()
        {
            unpack(params, packed, piece);
            product::add_times_s(&mut sums, piece, TILE_COLUMNS * index, s_transposed);
        }
        for (entry, sum) in row.iter_mut().zip(sums) {
            *entry = entry.wrapping_sub(sum as u16);
        }
    }
    decode(
        params,
        room.c.as_flattened(),
        &mut room.drawn[..params.shared_secret_len()],
    );
}

/// Whether `packed` begins with Pack(`entries`).
#[inline(never)]
fn packs_to(params: Params, entries: &[u16], packed: &[u8]) -> Mask {
    let (mut is_same, ours) = (Mask::TRUE, &mut [0; 2 * NARROW][..params.packed_len(1)]);
    for (entries, theirs) in entries.chunks(NARROW).zip(packed.chunks(ours.len())) {
        pack(params, entries, ours);
        is_same &= Mask::same_bytes(ours, theirs);
    }
    is_same
}

/// Steps 3 to 13 of Encapsulate, which Decapsulate repeats.
///
/// S', E' and E" follow each other in one hash, by rows. A product needs S' by columns, so each of its
/// rows has a stream of its own. After a pass, each stream stands at the start of the next row, and the
/// last one at E'. That one is then opened again for row 0, so the streams take turns.
struct Encryption<'a> {
    params: Params,
    noise: Noise,
    pk: &'a [u8],
    u: &'a [u8],
    seed_se: &'a [u8],
    c: &'a mut [[u16; NARROW]; NARROW],
    streams: &'a mut [Stream; NARROW],
    /// The stream that stands at row 0.
    first: usize,
    scratch: &'a mut Scratch,
}

impl<'a> Encryption<'a> {
    /// Also gives the rest of the room.
    #[inline(always)]
    fn start(
        params: Params,
        pk: &'a [u8],
        pkh: &[u8],
        room: &'a mut Room,
    ) -> (Self, Workspace<'a>) {
        // Step 3: seedSE || k = SHAKE(pkh || u || salt).
        hash(
            params,
            sponge(room.scratch),
            &[pkh, room.drawn],
            room.derived,
        );
        let seed_se = &room.derived[..params.seed_se_len()];
        Reader(&mut room.streams[0], sponge(room.scratch)).open(params, &[&[0x96], seed_se]);
        for k in 1..NARROW {
            room.streams.copy_within(k - 1..k, k);
            Reader(&mut room.streams[k], sponge(room.scratch)).skip(params.n());
        }
        room.c.as_flattened_mut().fill(0);
        let encryption = Self {
            params,
            noise: params.noise(),
            pk,
            u: &room.drawn[..params.shared_secret_len()],
            seed_se,
            c: room.c,
            streams: room.streams,
            first: 0,
            scratch: room.scratch,
        };
        (encryption, room.rest.lend())
    }

    /// Steps 4 to 8: these columns of B' = S' A + E'. The strip at the left must come last. Its pass
    /// also does steps 10 to 12, V = S' B + E".
    #[inline(never)]
    fn strip(&mut self, columns: Range<usize>, sums: &mut Sums, room: Workspace) {
        let (params, is_last) = (self.params, columns.start == 0);
        let (seed_a, packed_b) = self.pk.split_at(SEED_A_LEN);
        let mut a = Source::new(params, seed_a, columns.clone(), room);
        sums.iter_mut().for_each(|row| row.fill(0));
        for (block, packed) in packed_b.chunks(params.packed_len(8)).enumerate() {
            let (shared, _, factors) = parts(self.scratch);
            for (k, factors) in factors.iter_mut().enumerate() {
                Reader(&mut self.streams[(self.first + k) % NARROW], sponge(shared))
                    .sample(&self.noise, factors);
            }
            a.add_rows(8 * block, sums, self.scratch);
            if is_last {
                product::add_rows_of_b(params, packed, self.c, self.scratch);
            }
        }

        self.first = (self.first + NARROW - 1) % NARROW;
        let errors = &mut Reader(&mut self.streams[self.first], sponge(self.scratch));
        errors.skip(columns.start);
        for (k, row) in sums.iter_mut().enumerate() {
            add_errors(errors, &self.noise, row);
            if is_last || k < NARROW - 1 {
                errors.skip(params.n() - columns.len());
            }
        }
        match is_last {
            true => add_errors(errors, &self.noise, self.c.as_flattened_mut()),
            false => errors.open(params, &[&[0x96], self.seed_se]),
        }
    }

    /// Step 13, C = V + Encode(u), and c2 = Pack(C).
    #[inline(always)]
    fn finish(self, c2: &mut [u8]) {
        add_encoded(self.params, self.u, self.c.as_flattened_mut());
        pack(self.params, self.c.as_flattened(), c2);
    }
}

#[inline(never)]
fn add_errors(errors: &mut Reader, noise: &Noise, sums: &mut [u16]) {
    let mut piece = [0; TILE_COLUMNS];
    for sums in sums.as_chunks_mut::<TILE_COLUMNS>().0 {
        errors.sample(noise, &mut piece);
        for (sum, error) in sums.iter_mut().zip(&piece) {
            *sum = sum.wrapping_add(*error);
        }
    }
}

/// The first of the two tests in `../check.rs`.
pub fn has_its_hash(params: Params, key: &SecretKey<&[u8]>, room: &mut Room) -> Mask {
    let pkh = &mut [0; MAX_SECRET_LEN][..params.shared_secret_len()];
    hash(params, sponge(room.scratch), &[key.pk], pkh);
    Mask::same_bytes(pkh, key.pkh)
}

/// The second: whether the sampler could have given S and B - A S.
pub fn is_short_solution(params: Params, key: &SecretKey<&[u8]>, room: &mut Room) -> Mask {
    let (seed_a, packed_b) = key.pk.split_at(SEED_A_LEN);
    let (largest, mut is_short) = (params.noise().largest(), Mask::TRUE);
    let mut a = Source::new(params, seed_a, 0..params.n(), room.rest.lend());
    let eights_of_s = key.s_transposed.as_chunks::<{ 2 * NARROW }>().0;
    for ((i, packed), s) in packed_b
        .chunks(params.packed_len(1))
        .enumerate()
        .zip(eights_of_s)
    {
        let mut e = [0; NARROW];
        unpack(params, packed, &mut e);
        for (entry, sum) in e
            .iter_mut()
            .zip(a.row_times_s(i, key.s_transposed, room.scratch))
        {
            *entry = entry.wrapping_sub(sum as u16);
        }
        let s = bytemuck::cast::<_, [u16; NARROW]>(*s).map(u16::from_le);
        is_short &= are_within(largest, 16, &s) & are_within(largest, params.log_q(), &e);
    }
    is_short
}
