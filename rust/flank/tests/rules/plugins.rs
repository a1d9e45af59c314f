//! What a game's own plug-in gets from the kernel.

use std::collections::BTreeMap;
use std::ops::Range;

use flank::kit::{Match, Scenario};
use flank::net::Conditions;
use flank::plugin::{Callbacks, CustomEvent, Fact, Memory, Plugin, Publisher, decode};
use flank::{
    ActorDefinition, Change, Command, CommandError, Damage, Event, FileError, Kernel, Key, Stored,
};
use serde::{Deserialize, Serialize};

/// Pays out for the deaths of those who have a price on their heads. Only the total is public.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Bounties {
    prices: BTreeMap<Key, u32>,
    paid: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Paid(u32);

impl CustomEvent for Paid {
    const NAME: &'static str = "bounty.paid";
}

flank::register!(event Paid);

impl Plugin for Bounties {
    const NAME: &'static str = "bounties";
    const CALLBACKS: Callbacks = Callbacks {
        listen: Some(pay),
        publish: Some(publish),
        receive: Some(receive),
        ..Callbacks::NONE
    };
    type Command = (Key, u32);

    fn apply(sim: &mut Kernel, (key, price): (Key, u32)) -> Result<(), CommandError> {
        sim.state_mut::<Self>().prices.insert(key, price);
        Ok(())
    }
}

fn pay(sim: &mut Kernel, events: Range<usize>) {
    for index in events {
        if let Event::Died(id, _) = sim.events()[index]
            && let Some(key) = sim.actor_key(id).cloned()
            && let Some(price) = sim.state_mut::<Bounties>().prices.remove(&key)
        {
            sim.state_mut::<Bounties>().paid += price;
            sim.raise(Paid(price));
        }
    }
}

fn publish(sim: &Kernel, _: &mut Memory, publisher: &mut Publisher) {
    publisher.write(0, 0, &sim.state::<Bounties>().paid);
}

fn receive(sim: &mut Kernel, fact: Fact) -> Result<(), FileError> {
    if let Some(bytes) = fact.bytes {
        sim.state_mut::<Bounties>().paid = decode("a total", bytes)?;
    }
    Ok(())
}

/// A later release of the game, at some version. It has one more field, and from version 2 it counts in cents.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Later<const V: u32> {
    #[serde(default)]
    tax: u32,
    paid: u32,
}

impl<const V: u32> Plugin for Later<V> {
    const NAME: &'static str = "bounties";
    const VERSION: u32 = V;
    const CALLBACKS: Callbacks = Callbacks::NONE;
    type Command = ();

    fn apply(_: &mut Kernel, (): ()) -> Result<(), CommandError> {
        Ok(())
    }

    fn migrate(stored: Stored) -> Result<Self, FileError> {
        let paid = stored.read::<Bounties>()?.paid * 100;
        Ok(Self { tax: 0, paid })
    }
}

fn with_plugin(state: impl Plugin) -> Scenario {
    let mut scene = Scenario::new();
    scene.sim.add_plugin(state).unwrap();
    scene
}

/// Puts prices of 5 and 7 on two targets, and kills the first.
fn collect_one(scene: &mut Scenario) {
    let targets = [-5.0, -10.0].map(|z| scene.target([0.0, 0.0, z]));
    for (id, price) in targets.into_iter().zip([5, 7]) {
        scene.apply(Command::for_plugin::<Bounties>((scene.key(id), price)));
    }
    scene.change(targets[0], Change::Damage(Damage::new(500.0)));
}

fn payments(scene: &Scenario) -> Vec<&Paid> {
    scene.events.iter().filter_map(Event::get).collect()
}

#[test]
fn a_client_is_told_its_events_once_and_only_what_it_publishes() {
    let mut game = Match::new(with_plugin(Bounties::default()));
    game.join(Conditions::POOR, ActorDefinition::soldier(), [0.0; 3]);
    game.run(2.0);
    collect_one(&mut game.scene);
    game.run(2.0);
    game.connect(Conditions::POOR);
    game.run(3.0);

    assert_eq!(payments(&game.scene), [&Paid(5)]);
    assert_eq!(payments(&game.players[0].scene), [&Paid(5)]);
    assert_eq!(game.scene.sim.state::<Bounties>().prices.len(), 1);
    for player in &game.players {
        let known = player.scene.sim.state::<Bounties>();
        assert_eq!((known.paid, known.prices.len()), (5, 0));
    }
}

#[test]
fn a_new_field_needs_no_migration_and_a_new_version_gets_one() {
    let mut scene = with_plugin(Bounties::default());
    collect_one(&mut scene);
    scene.step(1);
    let saved = scene.sim.save();

    let mut same = with_plugin(Later::<1>::default());
    same.sim.load(&saved).unwrap();
    assert_eq!(same.sim.state::<Later<1>>().paid, 5);
    let mut newer = with_plugin(Later::<2>::default());
    newer.sim.load(&saved).unwrap();
    assert_eq!(newer.sim.state::<Later<2>>().paid, 500);

    let hash = scene.sim.state_hash();
    let outcome = scene.sim.load(&newer.sim.save());
    assert!(matches!(outcome, Err(FileError::Newer { found: 2, .. })));
    assert_eq!(scene.sim.state_hash(), hash);
}
