//! A dry buffer's bytes. Only what was written takes memory: fills are kept as a word, and copies share their source.

use crate::error::Result;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// Disjoint extents, by their ends. Whatever no extent covers is zero. Every boundary is a multiple of 4.
#[derive(Default)]
pub struct Contents(BTreeMap<u64, Extent>);

#[derive(Clone)]
struct Extent {
    start: u64,
    end: u64,
    source: Source,
}

#[derive(Clone)]
enum Source {
    Repeated([u8; 4]),
    Written { bytes: Rc<Vec<u8>>, skip: usize },
}

impl Extent {
    fn clipped(&self, start: u64, end: u64) -> Option<Extent> {
        let mut part = Extent { start: self.start.max(start), end: self.end.min(end), source: self.source.clone() };
        if part.start >= part.end {
            return None;
        }
        if let Source::Written { skip, .. } = &mut part.source {
            *skip += (part.start - self.start) as usize;
        }
        Some(part)
    }
}

impl Contents {
    /// The extents that overlap the range, whole.
    fn touching(&self, start: u64, end: u64) -> impl Iterator<Item = &Extent> {
        self.0.range(start + 1..).map(|(_, extent)| extent).take_while(move |extent| extent.start < end)
    }

    /// The extents that overlap the range, cut down to it.
    fn within(&self, start: u64, end: u64) -> impl Iterator<Item = Extent> {
        self.touching(start, end).filter_map(move |extent| extent.clipped(start, end))
    }

    fn replace(&mut self, start: u64, end: u64, extents: impl IntoIterator<Item = Extent>) {
        let touched: Vec<u64> = self.touching(start, end).map(|extent| extent.end).collect();
        for old in touched {
            let outside = self.0.remove(&old).map(|old| [old.clipped(0, start), old.clipped(end, u64::MAX)]);
            self.0.extend(outside.into_iter().flatten().flatten().map(|part| (part.end, part)));
        }
        self.0.extend(extents.into_iter().map(|extent| (extent.end, extent)));
    }

    pub fn fill(&mut self, start: u64, size: u64, word: [u8; 4]) {
        let extent = (word != [0; 4]).then_some(Extent { start, end: start + size, source: Source::Repeated(word) });
        self.replace(start, start + size, extent);
    }

    pub fn write(&mut self, start: u64, bytes: Vec<u8>) {
        let all = 0..bytes.len();
        self.share(start, bytes.into(), all);
    }

    /// Makes a range of a block the contents from `start` on, with no copy.
    pub fn share(&mut self, start: u64, bytes: Rc<Vec<u8>>, range: Range<usize>) {
        let end = start + range.len() as u64;
        self.replace(start, end, [Extent { start, end, source: Source::Written { bytes, skip: range.start } }]);
    }

    pub fn copy(&mut self, start: u64, from: &Contents, from_start: u64, size: u64) {
        let moved = from.within(from_start, from_start + size).map(|extent| Extent {
            start: extent.start - from_start + start,
            end: extent.end - from_start + start,
            source: match extent.source {
                // A few bytes must not keep a whole parameter page alive.
                Source::Written { bytes, skip } if (extent.end - extent.start) * 4 < bytes.len() as u64 => {
                    let part = bytes[skip..][..(extent.end - extent.start) as usize].to_vec();
                    Source::Written { bytes: part.into(), skip: 0 }
                }
                shared => shared,
            },
        });
        self.replace(start, start + size, moved);
    }

    pub fn word_at(&self, start: u64) -> [u8; 4] {
        match self.within(start, start + 4).next().map(|extent| extent.source) {
            Some(Source::Repeated(word)) => word,
            Some(Source::Written { bytes, skip }) => std::array::from_fn(|index| bytes[skip + index]),
            None => [0; 4],
        }
    }

    /// Hands `sink` consecutive pieces of the range, each with its offset in the range.
    pub fn read(&self, start: u64, size: u64, sink: &mut dyn FnMut(u64, &[u8]) -> Result<()>) -> Result<()> {
        const PIECE: u64 = 64 << 10;
        let end = start + size;
        let mut piece = Vec::new();
        for piece_start in (0..size.div_ceil(PIECE)).map(|index| start + index * PIECE) {
            piece.clear();
            piece.resize(PIECE.min(end - piece_start) as usize, 0);
            for extent in self.within(piece_start, piece_start + piece.len() as u64) {
                let part = &mut piece[(extent.start - piece_start) as usize..(extent.end - piece_start) as usize];
                match extent.source {
                    Source::Repeated(word) => part.iter_mut().zip(word.iter().cycle()).for_each(|(to, by)| *to = *by),
                    Source::Written { bytes, skip } => part.copy_from_slice(&bytes[skip..][..part.len()]),
                }
            }
            sink(piece_start - start, &piece)?;
        }
        Ok(())
    }

    pub fn read_into(&self, start: u64, into: &mut [u8]) -> Result<()> {
        self.read(start, into.len() as u64, &mut |at, piece| {
            into[at as usize..][..piece.len()].copy_from_slice(piece);
            Ok(())
        })
    }
}

#[cfg(feature = "cpu")]
impl Contents {
    /// Where the range lies, if that is in one block, and whether anything outside the range holds that block too.
    pub fn block_of(&self, start: u64, size: u64) -> Option<(Rc<Vec<u8>>, Range<usize>, bool)> {
        let extent =
            self.touching(start, start + size).next().filter(|it| it.start <= start && start + size <= it.end)?;
        let Source::Written { bytes, skip } = &extent.source else { return None };
        let is_shared = Rc::strong_count(bytes) > 1 || extent.end - extent.start > size;
        let first = skip + (start - extent.start) as usize;
        Some((bytes.clone(), first..first + size as usize, is_shared))
    }

    pub fn first_nonzero(&self, start: u64, size: u64) -> Option<u64> {
        self.within(start, start + size).find_map(|extent| {
            let bytes = match &extent.source {
                Source::Repeated(word) => &word[..],
                Source::Written { bytes, skip } => &bytes[*skip..][..(extent.end - extent.start) as usize],
            };
            Some(extent.start + bytes.iter().position(|&byte| byte != 0)? as u64)
        })
    }
}
