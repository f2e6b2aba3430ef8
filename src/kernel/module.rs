//! A WGSL text, scanned.

use crate::backend::Backend;
use crate::cache::fingerprint;
use crate::command::{Shader, UnwrittenLoads, UserText};
use crate::device::Properties;
use crate::error::Result;
use crate::wgsl;
use std::cell::OnceCell;
use std::rc::Rc;

pub struct Module {
    pub text: Rc<str>,
    pub wgsl: wgsl::Module,
    /// The hash of `text`, by which stored tuning knows it.
    pub fingerprint: u64,
    pub origin: Origin,
    pub user_text: UserText,
    /// What was pasted, if anything was, or else the whole text.
    as_written: Rc<str>,
    /// Never reused within a runtime.
    pub id: u64,
    /// The module's entry point, if it has exactly one.
    pub(super) only_entry_point: Option<String>,
    shader: OnceCell<Rc<Shader>>,
}

/// Who wrote a module's text. Text of ours may change with any release, and the app's only when the app does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    App,
    Generated {
        /// The fingerprint of the app's snippet, where the text was generated around one.
        snippet: Option<u64>,
        unwritten_loads: UnwrittenLoads,
    },
}

/// The app's text, and where it stands in what was generated around it.
pub struct Pasted {
    /// A snippet, and if it has a prelude, then an empty line and that.
    pub text: String,
    pub place: UserText,
}

impl Module {
    pub(super) fn new(
        id: u64,
        text: &str,
        origin: Origin,
        pasted: Option<&Pasted>,
        device: &Properties,
    ) -> Result<Module> {
        let user_text = pasted.map(|pasted| pasted.place).unwrap_or_default();
        let wgsl = wgsl::Module::scan(text).map_err(|error| user_text.locate_error(error))?;
        #[cfg(feature = "cpu")]
        let wgsl = if device.is_cpu() { crate::executor::with_live_uses(wgsl) } else { wgsl };
        wgsl.enables().iter().try_for_each(|extension| device.check_enable(extension))?;
        wgsl.requires().iter().try_for_each(|feature| device.check_requires(feature))?;
        let only_entry_point = if let [name] = wgsl.entry_points()[..] { Some(name.into()) } else { None };
        let (fingerprint, shader) = (fingerprint(text.as_bytes()), OnceCell::new());
        let text: Rc<str> = text.into();
        let as_written = pasted.map_or_else(|| text.clone(), |pasted| pasted.text.as_str().into());
        Ok(Module { text, wgsl, fingerprint, origin, user_text, as_written, id, only_entry_point, shader })
    }

    pub(crate) fn shader(&self, backend: &mut dyn Backend) -> Rc<Shader> {
        self.shader.get_or_init(|| self.shader_of(backend, self.wgsl.text())).clone()
    }

    pub(super) fn shader_of(&self, backend: &mut dyn Backend, text: &str) -> Rc<Shader> {
        let unwritten_loads = match self.origin {
            Origin::App => UnwrittenLoads::AreFaults,
            Origin::Generated { unwritten_loads, .. } => unwritten_loads,
        };
        let as_written = self.as_written.clone();
        Rc::new(Shader { as_written, user_text: self.user_text, unwritten_loads, raw: backend.create_shader(text) })
    }
}
