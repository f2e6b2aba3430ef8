//! Ranking by time: how long a batch must be, which clock to believe, and who drops out when.
//!
//! A GPU's speed drifts, so times from different moments cannot be compared. Runners are ranked by their time
//! relative to the fastest of the same round, and the times that are reported are those ratios at a typical pace.

use crate::runtime::Timed;
use std::cmp::Ordering;

/// For each round, how many times slower than the leader a runner may be and still go on. The first times are taken
/// between compilations, with the GPU's clock wherever it happens to be, so they only weed out the hopeless.
pub const MARGINS: [f64; 6] = [8.0, 2.0, 1.2, 1.1, 1.05, 1.03];

/// Timestamps may be rounded to 0.1 ms, and the wall clock jitters by about a millisecond.
const BATCH_MS_ON_GPU: f64 = 4.0;
const BATCH_MS_ON_WALL: f64 = 16.0;
const WARM_UP_MS: f64 = 200.0;
/// Keeps the recording of one batch to a few milliseconds of the page's time.
const MOST_LAUNCHES_IN_BATCH: u64 = 2000;
/// What a launch costs the browser. Work that is shorter on the GPU is no faster in a real chain.
const LAUNCH_MS: f64 = 0.004;
/// A single sample of this length cannot be noise, so a loser by it is not timed again.
const CONVINCING_MS: f64 = 250.0;
/// A sample that is this many times as long as a later one was held up by something else, and is discarded.
const STALL: f64 = 2.0;

pub struct Runner {
    pub candidate: usize,
    pub repetitions: u64,
    launches: u64,
    /// Milliseconds for one repetition, in rising order.
    samples: Vec<f64>,
    latest: f64,
    /// For each round that it ran in, its cost over the least of that round, in rising order.
    ratios: Vec<f64>,
}

impl Runner {
    pub fn new(candidate: usize, launches: u64) -> Runner {
        Runner { candidate, repetitions: 1, launches, samples: Vec::new(), latest: f64::INFINITY, ratios: Vec::new() }
    }

    /// Returns false if the batch was too short to count, having lengthened the next one.
    pub fn take_sample(&mut self, timed: &Timed, idle_wait_ms: f64) -> bool {
        let (ms, wanted) = match gpu_ms(timed) {
            Some(ms) => (ms, BATCH_MS_ON_GPU),
            None => ((timed.wall - idle_wait_ms).max(timed.wall / 16.0), BATCH_MS_ON_WALL),
        };
        let most = (MOST_LAUNCHES_IN_BATCH / self.launches.max(1)).max(1);
        let repetitions = self.repetitions as f64;
        if ms < wanted * 0.7 && self.repetitions < most {
            let growth = (wanted / ms).clamp(1.0, 32.0);
            self.repetitions = ((repetitions * growth) as u64).clamp(self.repetitions + 1, most);
            self.samples.retain(|&earlier| earlier < STALL * ms / repetitions);
            return false;
        }
        self.latest = ms / repetitions;
        insert_in_order(&mut self.samples, self.latest);
        true
    }

    fn ms(&self) -> f64 {
        lower_median(&self.samples).unwrap_or(f64::INFINITY)
    }

    pub fn batches_to_warm_up(&self) -> usize {
        (WARM_UP_MS / (self.ms() * self.repetitions as f64).max(BATCH_MS_ON_GPU)) as usize
    }

    /// A batch of a single repetition may be nothing but one stall, so such a runner needs a sample more.
    fn may_be_misjudged(&self, leader_ms: f64) -> bool {
        self.samples.len() < 2 + usize::from(self.repetitions == 1) && self.ms() < CONVINCING_MS + leader_ms
    }

    /// What a repetition that takes `ms` on the GPU costs in a real chain, where its launches take time too.
    fn cost(&self, ms: f64) -> f64 {
        ms.max(self.launches as f64 * LAUNCH_MS + ms / 4.0)
    }

    /// How many times slower than the fastest it typically is. Before its first round, this goes by the sample with
    /// which it entered.
    fn ratio(&self, least_on_entry: Option<f64>) -> f64 {
        lower_median(&self.ratios).unwrap_or_else(|| self.cost(self.ms()) / least_on_entry.unwrap_or(1.0))
    }
}

#[derive(Default)]
pub struct Race {
    pub running: Vec<Runner>,
    dropped: Vec<Runner>,
    /// The least cost among the samples with which the runners entered.
    least_on_entry: Option<f64>,
    /// The least cost of each round, in rising order.
    least_of_rounds: Vec<f64>,
}

impl Race {
    /// The runner must have taken a sample.
    pub fn enter(&mut self, runner: Runner) {
        let cost = runner.cost(runner.ms());
        self.least_on_entry = Some(self.least_on_entry.map_or(cost, |least| least.min(cost)));
        self.running.push(runner);
    }

    /// Call this when everyone who is still running has taken one sample more.
    pub fn end_round(&mut self) {
        let least = self.running.iter().map(|runner| runner.cost(runner.latest)).fold(f64::INFINITY, f64::min);
        insert_in_order(&mut self.least_of_rounds, least);
        for runner in &mut self.running {
            let ratio = runner.cost(runner.latest) / least;
            insert_in_order(&mut runner.ratios, ratio);
        }
    }

