//! The races of one size, and the figures that follow from their times.

use std::{cell::RefCell, collections::BTreeMap};

use goppa::Backend;
use goppa_kit::race::{Figures, Plan, Runner, Times, check_agreement, race};

use crate::{
    Operation,
    contender::{BATCH, Contender, Seed},
    floor,
    generator::Source,
    libmceliece,
    ours::Goppa,
    pq_mceliece, pqclean,
};

/// Without `f` the number of attempts varies widely with the seed, so all sides get the same ones.
const SYSTEMATIC_SEEDS: usize = 20;

/// A batch long enough that each of two threads has whole groups.
const LONG_BATCH: usize = 1024;

/// The shortest batch, and those at which a batch begins to be done in groups, or to need two.
const SHORT_BATCHES: [usize; 8] = [2, 6, 12, 17, 24, 32, 40, 70];

/// The runner that stands for the least an operation can cost.
const FLOOR: &str = "floor";

/// Every library at one size, all with the same key pair.
pub struct Field {
    size: String,
    /// Every vector back end that this CPU runs, the best first.
    ours: Vec<Goppa>,
    peers: [Box<dyn Contender>; 3],
}

impl Field {
    pub fn new(size: &str) -> Self {
        let seed: Seed = rand::random();
        let backends = [Backend::Gfni, Backend::Avx512, Backend::Avx2];
        let field = Self {
            size: size.to_owned(),
            ours: backends
                .into_iter()
                .filter(|backend| backend.is_available())
                .map(|backend| Goppa::new(size, &seed, backend))
                .collect(),
            peers: [
                pqclean::contender(size, &seed),
                pq_mceliece::contender(size, &seed),
                libmceliece::contender(size, &seed),
            ],
        };
        let sides = Vec::from_iter(field.contenders());
        check_agreement(
            &sides,
            |side| side.name(),
            |side| side.seal(),
            |side, bytes| side.open(bytes),
        );
        field
    }

    fn contenders(&self) -> impl Iterator<Item = &dyn Contender> {
        let ours = self.ours.iter().map(|ours| ours as &dyn Contender);
        ours.chain(self.peers.iter().map(Box::as_ref))
    }

    fn runners<'a>(&'a self, call: &'a impl Fn(&dyn Contender, usize)) -> Vec<Runner<'a>> {
        let runner = |side: &'a dyn Contender| -> Runner<'a> {
            (side.name(), Box::new(move |index| call(side, index)))
        };
        self.contenders().map(runner).collect()
    }

    pub fn measure(&self, operation: Operation, figures: &mut Figures) {
        let best = &self.ours[0];
        let mut row = Row {
            field: self,
            figures,
        };
        match operation {
            Operation::Keygen => {
                let mut runners = self.runners(&|side, _| side.generate());
                runners.push((FLOOR, Box::new(|_| floor::keygen(&self.size))));
                row.compare_with_floor("f.keygen", &race(Plan::singles(15), runners));
            }
            Operation::KeygenSystematic => {
                let keys = RefCell::new(vec![Vec::new(); SYSTEMATIC_SEEDS]);
                let generate = |side: &dyn Contender, index: usize| {
                    let seed = std::array::from_fn(|i| (index + 8 * i) as u8);
                    let key = side.generate_systematic(&seed);
                    keys.borrow_mut()[index].push(key);
                };
                let times = race(Plan::singles(SYSTEMATIC_SEEDS), self.runners(&generate));
                let agree = |keys: &Vec<Vec<u8>>| keys.iter().all(|key| *key == keys[0]);
                assert!(
                    keys.borrow().iter().all(agree),
                    "one seed gave different keys"
                );
                row.compare(".keygen", |name| times[name].mean);
            }
            Operation::Encap | Operation::EncapCheap => {
                let (key, source) = match operation {
                    Operation::Encap => ("f.encap", Source::System),
                    _ => ("f.encap_cheap", Source::Cheap),
                };
                // Each further sampling attempt adds a step to the time. At 6688128 just half the calls
                // need over two, so the median stands on the edge of a step: the mean is the steadier.
                let encapsulate = |side: &dyn Contender, _| side.encapsulate(source);
                let mut runners = self.runners(&encapsulate);
                let read_key = |_| floor::read_once(best.public.as_bytes());
                runners.push((FLOOR, Box::new(read_key)));
                let times = race(Plan::bursts(500, 32), runners);
                row.compare_with_floor(key, &times);
                let peer = self.fastest_peer(|name| times[name].mean);
                row.put(
                    &format!("{key}.mean_speedup"),
                    peer / times[best.name()].mean,
                );
            }
            Operation::Decap => {
                let mut runners = self.runners(&|side, index| side.decapsulate(index % BATCH));
                runners.push((FLOOR, Box::new(|_| floor::decap(&self.size))));
                row.compare_with_floor("f.decap", &race(Plan::bursts(100, 16), runners));
            }
            Operation::DecapPrepared => {
                let runners = self.runners(&|side, index| side.decapsulate_prepared(index % BATCH));
                let times = race(Plan::bursts(100, 16), runners);
                row.compare("f.decap_prepared", |name| times[name].median);
            }
            Operation::EncapBatch => {
                let single = |_| best.encapsulate(Source::System);
                let batch: Batch = |side, count| side.encapsulate_batch(count);
                row.batches(
                    "f.encap_batch",
                    single,
                    batch,
                    Goppa::encapsulate_on_threads,
                );
            }
            Operation::DecapBatch => {
                let single = |index| best.decapsulate_prepared(index % BATCH);
                let batch: Batch = |side, count| side.decapsulate_batch(count);
                row.batches(
                    "f.decap_batch",
                    single,
                    batch,
                    Goppa::decapsulate_on_threads,
                );
            }
            Operation::Shake256 => {}
        }
    }

