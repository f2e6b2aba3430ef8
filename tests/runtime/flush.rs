//! When a batch is submitted.

use crate::rig::{Rig, array};
use sluice::device::Properties;
use sluice::stream::{Chore, FlushCause};

#[test]
fn launches_share_a_submit_up_to_their_threshold() {
    let rig = Rig::with_thresholds(&[("launches", 4.0)]);
    let (x, y) = (rig.zeros(16), rig.zeros(16));
    (0..11).for_each(|_| rig.launch(0, x, y).unwrap());
    assert_eq!((rig.flushes(FlushCause::Launches), rig.submits()), (2, 2));
    assert_eq!(rig.runtime.stats().pending_launches, 3);
}

#[test]
fn the_number_of_locked_buffers_submits_with_no_launch() {
    let rig = Rig::with_thresholds(&[("lockedBuffers", 3.0)]);
    for expected in [(0, 1), (0, 2), (1, 0), (1, 1)] {
        rig.filled(16);
        assert_eq!((rig.flushes(FlushCause::LockedBuffers), rig.runtime.stats().locked_buffers), expected);
    }
}

#[test]
fn the_bytes_of_locked_buffers_submit_with_no_launch() {
    let rig = Rig::with_thresholds(&[("lockedBytes", 3072.0)]);
    for expected in [(0, 1024), (0, 2048), (1, 0), (1, 1024)] {
        rig.filled(256);
        assert_eq!((rig.flushes(FlushCause::LockedBytes), rig.runtime.stats().locked_bytes), expected);
    }
}

#[test]
fn uploaded_bytes_submit_with_no_command_at_all() {
    let rig = Rig::with_thresholds(&[("lockedBytes", 3072.0)]);
    for expected in [0, 0, 1, 1, 1, 2] {
        rig.dispose(rig.upload(&[1; 256]));
        assert_eq!((rig.flushes(FlushCause::UploadedBytes), rig.submits()), (expected, expected));
    }
}

#[test]
fn a_batch_is_bounded_even_with_no_thresholds() {
    let rig = Rig::with_thresholds(&["launches", "lockedBuffers", "lockedBytes"].map(|name| (name, f64::INFINITY)));
    let buffer = rig.filled(4096);
    (0..200).for_each(|word| rig.runtime.write(&buffer, 0, &array(&[word; 4096])).unwrap());
    assert!(rig.flushes(FlushCause::BatchFull) > 0);
    assert_eq!(rig.read(buffer), [199; 4096]);
}

#[test]
fn a_loop_of_uploads_and_copies_stays_small_at_the_default_thresholds() {
    let rig = Rig::new();
    let (sink, words) = (rig.zeros(1 << 16), vec![1; 1 << 16]);
    for _ in 0..100 {
        let source = rig.upload(&words);
        rig.runtime.copy(&source, &sink, 0).unwrap();
        rig.dispose(source);
    }
    assert!(rig.runtime.stats().peak_bytes_reserved <= 10 * sink.byte_length(), "{:?}", rig.runtime.stats());
}

#[test]
fn waiting_work_asks_once_for_a_later_flush() {
    let rig = Rig::new();
    for round in 1..=2 {
        rig.filled(16);
        rig.filled(16);
        assert_eq!(rig.chores.take().iter().filter(|&&chore| chore == Chore::Flush).count(), 1);
        rig.runtime.flush_later();
        assert_eq!((rig.flushes(FlushCause::Task), rig.submits()), (round, round));
    }
}

#[test]
fn an_empty_batch_is_not_submitted() {
    let rig = Rig::new();
    rig.runtime.flush().unwrap();
    rig.runtime.flush_later();
    rig.runtime.trim();
    assert_eq!(rig.probe.calls.take(), []);
}

#[test]
fn the_size_of_a_batch_follows_the_device_after_a_recovery() {
    let rig = Rig::new();
    // Each launch binds 128 MiB. A batch grows to 4 GiB on a desktop GPU, and to 512 MiB on any other.
    for (vendor, expected) in [("nvidia", 10..15), ("apple", 60..70)] {
        rig.replace_device(Properties { vendor: vendor.into(), ..Properties::dry() });
        let (x, y, before) = (rig.zeros(32 << 20), rig.zeros(1), rig.flushes(FlushCause::Launches));
        (0..256).for_each(|_| rig.launch(0, x, y).unwrap());
        let submits = rig.flushes(FlushCause::Launches) - before;
        assert!(expected.contains(&submits), "{submits} submits on {vendor}");
    }
}
