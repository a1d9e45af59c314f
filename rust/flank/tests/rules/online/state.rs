//! A game's own state, and the level's, over the network.

use flank::net::ClientNotice;
use serde::{Deserialize, Serialize};

use super::*;
use flank_testing::skirmish;
use flank_testing::support::{effect, mover};

#[test]
fn a_busy_player_alone_in_a_level_with_a_lift_is_never_corrected() {
    for (seed, at) in [[5.5, 0.0, 2.0], [0.0, 0.0, 1.0], [-5.0, 0.1, 0.0]]
        .into_iter()
        .enumerate()
    {
        let mut game = Match::new(skirmish::level(60));
        let id = game.join(steady(0.1), skirmish::soldier(), at);
        game.run(1.5);
        let before = game.players[0]
            .client
            .stats(&game.players[0].scene.sim)
            .corrections;
        for tick in 0..1500 {
            skirmish::fidget(
                game.players[0].intent(),
                skirmish::random_bits(seed as u64, tick, 0),
            );
            game.step(1);
        }
        let player = &game.players[0];
        assert_eq!(
            player.client.stats(&player.scene.sim).corrections,
            before,
            "{at:?}"
        );
        assert!(game.scene.shots(id).count() > 20);
    }
}

#[test]
fn a_hook_reads_an_intent_field_and_its_cue_plays_once_for_everyone() {
    let mut flier = marksman(0);
    let mut boost = AbilityDefinition::new("boost");
    boost.has_hooks = true;
    flier.abilities.push(checked(boost));
    flier.slots.push(("boosts".into(), Value::Int(0)));
    flier.intent_fields = vec![
        ("gear".into(), Value::Int(3)),
        ("push".into(), Value::Vector([0.0, 1.0, 0.0])),
    ];
    let mut game = Match::new(Scenario::new());
    game.hooks = |sim, call| {
        let (actor, key) = (
            sim.actor(call.actor).unwrap(),
            sim.actor_key(call.actor).unwrap().clone(),
        );
        if let (Hook::Activate, Some(Value::Vector(push)), Some(&Value::Int(boosts))) =
            (call.hook, actor.intent_field("push"), actor.slot("boosts"))
        {
            assert_eq!(actor.intent_field("gear"), Some(Value::Int(3)));
            for change in [
                Change::Impulse(push.into()),
                Change::SetSlot("boosts".into(), Value::Int(boosts + 1)),
            ] {
                sim.apply(Command::Actor(key.clone(), change)).unwrap();
            }
            sim.apply(Command::Cue(Cue::new("boost", Vec3::ZERO)))
                .unwrap();
        }
    };
    let id = game.join(Conditions::POOR, flier, [0.0; 3]);
    game.connect(Conditions::POOR);
    game.run(3.0);
    let own = game.players[0].id();
    game.players[0]
        .scene
        .sim
        .set_intent_field(own, "push", Value::Vector([4.0, 3.0, 0.0]))
        .unwrap();
    for _ in 0..20 {
        game.players[0].intent().activate(0).unwrap();
        // Each blow makes the client run the boost again.
        game.scene.change(id, Change::Damage(Damage::new(1.0)));
        game.run(1.0);
    }
    assert!(game.scene[id].position().x > 20.0);
    for player in &game.players {
        assert_eq!(
            count(&player.scene.events, |event| matches!(event, Event::Cue(_))),
            20
        );
        assert_eq!(
            player.sees(&game.scene.key(id)).slot("boosts"),
            Some(&Value::Int(20))
        );
    }
}

#[test]
fn what_the_server_does_to_an_actor_reaches_its_player_and_the_others() {
    let (mut game, [id, _]) = duel(Scenario::new(), Conditions::AVERAGE);
    let mut haste = effect(
        "haste",
        EffectKind::Timed,
        "move_speed",
        Operation::Multiply,
        2.0,
    );
    haste.granted_tags.push("status.hasty".into());
    game.scene.change(id, Change::ApplyEffect(checked(haste)));
    game.scene.retune(id, |soldier| {
        (soldier.team, soldier.max_health) = (7, 250.0)
    });
    game.scene.intent(id).set_look([120.0, 10.0]).unwrap();
    game.run(1.0);
    for player in &game.players {
        let actor = player.sees(&game.scene.key(id));
        assert_eq!(
            (
                actor.definition().team,
                actor.health(),
                actor.attribute("move_speed")
            ),
            (7, 250.0, Some(2.0))
        );
        assert!(
            actor.has_tag("status") && actor.intent().look().distance(Vec2::new(120.0, 10.0)) < 0.1
        );
    }
}

#[test]
fn a_state_that_is_larger_than_a_datagram_arrives() {
    let mut scribe = marksman(0);
    scribe.slots = (0..20)
        .map(|slot| {
            (
                format!("page{slot}").into(),
                Value::Text(format!("{slot}ab").repeat(100).into()),
            )
        })
        .collect();
    let mut game = Match::new(Scenario::new());
    let id = game.join(Conditions::POOR, scribe, [0.0; 3]);
    game.connect(Conditions::POOR);
    game.run(3.0);
    game.scene.change(
        id,
        Change::SetSlot("page7".into(), Value::Text("new".into())),
    );
    game.run(3.0);
    assert_eq!(state_of(game.players[0].actor()), state_of(&game.scene[id]));
    assert!(
        game.players[1]
            .sees(&game.scene.key(id))
            .slots()
            .eq(game.scene[id].slots())
    );
}

