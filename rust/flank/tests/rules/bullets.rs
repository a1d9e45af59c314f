//! Where bullets go, and what they do there.

use flank::kit::Scenario;
use flank::*;

use flank_testing::support::*;

const CHEST: [f32; 3] = [0.0, 1.1, -10.0];

/// The damage that one shot at a point does to an actor.
fn shoot(scene: &mut Scenario, id: ActorId, target: ActorId, at: impl Into<Vec3>) -> f32 {
    let before = scene[target].health();
    scene.aim_at(id, at);
    tap(scene, id);
    before - scene[target].health()
}

#[test]
fn damage_goes_by_zone_and_the_hitboxes_follow_the_stance() {
    for (stance, [x, y], struck) in [
        (Stance::Standing, [0.0, 1.65], Some((Zone::Head, 70.0))),
        (Stance::Standing, [0.0, 1.1], Some((Zone::Chest, 35.0))),
        (Stance::Standing, [0.1, 0.4], Some((Zone::Limb, 26.25))),
        (Stance::Standing, [0.0, 1.85], None),
        (Stance::Crouched, [0.0, 1.3], None),
        (Stance::Crouched, [0.0, 1.05], Some((Zone::Head, 70.0))),
        (Stance::Prone, [0.0, 0.75], None),
        (Stance::Prone, [0.0, 0.45], Some((Zone::Head, 70.0))),
    ] {
        let (mut scene, id) = marksman(60, |_| {});
        let target = scene.target([0.0, 0.0, -10.0]);
        take_stance(&mut scene, target, stance);
        let damage = shoot(&mut scene, id, target, [x, y, -10.0]);
        let zone = scene.hits(id).find_map(|hit| match hit.struck {
            Struck::Actor(_, zone) => Some(zone),
            _ => None,
        });
        assert_eq!(zone.map(|zone| (zone, damage)), struck, "{stance:?} at {y}");
    }
}

#[test]
fn a_games_own_hitboxes_replace_the_human() {
    let (mut scene, id) = marksman(60, |_| {});
    let target = scene.target([0.0, 0.0, -10.0]);
    let plate = Hitbox::new(
        HitboxShape::Box,
        Vec3::new(1.0, 1.0, 0.1),
        Pose::at([3.0, 2.0, 0.0]),
        Zone::Head,
    );
    scene.retune(target, |actor| actor.hitboxes.push(plate));
    assert_eq!(shoot(&mut scene, id, target, CHEST), 0.0);
    scene.run(0.2);
    assert_eq!(shoot(&mut scene, id, target, [3.45, 2.45, -9.95]), 70.0);
}

#[test]
fn damage_falls_off_and_ends_at_the_range() {
    for (metres, damage) in [(50.0, 35.0), (100.2, 28.0), (149.2, 21.14), (151.0, 0.0)] {
        let (mut scene, id) = marksman(60, |_| {});
        let target = scene.target([0.0, 0.0, -metres]);
        assert_near!(
            shoot(&mut scene, id, target, [0.0, 1.2, -metres]),
            damage,
            0.01
        );
    }
}

#[test]
fn armor_less_piercing_is_taken_off_each_hit() {
    for (armor, piercing, damage) in [(20.0, 5.0, 20.0), (20.0, 50.0, 35.0), (60.0, 5.0, 0.0)] {
        let (mut scene, id) = marksman(60, |weapon| weapon.primary.armor_piercing = piercing);
        let target = scene.target([0.0, 0.0, -10.0]);
        scene.change(target, Change::SetAttribute(attribute::ARMOR, armor));
        assert_eq!(shoot(&mut scene, id, target, CHEST), damage);
        assert_eq!(scene.hits(id).next().unwrap().damage, damage);
    }
}

#[test]
fn pellets_cost_one_round_scatter_in_their_cone_and_kill_once() {
    let (mut scene, id) = marksman(60, |weapon| weapon.primary.pellets = 8);
    let target = scene.target([0.0, 0.0, -2.0]);
    assert_eq!(shoot(&mut scene, id, target, [0.0, 1.2, -2.0]), 100.0);
    assert_eq!(
        (scene[id].weapons()[0].ammo(), scene.shots(id).count()),
        (29, 1)
    );
    let off = |hit: &Hit| {
        (hit.position - hit.shot.origin)
            .angle_between(hit.shot.direction)
            .to_degrees()
    };
    assert_eq!(
        scene
            .hits(id)
            .filter(|hit| (0.05..=3.0).contains(&off(hit)))
            .count(),
        8
    );
    assert_eq!(scene.hits(id).filter(|hit| hit.lethal).count(), 1);
    let shooter = Some(scene.key(id));
    assert_eq!(
        count(
            &scene,
            |event| matches!(event, Event::Died(_, by) if by.source == shooter)
        ),
        1
    );
}

