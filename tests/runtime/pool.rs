//! The lock, and how much GPU memory the pool takes and keeps.

use crate::device::Call;
use crate::rig::{Rig, array};
use sluice::data::Slice;
use sluice::error::Code;
use sluice::stream::FlushCause;

fn buffer_id(rig: &Rig, slice: Slice) -> u64 {
    rig.runtime.inspect(rig.runtime.region(&slice).unwrap().allocation, |it| it.buffer.as_ref().unwrap().id)
}

#[test]
fn a_locked_buffer_takes_no_upload_until_the_submit() {
    let rig = Rig::new();
    let (first, copy) = (rig.upload(&[1; 16]), rig.zeros(16));
    let locked = buffer_id(&rig, first);
    rig.runtime.copy(&first, &copy, 0).unwrap();
    rig.dispose(first);
    assert_ne!(buffer_id(&rig, rig.upload(&[2; 16])), locked);
    assert_eq!(rig.submits(), 0);
    assert_eq!(rig.read(copy), [1; 16]);
    assert_eq!(buffer_id(&rig, rig.upload(&[3; 16])), locked);
}

#[test]
fn recorded_work_reuses_a_locked_buffer_at_once_and_the_lock_survives() {
    let rig = Rig::new();
    let first = rig.filled(16);
    let locked = buffer_id(&rig, first);
    rig.dispose(first);
    let second = rig.zeros(16);
    rig.runtime.write(&second, 1, &array(&[5])).unwrap();
    assert_eq!((buffer_id(&rig, second), rig.submits()), (locked, 0));
    assert_eq!(rig.read(second)[..3], [0, 5, 0]);
}

#[test]
fn a_write_to_a_locked_buffer_is_staged_if_short_and_submits_first_if_long() {
    for (length, submits) in [(16, 0), (10_000, 1)] {
        let rig = Rig::new();
        let (buffer, copy) = (rig.upload(&vec![1; length]), rig.zeros(length as u64));
        rig.runtime.copy(&buffer, &copy, 0).unwrap();
        rig.runtime.write(&buffer, 0, &array(&vec![2; length])).unwrap();
        assert_eq!((rig.flushes(FlushCause::Write), rig.submits()), (submits, submits));
        assert_eq!((rig.read(copy), rig.read(buffer)), (vec![1; length], vec![2; length]));
    }
}

#[test]
fn a_locked_buffer_is_not_destroyed_before_the_submit() {
    let rig = Rig::new();
    let buffer = rig.filled(16);
    let destruction = Call::DestroyBuffer(buffer_id(&rig, buffer));
    rig.dispose(buffer);
    (0..3).for_each(|_| rig.runtime.age());
    rig.runtime.trim();
    let calls = rig.probe.calls.take();
    let place = |call| calls.iter().position(|&it| it == call).unwrap();
    assert!(place(Call::Submit) < place(destruction), "{calls:?}");
}

#[test]
fn an_allocation_that_no_work_refers_to_has_no_gpu_buffer() {
    let rig = Rig::new();
    let buffer = rig.zeros(1 << 24);
    let clone = rig.runtime.clone_handle(&buffer).unwrap();
    rig.dispose(buffer);
    assert_eq!(rig.read(clone.view(100, Some(4)).unwrap()), [0; 4]);
    rig.dispose(clone);
    assert_eq!(rig.probe.calls.take(), []);
}

#[test]
fn a_steady_loop_creates_no_buffers() {
    let rig = Rig::new();
    let created = [(); 5].map(|()| {
        let (x, y) = (rig.upload(&[1; 100]), rig.zeros(1000));
        rig.launch(0, x, y).unwrap();
        rig.read(y);
        [x, y].into_iter().for_each(|slice| rig.dispose(slice));
        rig.runtime.stats().buffers_created
    });
    assert_eq!(created, [created[0]; 5]);
}

