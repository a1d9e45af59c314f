//! A random level: a walled yard around a house of two rooms, with something of every kind in it.

use flank::ai::Light;
use flank::gear::{Panel, Pickup, PickupKind, Usable};
use flank::kit::{RoughLevel, Scenario, checked, tuned};
use flank::modes::{GoalKind, Side, Site, SpawnPoint};
use flank::stealth::{Area, Container, Exit};
use flank::traversal::{Ladder, Water};
use flank::{
    BodyDefinition, Checked, Command, Fixture, Mount, MoverDefinition, MoverMode, Pose, Vec3,
    WeaponDefinition, table,
};

use super::rng::Rng;

/// From the middle to each outer wall.
pub const REACH: f32 = 22.0;
const WALL_HEIGHT: f32 = 30.0;

/// The boxes that never move or break, each by its least and greatest corner.
#[derive(Default)]
pub struct Yard {
    pub solids: Vec<[Vec3; 2]>,
    /// Where nothing is to be put, for what moves or breaks there.
    reserved: Vec<[Vec3; 2]>,
}

impl Yard {
    pub fn build(scene: &mut Scenario, rng: &mut Rng) -> Self {
        let mut yard = Self::default();
        let (near, far) = (REACH, REACH + 2.0);
        for (from, to) in [(-far, -near), (near, far)] {
            yard.wall(scene, [from, 0.0, -far], [to, WALL_HEIGHT, far], "concrete");
            yard.wall(scene, [-far, 0.0, from], [far, WALL_HEIGHT, to], "concrete");
        }
        yard.house(scene, rng);
        yard.heights(scene, rng);
        for _ in 0..rng.below(16) {
            let half = Vec3::new(rng.between(0.2, 1.5), 0.0, rng.between(0.2, 1.5));
            let middle = yard.clearing(rng, 2.5);
            let top = Vec3::Y * rng.between(0.2, 2.5);
            let surface = rng.pick(&["wood", "metal", "concrete"]);
            yard.wall(scene, middle - half, middle + half + top, surface);
        }
        yard.roughen(scene, rng);
        scene.sim.settle_level();
        for (key, anchor) in scene.sim.generate_anchors() {
            scene.apply(Command::SetAnchor(key, Some(anchor)));
        }
        yard.furnish(scene, rng);
        yard
    }

    /// A place on the floor with room for an actor.
    pub fn spot(&self, rng: &mut Rng) -> Vec3 {
        self.clearing(rng, 0.8)
    }

    fn clearing(&self, rng: &mut Rng, room: f32) -> Vec3 {
        loop {
            let at = Vec3::new(rng.between(-REACH, REACH), 0.0, rng.between(-REACH, REACH));
            let is_near =
                |[from, to]: &[Vec3; 2]| at.cmpge(*from - room).all() && at.cmple(*to + room).all();
            if !self.solids.iter().chain(&self.reserved).any(is_near) {
                return at;
            }
        }
    }

    fn wall(
        &mut self,
        scene: &mut Scenario,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
        surface: &str,
    ) {
        let corners = [from.into(), to.into()];
        scene.wall(corners[0], corners[1], surface);
        self.solids.push(corners);
    }

    /// A hall from X = -4 to 4 with a door at each end, and a cell from 4 to 10 behind a soft wall.
    fn house(&mut self, scene: &mut Scenario, rng: &mut Rng) {
        for (name, z) in [("south", 4.0), ("north", -4.0)] {
            self.wall(scene, [-4.0, 0.0, z - 0.1], [-0.6, 3.0, z + 0.1], "brick");
            self.wall(scene, [0.6, 0.0, z - 0.1], [10.0, 3.0, z + 0.1], "brick");
            let door = tuned(|door: &mut MoverDefinition| {
                (door.mode, door.origin) = (MoverMode::Door, Pose::at([-0.6, 0.0, z]));
                (door.travel, door.turn_degrees, door.travel_seconds) = (Vec3::ZERO, 25.0 * z, 0.6);
            });
            mover(scene, name, door, [[0.0, 0.0, -0.03], [1.2, 2.4, 0.03]]);
            self.reserved
                .push([Vec3::new(-1.0, 0.0, z - 1.2), Vec3::new(1.0, 3.0, z + 1.2)]);
        }
        for x in [-4.1, 10.1] {
            self.wall(scene, [x - 0.1, 0.0, -4.0], [x + 0.1, 3.0, 4.0], "brick");
        }
        let panel = tuned(|panel: &mut Panel| {
            (panel.pose, panel.width) = (Pose::at([4.0, 0.0, 0.0]).turned(90.0), 8.0);
            panel.surface = rng.pick(&["drywall", "wood"]).into();
        });
        place(scene, "panel", Fixture::new(panel));
        self.reserved
            .push([Vec3::new(4.0, 0.0, -4.0), Vec3::new(4.0, 3.0, 4.0)]);
        for (name, x, width) in [("hall", 0.0, 8.0), ("cell", 7.0, 6.0)] {
            let room = tuned(|room: &mut Area| {
                (room.name, room.pose) = (name.into(), Pose::at([x, 0.0, 0.0]));
                room.size = Vec3::new(width, 3.0, 8.0);
            });
            place(scene, name, Fixture::new(room));
        }
    }

