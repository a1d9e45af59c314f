//! Reaches the second addon, which has the Steamworks calls. The two share only Godot's calls and bytes.

use std::time::Duration;

use flank_online::steam::{Api, Call, Notice, PROTOCOL, Reply};
use flank_online::{Problem, Reason, text};
use godot::classes::ClassDb;
use godot::prelude::*;

const CLASS: &str = "FlankSteamBackend";

pub struct Backend(Gd<RefCounted>);

impl Backend {
    pub fn start(app_id: u32) -> Result<Self, Problem> {
        let classes = ClassDb::singleton();
        let made = classes
            .class_exists(CLASS)
            .then(|| classes.instantiate(CLASS).try_to::<Gd<RefCounted>>().ok())
            .flatten();
        let mut backend = made.ok_or_else(|| {
            Reason::Offline.because("this build has no Steam support (addons/flank_steam)")
        })?;
        let theirs = backend
            .try_call("protocol", &[])
            .ok()
            .and_then(|number| number.try_to::<i64>().ok());
        if theirs != Some(PROTOCOL) {
            return Err(Reason::Version
                .because("addons/flank_steam is from another release than addons/flank"));
        }
        match backend.call("start", &[app_id.to_variant()]).to_string() {
            why if why.is_empty() => Ok(Self(backend)),
            why => Err(Reason::Steam.because(why)),
        }
    }

    fn exchange<T: serde::de::DeserializeOwned>(
        &mut self,
        method: &str,
        arguments: &[Variant],
    ) -> Option<T> {
        text::decode(
            self.0
                .try_call(method, arguments)
                .ok()?
                .try_to::<PackedByteArray>()
                .ok()?
                .as_slice(),
        )
    }
}

impl Api for Backend {
    fn call(&mut self, call: Call) -> Result<Reply, Problem> {
        self.exchange(
            "request",
            &[PackedByteArray::from(text::encode(&call)).to_variant()],
        )
        .unwrap_or_else(|| Err(Reason::Steam.into()))
    }

    fn notices(&mut self, _: Duration) -> Vec<Notice> {
        self.exchange("notices", &[]).unwrap_or_default()
    }
}
