//! A dispatch's workgroups, and the order in which they start.

#[derive(Clone, Copy)]
pub struct Grid {
    /// The workgroups of this dispatch.
    pub counts: [u32; 3],
    /// Where they lie in the launch's whole grid, and how large that is. The kernel does not see these.
    pub origin: [u32; 3],
    pub whole: [u32; 3],
}

impl Grid {
    pub fn of(counts: [u32; 3]) -> Grid {
        Grid { counts, origin: [0; 3], whole: counts }
    }

    /// With `random`, the order goes round the grid in steps that share no factor with its size. So it visits each
    /// workgroup once, and takes no memory.
    pub(super) fn workgroups(self, random: Option<&mut fastrand::Rng>) -> impl Iterator<Item = [u32; 3]> + use<> {
        let total = self.counts.iter().fold(1u64, |total, &count| total.saturating_mul(count.into()).min(1 << 62));
        let (mut next, mut step) = (0, 1);
        if let Some(random) = random.filter(|_| total > 1) {
            next = random.u64(..total);
            step = (random.u64(1..total)..total).find(|&step| shares_no_factor(step, total)).unwrap_or(1);
        }
        (0..total).map(move |_| {
            let id = coordinates(next, self.counts);
            next = (next + step) % total;
            id
        })
    }

    /// A workgroup's place in the whole grid, counted along x first.
    pub(super) fn number_of(&self, id: [u32; 3]) -> u32 {
        let along = |number: u32, axis: usize| {
            number.wrapping_mul(self.whole[axis]).wrapping_add(self.origin[axis].wrapping_add(id[axis]))
        };
        [2, 1, 0].into_iter().fold(0, along)
    }
}

pub fn coordinates(number: u64, size: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = size.map(|count| u64::from(count.max(1)));
    [number % width, number / width % height, number / width / height].map(|coordinate| coordinate as u32)
}

fn shares_no_factor(a: u64, b: u64) -> bool {
    if b == 0 { a == 1 } else { shares_no_factor(b, a % b) }
}