#[test]
fn a_client_cannot_change_the_servers_state_and_is_not_told_the_spread_secret() {
    let mut scene = Scenario::new();
    flank_testing::support::configure(&mut scene, |settings| settings.spread_secret = 99);
    let (mut game, ids) = duel(scene, steady(0.05));
    assert_eq!(game.players[0].scene.sim.settings().spread_secret, 0);
    for key in ids.map(|id| game.scene.key(id)) {
        let outcome = game.players[0]
            .scene
            .sim
            .apply(Command::Actor(key, Change::Damage(Damage::new(5.0))));
        assert_eq!(outcome, Err(refusal::NOT_AUTHORITY.into()));
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Clock(u64);

impl System for Clock {
    const NAME: &'static str = "clock";
    const STAGE: Stage = Stage::Start;
    type Command = ();

    fn step(&mut self, _: &mut Context) {
        self.0 += 1;
    }

    fn apply(&mut self, (): ()) -> Result<(), Invalid> {
        Ok(())
    }
}

#[test]
fn a_late_joiner_gets_the_doors_the_props_the_systems_and_the_values() {
    let mut scene = Scenario::new();
    mover(
        &mut scene,
        "door",
        tuned(|door: &mut MoverDefinition| door.mode = MoverMode::Manual),
        [[5.0, 0.0, 0.0], [6.0, 2.0, 0.1]],
    );
    let pane = scene.wall([-1.0, 0.0, -3.0], [1.0, 2.0, -3.1], "glass");
    scene.apply(Command::SetProp(pane.clone(), Some(Checked::default())));
    scene.sim.add_system(Clock::default()).unwrap();
    let mut game = Match::new(scene);
    game.scene.apply(Command::SendMover("door".into(), true));
    game.scene
        .apply(Command::DamageProp(pane.clone(), Damage::new(500.0)));
    game.server.publish(&"score".into(), Some(b"3:1")).unwrap();
    game.run(14.0);
    game.connect(steady(0.1));
    game.run(1.0);
    let (player, sim) = (&game.players[0], &game.players[0].scene.sim);
    assert_eq!(
        (
            sim.mover(&"door".into()).unwrap().progress(),
            sim.prop(&pane).unwrap().health()
        ),
        (1.0, 0.0)
    );
    assert!(sim.is_line_clear(Vec3::Y, Vec3::new(0.0, 1.0, -9.0)));
    assert!((890..900).contains(&sim.system::<Clock>().unwrap().0));
    assert_eq!(player.client.value(&"score".into()), Some(&b"3:1"[..]));
    assert!(
        player
            .notices
            .contains(&ClientNotice::Value("score".into()))
    );
}

#[test]
fn a_target_on_a_mover_is_hit_where_the_client_draws_the_mover() {
    let mut scene = Scenario::new();
    let rail = tuned(|rail: &mut MoverDefinition| {
        (rail.origin, rail.travel, rail.travel_seconds) =
            (Pose::at([-15.0, 0.0, -10.0]), Vec3::X * 30.0, 6.0)
    });
    scene.apply(Command::SetMover("rail".into(), Some(checked(rail))));
    let target = scene.target([0.0; 3]);
    scene.change(
        target,
        Change::Mount(Some(Mount {
            mover: "rail".into(),
            offset: Pose::default(),
        })),
    );
    let mut game = Match::new(scene);
    game.join(steady(0.2), marksman(0), [0.0; 3]);
    game.run(3.5);
    let player = &game.players[0];
    let rail = player
        .scene
        .sim
        .mover(&"rail".into())
        .unwrap()
        .local_pose_before(player.view_delay)
        .position;
    let head = player
        .sees(&game.scene.key(target))
        .figure_on_screen(player.view_delay)
        .eye();
    assert!((head.x - rail.x).abs() < 1e-3);
    shoot(&mut game, 0, head + Vec3::X * 0.12);
    game.run(0.6);
    assert_eq!(game.scene[target].health(), 30.0);
}

#[test]
fn one_client_predicts_two_actors() {
    let (mut game, [first, second]) = duel(Scenario::new(), steady(0.1));
    game.server.set_controller(second, Some(2)).unwrap();
    game.run(0.5);
    assert_eq!(
        game.players
            .iter()
            .map(|player| player.client.own_actors().count())
            .collect::<Vec<_>>(),
        [2, 0]
    );
    for (id, x) in game.players[0]
        .client
        .own_actors()
        .collect::<Vec<_>>()
        .into_iter()
        .zip([1.0, -1.0])
    {
        game.players[0].scene.steer(id, [x, 0.0]);
    }
    game.run(1.0);
    assert!(game.scene[first].position().x > 2.0 && game.scene[second].position().x < -2.0);
    assert!(game.players[1].sees(&game.scene.key(second)).position().x < -2.0);
    assert_eq!(
        game.notices.len(),
        2,
        "nobody is flagged for input that was on its way"
    );
}

#[test]
fn a_traced_shot_shows_the_same_hitboxes_on_both_sides() {
    let (mut game, [_, runner]) = duel(Scenario::new(), steady(0.1));
    configure(&mut game, |options| options.traces_shots = true);
    game.players[0].client.traces_shots = true;
    game.players[1].intent().set_movement([1.0, 0.0]).unwrap();
    game.run(1.0);
    let seen = game.players[0].sees(&game.scene.key(runner)).figure();
    shoot(&mut game, 0, seen.eye());
    game.run(0.5);
    let views = game.players[0]
        .notices
        .iter()
        .filter_map(|notice| match notice {
            ClientNotice::Shot(view) => Some((view.is_servers, view.figures[0].1)),
            _ => None,
        });
    assert_eq!(views.collect::<Vec<_>>(), [(false, seen), (true, seen)]);
}