    fn fastest_peer(&self, time: impl Fn(&str) -> f64) -> f64 {
        self.peers
            .iter()
            .map(|peer| time(peer.name()))
            .fold(f64::INFINITY, f64::min)
    }
}

/// Writes one size's figures.
struct Row<'a> {
    field: &'a Field,
    figures: &'a mut Figures,
}

impl Row<'_> {
    fn put(&mut self, key: &str, value: f64) {
        self.figures
            .insert(format!("mceliece{}{key}", self.field.size), value);
    }

    /// Records each side's time, and our speed over the fastest peer's.
    fn compare(&mut self, key: &str, time: impl Fn(&str) -> f64) {
        let field = self.field;
        for name in field.peers.iter().map(|peer| peer.name()) {
            self.put(&format!("{key}.{name}_microseconds"), time(name));
        }
        let peer = field.fastest_peer(&time);
        let named = field
            .ours
            .iter()
            .map(|ours| (format!("{}_", ours.name()), ours.name()));
        for (prefix, name) in named.chain([(String::new(), field.ours[0].name())]) {
            self.put(&format!("{key}.{prefix}microseconds"), time(name));
            self.put(&format!("{key}.{prefix}speedup"), peer / time(name));
        }
    }

    /// Compares medians, and also records the floor's and our distance from it.
    fn compare_with_floor(&mut self, key: &str, times: &BTreeMap<&str, Times>) {
        self.compare(key, |name| times[name].median);
        let (ours, floor) = (times[self.field.ours[0].name()].median, times[FLOOR].median);
        self.put(&format!("{key}.floor_microseconds"), floor);
        self.put(&format!("{key}.over_floor"), ours / floor);
    }

    /// Races a batch call against the peers, against itself on two threads, and against single calls.
    fn batches(
        &mut self,
        key: &str,
        single: impl Fn(usize),
        batch: Batch,
        on_threads: fn(&Goppa, usize),
    ) {
        let (field, long_key) = (self.field, format!("{key}_{LONG_BATCH}"));
        let best = &field.ours[0];
        for (key, count, plan) in [
            (key, BATCH, Plan::bursts(15, 4)),
            (&long_key, LONG_BATCH, Plan::singles(7)),
        ] {
            let times = race(plan, field.runners(&|side, _| batch(side, count)));
            self.compare(key, |name| times[name].median / count as f64);

            // Long turns, as under a server's load: the system takes milliseconds to spread woken threads.
            let plan = Plan::bursts(15, 4 * LONG_BATCH / count);
            let gain = gain(plan, |_| batch(best, count), |_| on_threads(best, count));
            self.put(&format!("{key}.two_thread_speedup"), gain);
        }
        let gains = SHORT_BATCHES.map(|count| {
            gain(
                Plan::bursts(30, 3),
                |_| (0..count).for_each(&single),
                |_| batch(best, count),
            )
        });
        let least = gains.into_iter().fold(f64::INFINITY, f64::min);
        self.put(&format!("{key}.least_gain_when_short"), least);
    }
}

/// Makes a side's batch call on so many items.
type Batch = fn(&dyn Contender, usize);

/// The time of `before` over that of `after`.
fn gain(plan: Plan, before: impl FnMut(usize), after: impl FnMut(usize)) -> f64 {
    let times = race(
        plan,
        vec![("before", Box::new(before)), ("after", Box::new(after))],
    );
    times["before"].median / times["after"].median
}
