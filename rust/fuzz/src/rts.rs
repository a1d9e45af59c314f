//! The decoders of the RTS and of lockstep.

use std::time::Duration;

use flank::lockstep::{Desync, Game, HOST, Hosting, Input, Rig, Session, Wish};
use flank::net::Conditions;
use flank::rts::{Battle, Replay, Setup};

const REPLAY: &[u8] = include_bytes!("../../../tests/formats/v1/battle.replay");
const REPORT: &[u8] = include_bytes!("../../../tests/formats/v1/guest.desync");

thread_local! {
    /// Two towns, with armies and full queues.
    static TOWNS: Battle = {
        let mut battle = Battle::new(Setup::skirmish(2)).expect("the sample is sound");
        (0..3000).for_each(|_| battle.play([]));
        battle
    };
}

/// Orders of two players, parted by the byte 0xee.
pub fn order(data: &[u8]) {
    let mut battle = TOWNS.with(Battle::clone);
    for (at, bytes) in data.split(|byte| *byte == 0xee).take(8).enumerate() {
        battle.step(&[Input {
            player: at as u8 % 2,
            bytes: bytes.into(),
        }]);
    }
    (0..5).for_each(|_| battle.play([]));
}

/// Changes to a replay and to a desync report.
pub fn replay(data: &[u8]) {
    if let Ok(mut playback) =
        Replay::load(&crate::altered(REPLAY, data)).and_then(|replay| replay.play(()))
    {
        playback.seek(u32::MAX, 30);
    }
    if let Ok(report) = Desync::load(&crate::altered(REPORT, data)) {
        _ = report.compare(&report);
    }
}

/// A packet from a guest, from a stranger, and from the host.
pub fn lockstep(data: &[u8]) {
    let mut setup = Setup::skirmish(1);
    setup.is_revealed = true;
    let battle = Battle::new(setup).expect("the sample is sound");
    let mut rig = Rig::new(Session::host(
        battle.clone(),
        battle.content(),
        "Host",
        Hosting::new(vec![0, 1], 1),
    ));
    rig.add(
        Session::join(battle.clone(), battle.content(), "Guest", Wish::Play),
        Conditions::PERFECT,
    )
    .expect("the link is sound");
    rig.peers[0].start();
    rig.run(Duration::from_millis(200), |_, _| {});
    for (to, from) in [(0, 2), (0, 9), (1, HOST)] {
        rig.peers[to].receive(from, &[&[0xff], data].concat());
    }
    rig.run(Duration::from_millis(200), |_, _| {});
}