    pub fn drop_losers(&mut self, margin: f64) {
        let Some(leader) = self.running.iter().min_by(|one, other| self.compare(one, other)) else { return };
        let (most_ratio, most_ms) = (leader.ratio(self.least_on_entry) * margin, leader.ms() * margin);
        let goes_on =
            |runner: &Runner| runner.ratio(self.least_on_entry) <= most_ratio || runner.may_be_misjudged(most_ms);
        self.dropped.extend(self.running.extract_if(.., |runner| !goes_on(runner)));
    }

    /// Every candidate that entered and its time in milliseconds, the fastest first.
    pub fn ranking(&self) -> Vec<(usize, f64)> {
        let pace = lower_median(&self.least_of_rounds).or(self.least_on_entry).unwrap_or_default();
        let mut runners: Vec<&Runner> = self.running.iter().chain(&self.dropped).collect();
        runners.sort_by(|one, other| self.compare(one, other));
        runners.into_iter().map(|runner| (runner.candidate, runner.ratio(self.least_on_entry) * pace)).collect()
    }

    fn compare(&self, one: &Runner, other: &Runner) -> Ordering {
        one.ratio(self.least_on_entry)
            .total_cmp(&other.ratio(self.least_on_entry))
            .then(one.ms().total_cmp(&other.ms()))
    }
}

/// The GPU's own time for a batch, unless its timestamps are missing, run backwards or are impossibly far apart.
pub fn gpu_ms(timed: &Timed) -> Option<f64> {
    timed.on_gpu.filter(|&ms| ms > 0.0 && ms <= timed.wall + 0.2)
}

fn insert_in_order(values: &mut Vec<f64>, value: f64) {
    values.insert(values.partition_point(|&earlier| earlier < value), value);
}

/// Of two middle values this takes the lower, since noise mostly adds time.
fn lower_median(in_order: &[f64]) -> Option<f64> {
    in_order.get(in_order.len().saturating_sub(1) / 2).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Races kernels of the given true times. `time` gets a candidate and how long its batch truly takes.
    fn ranking(true_ms: &[f64], idle_wait_ms: f64, mut time: impl FnMut(usize, f64) -> Timed) -> Vec<(usize, f64)> {
        let mut sample = |runner: &mut Runner| loop {
            let timed = time(runner.candidate, true_ms[runner.candidate] * runner.repetitions as f64);
            if runner.take_sample(&timed, idle_wait_ms) {
                break;
            }
        };
        let mut race = Race::default();
        for candidate in 0..true_ms.len() {
            let mut runner = Runner::new(candidate, 1);
            sample(&mut runner);
            race.enter(runner);
        }
        for margin in MARGINS {
            race.drop_losers(margin);
            race.running.iter_mut().for_each(&mut sample);
            race.end_round();
        }
        race.ranking()
    }

    fn on_gpu(ms: f64) -> Timed {
        Timed { wall: ms + 1.0, on_gpu: Some(ms) }
    }

    #[test]
    fn a_fast_runner_outlives_stalls_in_its_first_two_batches() {
        let mut stalls = [100.0, 30.0].into_iter();
        let time = |candidate, ms| {
            let stall = if candidate == 1 { stalls.next().unwrap_or(0.0) } else { 0.0 };
            Timed { wall: ms + stall, on_gpu: None }
        };
        assert_eq!(ranking(&[20.0, 1.0], 0.0, time)[0].0, 1);
    }

    #[test]
    fn the_fastest_wins_although_the_clock_drops_after_its_rival_was_timed() {
        let mut slowdowns = [1.0, 5.0, 5.0, 5.0].into_iter();
        assert_eq!(ranking(&[12.0, 10.0], 1.0, |_, ms| on_gpu(ms * slowdowns.next().unwrap_or(1.0)))[0].0, 1);
    }

    #[test]
    fn reported_times_keep_their_true_ratios_although_the_gpu_slows_down_as_runners_drop_out() {
        let true_ms = [11.5, 10.0, 15.0, 10.2];
        let mut batches = 0..;
        let ranking = ranking(&true_ms, 1.0, |_, ms| on_gpu(if batches.next() < Some(8) { ms } else { ms * 3.0 }));
        assert_eq!(ranking.iter().map(|&(candidate, _)| candidate).collect::<Vec<_>>(), [1, 3, 0, 2]);
        for &(candidate, ms) in &ranking {
            assert!((ms / ranking[0].1 - true_ms[candidate] / 10.0).abs() < 1e-9, "{ranking:?}");
        }
    }

    #[test]
    fn the_fastest_wins_with_rounded_missing_or_backward_timestamps() {
        let rounded = |ms: f64, random: &mut fastrand::Rng| Some(((ms + random.f64() * 0.1) * 10.0).floor() / 10.0);
        let missing = |_, _: &mut fastrand::Rng| None;
        let erratic = |ms: f64, random: &mut fastrand::Rng| Some([ms, ms, -ms, 1e9][random.usize(..4)]);
        for clock in [rounded, missing, erratic] {
            for seed in 0..200 {
                let mut random = fastrand::Rng::with_seed(seed);
                let time = |_, ms| Timed { wall: ms + 1.0 + random.f64(), on_gpu: clock(ms, &mut random) };
                let ranking = ranking(&[0.4, 0.026, 0.02, 0.024], 1.0, time);
                assert_eq!(ranking[0].0, 2, "seed {seed}");
                assert!(ranking.is_sorted_by_key(|&(_, ms)| ms), "seed {seed}");
            }
        }
    }
}