    /// A flight of stairs, a tower with a ladder, a tank of water, and a lift.
    fn heights(&mut self, scene: &mut Scenario, rng: &mut Rng) {
        let rise = rng.between(0.12, 0.3);
        for step in 1..=6_u8 {
            let z = 10.0 + 0.35 * f32::from(step);
            let top = rise * f32::from(step);
            self.wall(scene, [-16.0, 0.0, z], [-13.0, top, 15.0], "metal");
        }
        let height = rng.between(2.0, 6.0);
        self.wall(scene, [-20.0, 0.0, 0.0], [-17.0, height, 3.0], "brick");
        let ladder = tuned(|ladder: &mut Ladder| {
            (ladder.pose, ladder.height) = (Pose::at([-18.5, 0.0, 3.0]), height)
        });
        place(scene, "ladder", Fixture::new(ladder));
        let depth = rng.between(0.5, 2.5);
        let water = tuned(|water: &mut Water| {
            (water.pose, water.size) = (Pose::at([18.0, depth, 0.0]), Vec3::new(6.0, depth, 6.0))
        });
        place(scene, "water", Fixture::new(water));
        let lift = tuned(|lift: &mut MoverDefinition| {
            (lift.origin, lift.turn_degrees) =
                (Pose::at([14.0, 0.1, -14.0]), rng.between(0.0, 90.0));
        });
        mover(scene, "lift", lift, [[-1.5, -0.1, -1.5], [1.5, 0.0, 1.5]]);
        self.reserved
            .push([Vec3::new(11.5, 0.0, -16.5), Vec3::new(16.5, 3.0, -11.5)]);
    }

    /// Up to three plots of mounds, props, mazes and storeys.
    fn roughen(&mut self, scene: &mut Scenario, rng: &mut Rng) {
        let mut rough = RoughLevel::new(rng.below(1 << 30) as u64);
        let half = Vec3::new(0.5, 0.0, 0.5) * RoughLevel::PLOT;
        let height = Vec3::Y * 3.0;
        let middles = [[-14.0, 0.0, -14.0], [14.0, 0.0, 14.0], [0.0, 0.0, -14.0]].map(Vec3::from);
        for middle in middles.into_iter().take(rng.below(4)) {
            rough
                .plot(middle)
                .into_iter()
                .for_each(|body| _ = scene.body(body));
            self.reserved.push([middle - half, middle + half + height]);
        }
    }

    fn furnish(&self, scene: &mut Scenario, rng: &mut Rng) {
        use {GoalKind::*, PickupKind::*};

        let mut fixtures = Vec::new();
        for side in [Side::Attack, Side::Defence].repeat(4) {
            fixtures.push(Fixture::Spawn(tuned(|point: &mut SpawnPoint| {
                (point.pose, point.side) = (Pose::at(self.spot(rng)), side);
            })));
        }
        for kind in [Point, Hill, Bomb, Hostage, Area, Terminal, Exit] {
            for label in ["A", "B"] {
                fixtures.push(Fixture::new(tuned(|site: &mut Site| {
                    (site.kind, site.label, site.position) = (kind, label.into(), self.spot(rng));
                })));
            }
        }
        for kind in [Health, Armor, Ammo, Charges, Weapon, Attachment, Item].repeat(2) {
            fixtures.push(Fixture::new(tuned(|pickup: &mut Pickup| {
                (pickup.kind, pickup.position) = (kind, self.spot(rng) + Vec3::Y * 0.3);
                (pickup.weapon, pickup.respawn_seconds) = (weapon(rng), 5.0);
                pickup.item = Some("key".into());
            })));
        }
        for door in ["south", "north"] {
            fixtures.push(Fixture::new(tuned(|switch: &mut Usable| {
                (switch.position, switch.radius) = (self.spot(rng) + Vec3::Y, 3.0);
                (switch.mover, switch.hold_seconds) = (Some(door.into()), rng.pick(&[0.0, 0.4]));
                (switch.required_item, switch.consumes_item) =
                    (rng.one_in(2).then(|| "key".into()), true);
            })));
        }
        for _ in 0..rng.below(4) {
            let position = self.spot(rng) + Vec3::Y * 3.0;
            fixtures.push(Fixture::new(tuned(|lamp: &mut Light| {
                lamp.position = position
            })));
        }
        fixtures.push(way_out(self.spot(rng)));
        fixtures.push(Fixture::new(tuned(|chest: &mut Container| {
            chest.position = self.spot(rng);
        })));
        for (number, fixture) in fixtures.into_iter().enumerate() {
            place(scene, &format!("fixture{number}"), fixture);
        }
    }
}

fn way_out(position: Vec3) -> Fixture {
    Fixture::new(tuned(|exit: &mut Exit| exit.position = position))
}

pub fn weapon(rng: &mut Rng) -> Checked<WeaponDefinition> {
    checked(rng.pick(&table::presets()).weapon)
}

pub fn place(scene: &mut Scenario, key: &str, fixture: Fixture) {
    scene.apply(Command::SetFixture(key.into(), Some(fixture)));
}

fn mover(scene: &mut Scenario, key: &str, definition: MoverDefinition, [from, to]: [[f32; 3]; 2]) {
    scene.apply(Command::SetMover(key.into(), Some(checked(definition))));
    let mut body = BodyDefinition::block(from, to);
    body.mount = Some(Mount {
        mover: key.into(),
        offset: body.pose,
    });
    scene.body(body);
}
