//! A file's payload: chunks under ChaCha20-Poly1305, in the construction STREAM (c2sp.org/age).
//!
//! A chunk's nonce is its number, and then a byte that tells whether it is the last. So chunks are
//! independent, and any number of workers can do the same three steps: read a batch of chunks,
//! convert it, and write it when the batch before has been written. No worker waits for input while
//! it holds output, so a slow pipe gets each chunk as soon as it would from one worker.
//!
//! Channels and threads take whatever lies on the stack to the heap, in their padding. So the key
//! is on the stack only under a guard of its own, inside which neither is made.

use std::{
    io::{self, Read, Write},
    mem,
    num::NonZero,
    panic,
    sync::{
        Mutex,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit, Nonce, aead::inout::InOutBuf};
use zeroize::Zeroizing;

use crate::{Error, guarded};

/// The plaintext in each chunk but the last.
pub(crate) const CHUNK_LEN: usize = 64 << 10;
const TAG_LEN: usize = 16;
const SEALED_LEN: usize = CHUNK_LEN + TAG_LEN;

/// Enough that threads seldom meet, and few enough to stay in a core's own cache.
const CHUNKS_PER_BATCH: usize = 4;
/// One thread reads at a time, and that keeps about this many busy.
const MAX_THREADS: usize = 4;
/// Twice what a worker may use.
const THREAD_STACK: usize = 256 << 10;

/// The key of the chunks, boxed so that a move leaves no copy.
pub(crate) type Key = Box<Zeroizing<[u8; 32]>>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Seal,
    Open,
}

impl Direction {
    /// The length of a chunk that is read, and how much must follow it. Only a byte beyond a full
    /// chunk of plaintext shows that it is not the last.
    fn input_lens(self) -> (usize, usize) {
        match self {
            Self::Seal => (CHUNK_LEN, 1),
            Self::Open => (SEALED_LEN, 0),
        }
    }
}

/// [`Payload::transfer`] or [`Payload::transfer_on_threads`].
pub(crate) type Transfer<R, W> = fn(&Payload<R, W>) -> Result<(), Error>;

/// One payload on its way from `R` to `W`. The caller holds the guard that wipes its own stack.
pub(crate) struct Payload<R, W> {
    key: Key,
    direction: Direction,
    feed: Mutex<Feed<R>>,
    output: Mutex<W>,
}

impl<R: Read, W: Write> Payload<R, W> {
    pub(crate) fn new(key: Key, direction: Direction, input: R, output: W) -> Self {
        let (start, next_turn) = mpsc::channel();
        let _ = start.send(Progress::Going);
        Self {
            key,
            direction,
            feed: Mutex::new(Feed {
                input: Some(input),
                carried: Buffer::new(SEALED_LEN),
                next_chunk: 0,
                next_turn,
            }),
            output: Mutex::new(output),
        }
    }

    /// Does all the work on the caller's thread.
    pub(crate) fn transfer(&self) -> Result<(), Error> {
        self.work(1, || ())
    }

    pub(crate) fn into_output(self) -> W {
        let output = self.output.into_inner();
        output.expect("a worker's panic is passed on before this")
    }

    /// Takes batches until there is none left for this worker, and calls `if_long` after its first
    /// one that is full. Only the worker whose turn it is fails, so the first fault is the one reported.
    fn work(&self, chunks: usize, if_long: impl FnOnce()) -> Result<(), Error> {
        let (chunk_len, beyond) = self.direction.input_lens();
        let mut source = Buffer::new(chunks * chunk_len + beyond);
        let mut target = Buffer::new(chunks * SEALED_LEN);
        let mut if_long = Some(if_long);
        loop {
            let feed = self.feed.lock().ok();
            let Some(batch) = feed.and_then(|mut feed| feed.take(self.direction, &mut source))
            else {
                return Ok(());
            };
            let progress = guarded(|| match self.direction {
                Direction::Seal => self.seal(&batch, source.held(), &mut target),
                Direction::Open => self.open(batch.first, source.held(), &mut target),
            });
            // A worker that fails or panics never passes on the turn, which stops all the others.
            let Ok(before) = batch.turn.recv() else {
                return Ok(());
            };
            let is_tail = batch.is_tail.map_err(Error::unpack)?;
            let progress = match before {
                Progress::Going => self.write(target.held()).map(|()| progress)?,
                _ if source.held().is_empty() => before,
                _ => Progress::Forged,
            };
            match progress {
                Progress::Forged => return Err(Error::damaged("its contents fail authentication")),
                Progress::Going if is_tail => {
                    return Err(Error::damaged("its last chunk is missing"));
                }
                _ => drop(batch.pass.send(progress)),
            }
            if let Some(if_long) = if_long.take_if(|_| !is_tail) {
                if_long();
            }
        }
    }

    fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        let mut output = self.output.lock().expect("no turn follows a panic");
        output.write_all(bytes).map_err(Error::Write)
    }

    fn cipher(&self) -> ChaCha20Poly1305 {
        ChaCha20Poly1305::new((&**self.key).into())
    }

    fn seal(&self, batch: &Batch, plain: &[u8], target: &mut Buffer) -> Progress {
        let is_last = matches!(batch.is_tail, Ok(true));
        // Only an empty file has an empty chunk.
        let empty = (is_last && plain.is_empty()).then_some(plain);
        target.len = 0;
        for (number, chunk) in (batch.first..).zip(plain.chunks(CHUNK_LEN).chain(empty)) {
            let (sealed, tag) = target.spare()[..chunk.len() + TAG_LEN].split_at_mut(chunk.len());
            let text = InOutBuf::new(chunk, sealed).expect("the lengths are equal");
            let sum = (self.cipher()).encrypt_inout_detached(&nonce(number, is_last), &[], text);
            tag.copy_from_slice(&sum.expect("a chunk is far below the cipher's limit"));
            target.len += chunk.len() + TAG_LEN;
        }
        match is_last {
            true => Progress::Ended,
            false => Progress::Going,
        }
    }

    /// Leaves in `target` the plaintext of the chunks before any forged one.
    fn open(&self, first: u64, sealed: &[u8], target: &mut Buffer) -> Progress {
        let mut progress = Progress::Going;
        target.len = 0;
        for (number, chunk) in (first..).zip(sealed.chunks(SEALED_LEN)) {
            let parts = chunk.split_last_chunk::<TAG_LEN>();
            let Some((text, tag)) = parts.filter(|_| progress == Progress::Going) else {
                return Progress::Forged;
            };
            let mut opens = |is_last| {
                let plain = &mut target.spare()[..text.len()];
                let text = InOutBuf::new(text, plain).expect("the lengths are equal");
                let nonce = nonce(number, is_last);
                let opened = (self.cipher()).decrypt_inout_detached(&nonce, &[], text, tag.into());
                opened.is_ok()
            };
            // A full chunk may be the last one too.
            progress = if text.len() == CHUNK_LEN && opens(false) {
                Progress::Going
            } else if (number == 0 || !text.is_empty()) && opens(true) {
                Progress::Ended
            } else {
                return Progress::Forged;
            };
            target.len += text.len();
        }
        progress
    }
}

impl<R: Read + Send, W: Write + Send> Payload<R, W> {
    /// Shares a payload of more than a chunk with other threads, all of which end before this returns.
    pub(crate) fn transfer_on_threads(&self) -> Result<(), Error> {
        thread::scope(|scope| {
            let mut helpers = Vec::new();
            let own = self.work(CHUNKS_PER_BATCH, || {
                let cores = thread::available_parallelism().map_or(1, NonZero::get);
                for _ in 1..cores.min(MAX_THREADS) {
                    let help = || guarded(|| self.work(CHUNKS_PER_BATCH, || ()));
                    let helper = thread::Builder::new().stack_size(THREAD_STACK);
                    // The work goes on without a thread that the system refuses.
                    helpers.extend(helper.spawn_scoped(scope, help));
                }
            });
            helpers.into_iter().fold(own, |result, helper| {
                let theirs = helper.join();
                result.and(theirs.unwrap_or_else(|cause| panic::resume_unwind(cause)))
            })
        })
    }
}

