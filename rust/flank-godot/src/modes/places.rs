//! Sites and spawn points.

use crate::enums::Choice;
use flank::Fixture;
use flank::modes::GoalKind;
use flank::modes::Side;
use flank::modes::{Site, SpawnPoint};
use godot::prelude::*;

use crate::bridge::FixtureKeys;
use crate::nodes::fixture::FixtureLink;

flank_class! {
    /// An upright cylinder that the objective of a [FlankRuleset] is about. Its origin is the middle of its floor.
    ///
    /// A level can have the sites of every ruleset. Each round takes those of its own kinds.
    class FlankSite: Node3D {
        rules: Site,
        fixture_link: FixtureLink,
    }
    tuning {
        /// What it is for.
        #[export]
        kind: Choice<GoalKind, 7> => rules.kind;
        /// What players call it. The hill, the hostage and the area take their sites in the order of these.
        #[export]
        label: StringName => rules.label;
        /// Its size.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// How far it reaches up.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        height: f32 => rules.height;
    }
    enums {
        GoalKind {
            /// A point that is captured, and then kept.
            KIND_POINT = 0 => Point;
            /// One of the stops of the zone that moves.
            KIND_HILL = 1 => Hill;
            /// Where a bomb can be planted.
            KIND_BOMB = 2 => Bomb;
            /// Where the hostage is held.
            KIND_HOSTAGE = 3 => Hostage;
            /// Where the hostage is safe.
            KIND_EXIT = 4 => Exit;
            /// An area to secure.
            KIND_AREA = 5 => Area;
            /// A terminal, which is hacked from within the radius and in plain view of the origin.
            KIND_TERMINAL = 6 => Terminal;
            /// What a kill leaves. Only a [FlankGoal] has this kind.
            KIND_TAG = 7 => Tag;
            /// A crate. Only a [FlankGoal] has this kind.
            KIND_SUPPLY = 8 => Supply;
        }
    }
}

impl FlankSite {
    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut site = self.rules.clone();
        site.position = self.pose().position;
        Fixture::new(site)
    }

    fn problems(&self) -> [Option<String>; 1] {
        [(self.rules.radius < 0.5)
            .then(|| "Give it a radius of 0.5 m or more. As it is, nobody can stand in it.".into())]
    }
}

flank_class! {
    /// Where the players of a [FlankMatch] begin a life, looking along its -Z. Put it on the floor.
    ///
    /// A player gets one that no enemy sees, and stands beside it if it is taken.
    class FlankSpawnPoint: Node3D {
        rules: SpawnPoint,
        fixture_link: FixtureLink,
    }
    tuning {
        /// Whose it is, such as [constant FlankLoadout.FOR_ATTACK]. Without attack and defence, that counts only at the start of a round.
        #[export]
        side: Choice<Side> => rules.side;
    }
}

impl FlankSpawnPoint {
    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut point = self.rules.clone();
        point.pose = self.pose();
        Fixture::Spawn(point)
    }

    fn problems(&self) -> [Option<String>; 0] {
        []
    }
}

fixture!(FlankSite, FlankSpawnPoint);
