//! Ranking by time: how long a batch must be, which clock to believe, and who drops out when.

use crate::runtime::Timed;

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
/// A sample this many times as long as a later one was held up.
const STALL: f64 = 2.0;

pub struct Runner {
    pub candidate: usize,
    pub repetitions: u64,
    launches: u64,
    /// Milliseconds for one repetition, in rising order.
    samples: Vec<f64>,
    latest: f64,
    /// Its cost over the least of each round, in rising order. A GPU's speed drifts from one round to the next.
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

    pub fn ms(&self) -> f64 {
        lower_median(&self.samples).unwrap_or(f64::INFINITY)
    }

    pub fn batches_to_warm_up(&self) -> usize {
        (WARM_UP_MS / (self.ms() * self.repetitions as f64).max(BATCH_MS_ON_GPU)) as usize
    }

    /// One stall can make up all of a single repetition's time, so those need a sample more.
    fn may_be_misjudged(&self, leader_ms: f64) -> bool {
        self.samples.len() < 2 + usize::from(self.repetitions == 1) && self.ms() < CONVINCING_MS + leader_ms
    }

    fn cost(&self, ms: f64) -> f64 {
        ms.max(self.launches as f64 * LAUNCH_MS + ms / 4.0)
    }

    /// Less is better. All runners have been through the same rounds, so theirs are of one kind.
    fn standing(&self) -> f64 {
        lower_median(&self.ratios).unwrap_or(self.cost(self.ms()))
    }
}

/// Missing, backwards and impossible timestamps all leave the wall clock.
pub fn gpu_ms(timed: &Timed) -> Option<f64> {
    timed.on_gpu.filter(|&ms| ms > 0.0 && ms <= timed.wall + 0.2)
}

fn insert_in_order(values: &mut Vec<f64>, value: f64) {
    values.insert(values.partition_point(|&earlier| earlier < value), value);
}

/// The lower, since noise mostly adds time.
fn lower_median(in_order: &[f64]) -> Option<f64> {
    in_order.get(in_order.len().saturating_sub(1) / 2).copied()
}

/// After every runner has taken one sample more.
pub fn end_round(runners: &mut [Runner]) {
    let least = runners.iter().fold(f64::INFINITY, |least, runner| least.min(runner.cost(runner.latest)));
    for runner in runners {
        let ratio = runner.cost(runner.latest) / least;
        insert_in_order(&mut runner.ratios, ratio);
    }
}

pub fn leader(runners: &[Runner]) -> Option<&Runner> {
    let rank = |runner: &Runner| (runner.standing(), runner.ms());
    runners.iter().reduce(|best, runner| if rank(runner) < rank(best) { runner } else { best })
}

pub fn drop_losers(runners: &mut Vec<Runner>, margin: f64) {
    let (standing, ms) = leader(runners).map_or((0.0, 0.0), |leader| (leader.standing(), leader.ms()));
    runners.retain(|runner| runner.standing() <= standing * margin || runner.may_be_misjudged(ms * margin));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Races kernels of the given true times on a simulated device, and returns the winner.
    fn winner(true_ms: &[f64], clock: fn(f64, &mut fastrand::Rng) -> Option<f64>, seed: u64) -> usize {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut runners: Vec<Runner> = (0..true_ms.len()).map(|candidate| Runner::new(candidate, 1)).collect();
        for margin in MARGINS {
            for runner in &mut runners {
                loop {
                    let ms = true_ms[runner.candidate] * runner.repetitions as f64;
                    let timed = Timed { wall: ms + 1.0 + random.f64(), on_gpu: clock(ms, &mut random) };
                    if runner.take_sample(&timed, 1.0) {
                        break;
                    }
                }
            }
            end_round(&mut runners);
            drop_losers(&mut runners, margin);
        }
        leader(&runners).unwrap().candidate
    }

    #[test]
    fn a_fast_runner_outlives_stalls_in_its_first_two_batches() {
        let mut runners = vec![Runner::new(0, 1), Runner::new(1, 1)];
        let mut stalls = [100.0, 30.0].into_iter();
        for margin in MARGINS {
            for runner in &mut runners {
                loop {
                    let stall = if runner.candidate == 1 { stalls.next().unwrap_or(0.0) } else { 0.0 };
                    let wall = [20.0, 1.0][runner.candidate] * runner.repetitions as f64 + stall;
                    if runner.take_sample(&Timed { wall, on_gpu: None }, 0.0) {
                        break;
                    }
                }
            }
            end_round(&mut runners);
            drop_losers(&mut runners, margin);
        }
        assert_eq!(leader(&runners).unwrap().candidate, 1);
    }

    #[test]
    fn the_fastest_wins_although_the_clock_drops_after_its_rival_was_timed() {
        let mut runners = vec![Runner::new(0, 1), Runner::new(1, 1)];
        let mut slowdowns = [1.0, 5.0, 5.0, 5.0].into_iter();
        for (round, margin) in MARGINS.into_iter().enumerate() {
            for runner in &mut runners {
                let ms = [12.0, 10.0][runner.candidate] * slowdowns.next().unwrap_or(1.0);
                assert!(runner.take_sample(&Timed { wall: ms + 1.0, on_gpu: Some(ms) }, 1.0));
            }
            if round > 0 {
                end_round(&mut runners);
            }
            drop_losers(&mut runners, margin);
        }
        assert_eq!(leader(&runners).unwrap().candidate, 1);
    }

    #[test]
    fn the_fastest_wins_with_rounded_missing_or_backward_timestamps() {
        let rounded = |ms: f64, random: &mut fastrand::Rng| Some(((ms + random.f64() * 0.1) * 10.0).floor() / 10.0);
        let missing = |_, _: &mut fastrand::Rng| None;
        let erratic = |ms: f64, random: &mut fastrand::Rng| Some([ms, ms, -ms, 1e9][random.usize(..4)]);
        for clock in [rounded, missing, erratic] {
            for seed in 0..200 {
                assert_eq!(winner(&[0.4, 0.026, 0.02, 0.024], clock, seed), 2, "seed {seed}");
            }
        }
    }
}