fn nonce(number: u64, is_last: bool) -> Nonce {
    let mut nonce = Nonce::default();
    nonce[3..11].copy_from_slice(&number.to_be_bytes());
    nonce[11] = is_last.into();
    nonce
}

/// Where a payload stands after some chunks.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Going,
    /// Its last chunk has passed.
    Ended,
    Forged,
}

/// The input, which hands out batches in order.
struct Feed<R> {
    /// Gone once it has ended or failed, since a terminal reports its end only once.
    input: Option<R>,
    /// What was read beyond the latest batch.
    carried: Buffer,
    next_chunk: u64,
    next_turn: Receiver<Progress>,
}

/// Some full chunks, or else the tail: what is left when the input ends, which may be nothing.
struct Batch {
    /// The first chunk's number.
    first: u64,
    is_tail: io::Result<bool>,
    /// Tells that the batch before has been written.
    turn: Receiver<Progress>,
    /// Tells the next batch the same.
    pass: Sender<Progress>,
}

impl<R: Read> Feed<R> {
    /// Waits for one chunk, and takes as many more as came with it.
    fn take(&mut self, direction: Direction, source: &mut Buffer) -> Option<Batch> {
        let (chunk_len, beyond) = direction.input_lens();
        let mut input = self.input.take()?;
        source.hold(self.carried.held());
        let is_tail = source.fill_to(chunk_len + beyond, &mut input);
        let first = self.next_chunk;
        if let Ok(false) = is_tail {
            let chunks = (source.len - beyond) / chunk_len;
            self.carried.hold(&source.held()[chunks * chunk_len..]);
            source.len = chunks * chunk_len;
            self.next_chunk += chunks as u64;
            self.input = Some(input);
        } else if is_tail.is_err() {
            source.len = 0;
        }
        let (pass, next_turn) = mpsc::channel();
        Some(Batch {
            first,
            is_tail,
            turn: mem::replace(&mut self.next_turn, next_turn),
            pass,
        })
    }
}

/// Room that may hold plaintext, and is wiped on drop.
struct Buffer {
    room: Box<[u8]>,
    len: usize,
}

impl Buffer {
    fn new(capacity: usize) -> Self {
        let room = vec![0; capacity].into();
        Self { room, len: 0 }
    }

    fn held(&self) -> &[u8] {
        &self.room[..self.len]
    }

    fn spare(&mut self) -> &mut [u8] {
        &mut self.room[self.len..]
    }

    fn hold(&mut self, bytes: &[u8]) {
        self.room[..bytes.len()].copy_from_slice(bytes);
        self.len = bytes.len();
    }

    /// Reads until at least `len` bytes are held, and tells whether `input` ended before that.
    fn fill_to(&mut self, len: usize, input: &mut impl Read) -> io::Result<bool> {
        while self.len < len {
            match input.read(self.spare())? {
                0 => return Ok(true),
                count => self.len += count,
            }
        }
        Ok(false)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        goppa_arch::wipe(&mut self.room);
    }
}

/// The caller's input. Its errors are packed, so that they are not taken for damage.
pub(crate) struct Marked<R>(pub(crate) R);

impl<R: Read> Read for Marked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => return read.map_err(|error| Error::Read(error).pack()),
            }
        }
    }
}

/// No writer makes this payload, so it is sealed here.
#[test]
fn an_empty_last_chunk_stands_only_alone() {
    let (key, mut sealed) = ([7; 32], Vec::new());
    for (number, len) in [(0, CHUNK_LEN), (1, 0)] {
        let (cipher, mut text) = (ChaCha20Poly1305::new(&key.into()), vec![0; len]);
        let tag = cipher.encrypt_inout_detached(&nonce(number, len == 0), &[], (&mut *text).into());
        sealed.extend([text, tag.unwrap().to_vec()].concat());
    }
    let payload = Payload::new(
        Box::new(key.into()),
        Direction::Open,
        &sealed[..],
        Vec::new(),
    );
    assert!(matches!(payload.transfer(), Err(Error::Damaged(_))));
    assert_eq!(payload.into_output().len(), CHUNK_LEN);
}