#[test]
fn thin_soft_walls_are_pierced_at_a_cost_however_they_are_built() {
    for build in BUILDS {
        for (surface, thickness, walls, damage) in [
            ("wood", 0.05, 1, 35.0 * 0.75),
            ("wood", 0.05, 2, 35.0 * 0.5),
            ("wood", 0.05, 4, 0.0),
            ("wood", 0.2, 1, 0.0),
            ("drywall", 0.25, 1, 35.0 * 0.5),
            ("concrete", 0.01, 1, 0.0),
        ] {
            let (mut scene, id) = marksman(60, |weapon| weapon.primary.head_multiplier = 1.0);
            let target = scene.target([0.0, 0.0, -10.0]);
            let wall = |n: u8| {
                [
                    [-2.0, 0.0, -2.0 - f32::from(n)],
                    [2.0, 3.0, -2.0 - f32::from(n) - thickness],
                ]
            };
            build.add(
                &mut scene,
                Pose::default(),
                &(0..walls).map(wall).collect::<Vec<_>>(),
            );
            let bodies: Vec<_> = scene
                .sim
                .bodies()
                .map(|(key, body, _)| (key.clone(), body.clone()))
                .collect();
            for (key, body) in bodies {
                scene.apply(Command::SetBody(key, Some(body.made_of(surface))));
            }
            assert_near!(
                shoot(&mut scene, id, target, [0.0, 1.65, -10.0]),
                damage,
                0.01,
                "{build:?} {surface}"
            );
            let first = scene.hits(id).next().unwrap();
            assert!(matches!(&first.struck, Struck::Body(_, name) if name.as_str() == surface));
            assert_near!(first.normal, Vec3::Z, 1e-4);
        }
    }
}

#[test]
fn a_muzzle_held_through_a_thin_wall_does_not_shoot_from_the_far_side() {
    for build in BUILDS {
        let (mut scene, id) = marksman(60, |_| {});
        build.add(
            &mut scene,
            Pose::default(),
            &[[[-2.0, 0.0, -1.0], [2.0, 3.0, -1.01]]],
        );
        let target = scene.target([0.0, 0.0, -1.4]);
        head(&mut scene, id, 0.0);
        scene.run(1.0);
        assert_eq!(shoot(&mut scene, id, target, [0.0, 1.65, -1.4]), 0.0);
        assert_eq!(
            scene.shots(id).next().unwrap().origin,
            scene[id].figure().eye()
        );
        assert_near!(scene.hits(id).next().unwrap().position.z, -1.0, 1e-4);
    }
}

#[test]
fn the_nearest_living_actor_takes_the_bullet() {
    let (mut scene, id) = marksman(60, |weapon| weapon.primary.damage = 60.0);
    let [far, near] = [-10.0, -5.0].map(|z| scene.target([0.0, 0.0, z]));
    tap(&mut scene, id);
    assert_eq!(
        (scene[near].is_alive(), scene[far].is_alive()),
        (false, true)
    );
    scene.run(0.2);
    tap(&mut scene, id);
    assert!(!scene[far].is_alive());
}

#[test]
fn two_who_fire_in_the_same_tick_both_die() {
    let (mut scene, id) = marksman(60, |weapon| weapon.primary.damage = 100.0);
    let other = scene.spawn(
        ActorDefinition::clone(scene[id].definition()),
        [0.0, 0.0, -10.0],
    );
    face(&mut scene, other, 180.0);
    scene.intent(other).pull_trigger();
    tap(&mut scene, id);
    assert!(!scene[id].is_alive() && !scene[other].is_alive());
}

#[test]
fn a_shot_meets_a_sprinter_where_the_shooter_saw_it() {
    for (delay, aimed_at, hits) in [
        (1.0, 1.0, true),
        (0.0, 0.0, true),
        (0.0, 1.0, false),
        (1.0, 0.0, false),
    ] {
        let (mut scene, id) = marksman(30, |_| {});
        let runner = scene.shooter([-3.0, 0.0, -10.0]);
        scene.intent(runner).gait = Gait::Sprint;
        head(&mut scene, runner, -90.0);
        scene.run(0.5);
        scene.intent(id).set_view_delay(delay).unwrap();
        let seen = scene[runner].figure_before(aimed_at).eye();
        assert_eq!(shoot(&mut scene, id, runner, seen) > 0.0, hits);
    }
}

#[test]
fn a_click_goes_where_the_player_looked_even_if_the_mouse_moves_on() {
    let (mut scene, id) = marksman(60, |_| {});
    let target = scene.target([0.0, 0.0, -10.0]);
    scene.aim_at(id, CHEST);
    scene.intent(id).pull_trigger_as_seen();
    face(&mut scene, id, 40.0);
    scene.run(0.15);
    assert_eq!((scene.shots(id).count(), scene[target].health()), (2, 65.0));
}

#[test]
fn without_friendly_fire_only_hostile_teams_hurt_each_other() {
    for (friendly_fire, team, hostile, damage) in [
        (true, 0, None, 35.0),
        (false, 0, None, 0.0),
        (false, 1, None, 35.0),
        (false, 1, Some(false), 0.0),
        (false, 0, Some(true), 35.0),
    ] {
        let (mut scene, id) = marksman(60, |_| {});
        configure(&mut scene, |settings| {
            settings.friendly_fire = friendly_fire;
            hostile
                .into_iter()
                .for_each(|hostile| settings.set_hostile(team, 0, hostile));
        });
        let target = scene.target([0.0, 0.0, -10.0]);
        scene.retune(target, |actor| actor.team = team);
        assert_eq!(shoot(&mut scene, id, target, CHEST), damage);
        let mut scripted = Damage::new(35.0);
        scripted.source = Some(scene.key(id));
        scene.change(target, Change::Damage(scripted));
        assert_eq!(scene[target].health(), 100.0 - 2.0 * damage);
    }
}

#[test]
fn a_predicted_shot_reports_its_hit_and_hurts_nobody() {
    let (mut scene, id) = marksman(60, |_| {});
    let target = scene.target([0.0, 0.0, -10.0]);
    scene.aim_at(id, CHEST);
    scene.intent(id).pull_trigger();
    scene.events = scene.sim.step_actor(id).collect();
    assert_eq!(
        (
            scene.hits(id).next().unwrap().damage,
            scene[target].health()
        ),
        (35.0, 100.0)
    );
}
