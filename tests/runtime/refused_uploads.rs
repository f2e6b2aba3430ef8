//! An upload that the host has no memory for leaves each buffer and texture as it was, or fails its reads.

use crate::device::{Fault, INJECTED};
use crate::program::Shape;
use crate::rig::{Rig, array};
use sluice::data::Slice;
use sluice::error::Code;
use sluice::runtime::Survivors;

/// Lets `earlier` calls on the device pass, and refuses the next.
fn refuse_after(rig: &Rig, earlier: usize) {
    rig.probe.fault.set(Some((rig.probe.calls.borrow().len() + earlier, Fault::Refusal(Code::OutOfMemory))));
}

fn assert_read_fails(rig: &Rig, from: Slice) {
    assert_eq!(rig.wait(rig.start_read(from).unwrap()).unwrap_err().message(), INJECTED);
}

#[test]
fn zeros_stay_zeros_although_their_memory_is_recycled() {
    let rig = Rig::new();
    let makers: [fn(&Rig) -> Slice; 2] = [|rig| rig.zeros(64), |rig| rig.texture(Shape("r32uint", [8, 8, 1])).unwrap()];
    for make in makers {
        let [earlier, zeros] = [make(&rig), make(&rig)];
        rig.write(earlier, &[7; 64]).unwrap();
        rig.dispose(earlier);
        refuse_after(&rig, 0);
        assert_eq!(rig.write(zeros, &[9; 64]).unwrap_err().message(), INJECTED);
        assert_eq!(rig.read(zeros), [0; 64]);
    }
}

#[test]
fn a_texture_that_is_half_written_fails_its_reads() {
    let (rig, two_bands) = (Rig::new(), Shape("r32uint", [1024, 1025, 1]));
    let (texture, words) = (rig.texture(two_bands).unwrap(), vec![7; two_bands.words()]);
    // The texture's creation, and the first band.
    refuse_after(&rig, 2);
    rig.write(texture, &words).unwrap();
    assert_read_fails(&rig, texture);
}

#[test]
fn a_graph_that_stops_halfway_fails_the_reads_of_what_it_has_changed() {
    let rig = Rig::new();
    let [before, uploaded, after] = [1, 5000, 1].map(|length| rig.zeros(length));
    let mut body = || {
        rig.runtime.fill(&before, 1.0)?;
        rig.runtime.write(&uploaded, 0, &array(&[2; 5000]))?;
        rig.runtime.fill(&after, 3.0).map(|()| Survivors::All)
    };
    let graph = rig.runtime.capture(&mut body).unwrap();
    rig.runtime.launch_graph(graph).unwrap();
    rig.write(after, &[4]).unwrap();
    rig.runtime.flush().unwrap();

    refuse_after(&rig, 0);
    assert_eq!(rig.runtime.launch_graph(graph).unwrap_err().message(), INJECTED);
    assert_read_fails(&rig, before);
    assert_eq!(rig.read(after), [4]);
    rig.runtime.launch_graph(graph).unwrap();
    assert_eq!([before, after].map(|it| rig.read(it)), [[1], [3]]);
}