#[test]
fn a_buffer_ages_out_when_it_stays_idle_from_one_ageing_to_the_next() {
    let rig = Rig::new();
    rig.dispose(rig.upload(&[1; 1024]));
    for reserved in [4096 + 256, 256, 256] {
        rig.dispose(rig.upload(&[1; 64]));
        rig.runtime.age();
        assert_eq!(rig.runtime.stats().bytes_reserved, reserved);
    }
    rig.runtime.age();
    assert_eq!((rig.probe.live_buffers(), rig.runtime.stats().buffers_created), (0, 2));
}

#[test]
fn trim_destroys_all_but_the_buffers_in_use() {
    let rig = Rig::new();
    let kept = rig.filled(256);
    rig.dispose(rig.filled(1000));
    rig.read(kept);
    rig.dispose(rig.filled(2000));
    rig.runtime.trim();
    assert_eq!((rig.runtime.stats().bytes_reserved, rig.probe.live_buffers()), (1024, 1));
    assert_eq!(rig.read(kept), [7; 256]);
}

#[test]
fn idle_buffers_are_capped_at_a_gibibyte() {
    let rig = Rig::new();
    let buffers = [(); 12].map(|()| rig.zeros(32 << 20));
    buffers.iter().for_each(|buffer| rig.runtime.fill(buffer, 0.0).unwrap());
    assert_eq!(rig.runtime.stats().bytes_reserved, 12 * (128 << 20));
    buffers.into_iter().for_each(|buffer| rig.dispose(buffer));
    rig.runtime.flush().unwrap();
    assert_eq!(rig.runtime.stats().bytes_reserved, 1 << 30);
}

#[test]
fn a_growing_buffer_peaks_within_six_times_its_final_size() {
    for (steps, growth) in [(2000, 256), (300, 16 << 10), (20, 1 << 20)] {
        let rig = Rig::new();
        let mut buffer = rig.filled(growth);
        for _ in 1..steps {
            let longer = rig.zeros(buffer.length + growth);
            rig.runtime.copy(&buffer, &longer, 0).unwrap();
            rig.dispose(std::mem::replace(&mut buffer, longer));
        }
        let (peak, last) = (rig.runtime.stats().peak_bytes_reserved, buffer.byte_length());
        assert!(peak <= 6 * last, "{peak} bytes at the peak, for {last} in {steps} steps");
    }
}

#[test]
fn a_refusal_by_the_memory_limit_changes_nothing() {
    let rig = Rig::with_memory_limit(4096);
    let (kept, fits, too_much) = (rig.upload(&[1; 768]), rig.zeros(256), rig.zeros(512));
    rig.runtime.flush().unwrap();
    let before = (rig.runtime.stats(), rig.probe.calls.borrow().clone());
    let refusals = [
        rig.runtime.upload(&array(&[2; 512])).map(drop),
        rig.runtime.write(&too_much, 0, &array(&[2])),
        rig.runtime.fill(&too_much, 2.0),
        rig.runtime.copy(&fits, &too_much, 0),
        rig.launch(0, too_much, kept),
        rig.launch_with_stand_in(too_much, kept),
        // An overlapping copy needs a temporary.
        rig.runtime.copy(&kept.view(0, Some(512)).unwrap(), &kept, 1),
    ];
    assert_eq!(refusals.map(|refusal| refusal.unwrap_err().code()), [Code::OutOfMemory; 7]);
    assert_eq!((rig.runtime.stats(), rig.probe.calls.borrow().clone()), before);
    rig.runtime.fill(&fits, 3.0).unwrap();
    assert_eq!([kept, fits, too_much].map(|it| rig.read(it)), [vec![1; 768], vec![3; 256], vec![0; 512]]);
}

#[test]
fn the_memory_limit_submits_to_free_a_locked_buffer() {
    let rig = Rig::with_memory_limit(4096);
    rig.dispose(rig.filled(1024));
    let next = rig.upload(&[1; 1024]);
    assert_eq!(rig.flushes(FlushCause::Memory), 1);
    assert_eq!(rig.read(next), [1; 1024]);
    assert_eq!(buffer_id(&rig, next), 1);
}
