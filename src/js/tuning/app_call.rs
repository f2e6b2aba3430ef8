//! One call of one of the app's tunables, as the tuner sees it.

use crate::data::{Positional, Slice, Value};
use crate::error::Result;
use crate::js::channel::Channel;
use crate::js::host::caught;
use crate::tune::{Author, Reach, Tolerance, Tunable};
use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// See `face/tuning/call.ts`.
    pub type Call;

    #[wasm_bindgen(method, catch)]
    fn key(this: &Call) -> Result<String, JsValue>;
    #[wasm_bindgen(method)]
    fn describe(this: &Call, config: usize) -> String;
    #[wasm_bindgen(method, catch)]
    fn run(this: &Call, config: usize) -> Result<(), JsValue>;
    /// Gives where the tokens of the buffers begin in the channel.
    #[wasm_bindgen(method, catch)]
    fn returned(this: &Call, calls_getters: bool) -> Result<usize, JsValue>;
}

/// What stays the same from one call of a tunable to the next.
#[derive(Deserialize)]
pub struct Spec<'a> {
    name: &'a str,
    number: u64,
    /// Until it has been checked, a product of many lists' lengths may be too large for an integer.
    pub config_count: f64,
    #[serde(deserialize_with = "tolerance")]
    tolerance: Tolerance,
}

impl<'a> Spec<'a> {
    pub fn read(values: &'a [Value]) -> Result<Spec<'a>> {
        Spec::deserialize(Positional(values))
    }
}

fn tolerance<'de, D: Deserializer<'de>>(given: D) -> Result<Tolerance, D::Error> {
    struct Forms;

    impl Visitor<'_> for Forms {
        type Value = Tolerance;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a non-negative number or \"unchecked\"")
        }

        fn visit_unit<E: de::Error>(self) -> Result<Tolerance, E> {
            Ok(Tolerance::Default)
        }

        fn visit_f64<E: de::Error>(self, error: f64) -> Result<Tolerance, E> {
            if error >= 0.0 {
                Ok(Tolerance::Relative(error))
            } else {
                Err(E::invalid_value(Unexpected::Float(error), &self))
            }
        }

        fn visit_str<E: de::Error>(self, word: &str) -> Result<Tolerance, E> {
            if word == "unchecked" {
                Ok(Tolerance::Unchecked)
            } else {
                Err(E::invalid_value(Unexpected::Str(word), &self))
            }
        }
    }

    given.deserialize_any(Forms)
}

pub struct AppCall<'a> {
    channel: &'a Channel,
    call: &'a Call,
    spec: Spec<'a>,
}

impl<'a> AppCall<'a> {
    pub fn new(channel: &'a Channel, call: &'a Call, spec: &'a [Value]) -> Result<AppCall<'a>> {
        Ok(AppCall { channel, call, spec: Spec::read(spec)? })
    }
}

impl Tunable for AppCall<'_> {
    fn name(&self) -> &str {
        self.spec.name
    }

    fn author(&self) -> Author {
        Author::App(self.spec.number)
    }

    fn key(&self) -> Result<String> {
        self.call.key().map_err(caught)
    }

    fn config_count(&self) -> usize {
        self.spec.config_count as usize
    }

    fn describe(&self, config: usize) -> String {
        self.call.describe(config)
    }

    fn run(&self, config: usize) -> Result<()> {
        self.call.run(config).map_err(caught)
    }

    fn returned(&self, reach: Reach) -> Result<Vec<Slice>> {
        let at = self.call.returned(reach == Reach::Getters).map_err(caught)?;
        self.channel.values(at).iter().map(Value::slice).collect()
    }

    fn tolerance(&self) -> Tolerance {
        self.spec.tolerance
    }
}
