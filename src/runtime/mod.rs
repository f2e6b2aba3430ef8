//! What the layers above call. It joins memory, the stream and kernels, and holds no borrow across a callback or an
//! `await`.

mod budget;
mod buffers;
mod checking;
mod counted;
mod dispatch;
mod execute;
mod frame;
mod graph;
mod host;
mod kernels;
mod loading;
mod nesting;
mod op;
mod options;
mod private;
mod reading;
mod recording;
mod scope;
mod sharing;
mod spares;
mod stand_in;
mod stats;
mod textures;
mod timing;
mod usages;

pub use frame::{KernelUse, Purpose};
pub use graph::Survivors;
pub use loading::{Expected, Source};
pub use op::Op;
pub use options::Options;
pub use private::Private;
pub use recording::{Ops, Recording};
pub use stand_in::StandIn;
pub use stats::{LiveBuffer, PoolBuffer, Stats};
pub use textures::{TextureDimension, TextureOptions};
pub use timing::Timed;

use crate::backend::Backend;
use crate::cache::Cache;
use crate::cause::Cause;
use crate::device::Properties;
use crate::error;
use crate::error::{Code, Error, Result};
use crate::kernel::Library;
use crate::memory::Memory;
use crate::stream::{Chore, FlushCause, Stream};
use frame::Frame;
use graph::Graphs;
use nesting::Nesting;
use scope::Scopes;
use spares::Spares;
use std::cell::{RefCell, RefMut};
use std::rc::Rc;

/// A canvas has a new texture for each frame, so only the latest objects can be remembered.
const OBJECTS_LEFT_BEHIND: usize = 1024;

/// A shared reference: clones are the same runtime.
#[derive(Clone)]
pub struct Runtime(Rc<RefCell<State>>);

struct State {
    options: Options,
    properties: Rc<Properties>,
    memory: Memory,
    stream: Stream,
    library: Library,
    scopes: Scopes,
    graphs: Graphs,
    /// What the contents of wrapped objects depended on when their last handles ended, by `GpuBuffer::id`.
    left_behind: Cache<u64, Option<Cause>>,
    spares: Spares,
    /// The recordings under way, innermost last. While there is one, operations go to it and not to the stream.
    #[expect(clippy::vec_box, reason = "see `Spares`")]
    frames: Vec<Box<Frame>>,
    nesting: Nesting,
    /// Why nothing works: the device is lost, or the runtime disposed.
    end: Option<Error>,
    epoch: Epoch,
    /// How many handles the garbage collector has ended.
    collected: u64,
    /// How many operands were copied, because they could not be bound in place.
    view_copies: u64,
    /// How many bind groups were made on the devices before this one.
    earlier_bind_groups: u64,
}

/// Which of the runtime's successive devices something belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Epoch(u32);

impl State {
    fn check_alive(&self) -> Result<()> {
        self.end.as_ref().map_or(Ok(()), |end| Err(end.clone()))
    }

    fn shut_down(&mut self, why: Error) {
        self.end = Some(why);
        self.stream.abandon();
        self.library.clear();
        self.left_behind = Cache::new(OBJECTS_LEFT_BEHIND);
        self.spares = Spares::default();
    }
}

impl Runtime {
    /// `properties` are those after the profile. `ask` must not call back into the runtime.
    pub fn new(backend: Box<dyn Backend>, properties: Properties, options: Options, ask: Rc<dyn Fn(Chore)>) -> Runtime {
        let mut stream = Stream::new(backend, options.flush, options.memory_limit.unwrap_or(u64::MAX), ask);
        stream.adapt_to(&properties);
        Runtime(Rc::new(RefCell::new(State {
            options,
            properties: properties.into(),
            memory: Memory::default(),
            stream,
            library: Library::default(),
            scopes: Scopes::default(),
            graphs: Graphs::default(),
            left_behind: Cache::new(OBJECTS_LEFT_BEHIND),
            spares: Spares::default(),
            frames: Vec::new(),
            nesting: Nesting::default(),
            end: None,
            epoch: Epoch(0),
            collected: 0,
            view_copies: 0,
            earlier_bind_groups: 0,
        })))
    }

    fn state(&self) -> RefMut<'_, State> {
        self.0.borrow_mut()
    }

    fn alive(&self) -> Result<RefMut<'_, State>> {
        let state = self.state();
        state.check_alive()?;
        Ok(state)
    }

    pub fn properties(&self) -> Rc<Properties> {
        self.state().properties.clone()
    }

    /// Fails if the device is lost or the runtime disposed.
    pub fn check_alive(&self) -> Result<()> {
        self.state().check_alive()
    }

    /// For work that is about to wait, and will then call `check_epoch`.
    pub fn epoch(&self) -> Result<Epoch> {
        Ok(self.alive()?.epoch)
    }

    /// For work that has waited: whether the device that it began on is still there.
    pub fn check_epoch(&self, epoch: Epoch) -> Result<()> {
        if self.epoch()? == epoch { Ok(()) } else { Err(error!(DeviceLost, "the runtime has moved to another device")) }
    }

    pub fn ask(&self, chore: Chore) {
        self.state().stream.ask(chore);
    }

    pub fn flush(&self) -> Result<()> {
        self.alive()?.stream.submit(FlushCause::Flush);
        Ok(())
    }

    /// Answers `Chore::Flush`.
    pub fn flush_later(&self) {
        self.state().stream.flush_later();
    }

    /// Answers `Chore::Flush` too.
    pub fn end_turn(&self) {
        self.state().stream.end_turn();
    }

    /// Answers `Chore::Age`.
    pub fn age(&self) {
        self.state().stream.age();
    }

    pub fn trim(&self) {
        self.state().stream.trim(FlushCause::Trim);
    }

    pub fn lose(&self, why: &str) {
        if let Ok(mut state) = self.alive() {
            state.shut_down(error!(DeviceLost, "the GPU device was lost ({why}); `recover()` moves to a new one"));
        }
    }

    /// Handles stay, so that they can be disposed, but their memory is gone.
    pub fn recover(&self, backend: Box<dyn Backend>, properties: Properties) -> Result<()> {
        self.lose("it was replaced");
        let state = &mut *self.state();
        if state.end.as_ref().is_some_and(|end| end.code() == Code::Disposed) {
            return state.check_alive();
        }
        state.earlier_bind_groups += state.stream.replace_backend(backend).bind_groups_created();
        state.stream.adapt_to(&properties);
        state.properties = properties.into();
        state.memory.first_serial_of_device = state.memory.next_serial;
        state.epoch.0 += 1;
        state.end = None;
        Ok(())
    }

    pub fn dispose(&self) {
        let mut state = self.state();
        state.shut_down(error!(Disposed, "the runtime is disposed"));
        let handles: Vec<_> = state.memory.owners().map(|(slice, _)| slice.handle).collect();
        handles.into_iter().for_each(|handle| state.remove_handle(handle));
    }
}
