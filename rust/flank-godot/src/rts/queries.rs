//! What scripts can ask a `FlankLockstep`.

use flank::rts::{Activity, Cell, Item, Kind, Sight, TICK_RATE, Unit, World, refusal};
use godot::prelude::*;

use super::orders::{item, site, unit_id};
use super::readings::{FlankProduct, FlankSide, FlankUnit};
use super::{FlankLockstep, ground, index, point};
use crate::report::Report;

fn name_of(world: &World, item: Item) -> GString {
    let rules = &world.setup().rules;
    match item {
        Item::Unit(kind) => (&rules.units[usize::from(kind.0)].name).into(),
        Item::Tech(tech) => (&rules.technologies[usize::from(tech.0)].name).into(),
        _ => GString::new(),
    }
}

#[flank_api(secondary)]
impl FlankLockstep {
    /// The ids of a player's units and buildings, or with -1 of nobody's, such as deposits. With a name, only those of that type.
    #[func]
    fn get_units(
        &self,
        player: i64,
        #[opt(default = "")] type_name: StringName,
    ) -> PackedInt32Array {
        let ids = self.world().and_then(|world| {
            let kind = (!type_name.is_empty())
                .then(|| world.setup().rules.kind(&type_name.to_string()))
                .transpose()
                .or_report(&self.to_gd())?;
            let units = world.units().filter(|unit| {
                index(unit.owner()) == player && kind.is_none_or(|kind| kind == unit.kind())
            });
            Some(units.map(|unit| unit.id().0 as i32).collect())
        });
        ids.unwrap_or_default()
    }

    /// Those of some ids that are still there, in a list for each type and player, in the order of the rules.
    #[func]
    fn sort_by_type(&self, units: PackedInt32Array) -> Array<PackedInt32Array> {
        let mut living: Vec<_> = units
            .as_slice()
            .iter()
            .filter_map(|id| self.world()?.unit(unit_id(*id)))
            .map(|unit| ((unit.kind().0, unit.owner()), unit.id().0 as i32))
            .collect();
        living.sort_unstable();
        living.dedup();
        living
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| same.iter().map(|(_, id)| *id).collect::<PackedInt32Array>())
            .collect()
    }

    /// One unit, or null when it is gone.
    #[func]
    fn get_unit(&self, id: i64) -> Option<Gd<FlankUnit>> {
        use Activity::*;
        let (run, world) = self.shown().zip(self.world())?;
        let unit = world.unit(unit_id(id))?;
        let data = &world.setup().rules.units[usize::from(unit.kind().0)];
        let stats = world.stats(unit);
        let activity = [
            Idle, Moving, Fighting, Holding, Gathering, Returning, Building,
        ]
        .iter()
        .position(|activity| *activity == unit.activity());
        Some(FlankUnit::of(
            (
                id,
                data.name.as_str().into(),
                run.looks(&data.name).unit_type,
                index(unit.owner()),
                ground(unit.position()),
                data.footprint.into(),
                unit.health().into(),
                stats.health.into(),
                stats.armor.into(),
                stats.attack.into(),
                stats.carry.into(),
                unit.load().into(),
                activity.unwrap_or(0) as i64,
                unit.target().map_or(-1, |id| id.0.into()),
                unit.destinations()
                    .chain(unit.rally())
                    .map(ground)
                    .collect(),
                1.0 - unit.work_left() as f32 / data.build_ticks as f32,
                world
                    .products(unit)
                    .map(|item| name_of(world, item))
                    .collect(),
                unit.queue()
                    .iter()
                    .map(|item| name_of(world, *item))
                    .collect(),
                unit.queue().first().map_or(0.0, |item| {
                    unit.progress() as f32 / world.duration(*item) as f32
                }),
            ),
            (),
        ))
    }

    /// One player, or null when there is no such player.
    #[func]
    fn get_side(&self, player: i64) -> Option<Gd<FlankSide>> {
        let (world, player) = self.world().zip(u8::try_from(player).ok())?;
        let (side, setup, (used, given)) = (
            world.players().get(usize::from(player))?,
            world.setup(),
            world.supply(player),
        );
        let name = self
            .session()
            .and_then(|session| session.roster().iter().find(|(seat, _)| *seat == player));
        let listed = |stock: &[u32]| {
            stock
                .iter()
                .take(setup.rules.resources.len())
                .map(|amount| i64::from(*amount))
                .collect()
        };
        let held = world
            .units()
            .filter(|unit| unit.owner() == Some(player))
            .map(Unit::held_ticks)
            .max()
            .filter(|held| *held > 0 && setup.wonder_ticks > 0);
        Some(FlankSide::of(
            (
                name.map(|(_, name)| name.into()).unwrap_or_default(),
                if side.is_waves {
                    2
                } else {
                    side.is_computer.into()
                },
                setup.rules.factions[usize::from(side.faction)]
                    .name
                    .as_str()
                    .into(),
                side.team.into(),
                listed(&side.stock),
                listed(&side.gathered),
                used.into(),
                given.into(),
                side.age.into(),
                side.researched
                    .iter()
                    .map(|tech| name_of(world, Item::Tech(*tech)))
                    .collect(),
                side.is_defeated,
                world.waves_left(player).into(),
                held.map_or(-1.0, |held| {
                    setup.wonder_ticks.saturating_sub(held) as f32 / TICK_RATE as f32
                }),
            ),
            (),
        ))
    }

    /// A unit type or a technology by its name, with its looks, its cost and whether this machine's player can have it.
    #[func]
    fn get_product(&self, product: StringName) -> Option<Gd<FlankProduct>> {
        let (run, world) = self.shown().zip(self.world())?;
        let rules = &world.setup().rules;
        let looks = run.looks(&product.to_string());
        let item = item(rules, &product).or_report(&self.to_gd())?;
        let (cost, requires, age, footprint) = match item {
            Item::Unit(kind) => rules
                .units
                .get(usize::from(kind.0))
                .map(|unit| (&unit.cost, &unit.requires, unit.age, unit.footprint)),
            Item::Tech(tech) => rules
                .technologies
                .get(usize::from(tech.0))
                .map(|tech| (&tech.cost, &tech.requires, tech.age, 0)),
            _ => None,
        }?;
        let cost = rules.resources.iter().map(|name| {
            cost.iter()
                .find(|(other, _)| other == name)
                .map_or(0, |(_, amount)| i64::from(*amount))
        });
        let refusal = run
            .player()
            .ok_or(refusal::OUT_OF_PLAY)
            .and_then(|player| world.check_item(player, item))
            .err();
        let refusal = refusal
            .map(|reason| reason.as_str().into())
            .unwrap_or_default();
        Some(FlankProduct::of(
            (
                looks.title,
                looks.description,
                looks.icon,
                looks.mesh,
                footprint.into(),
                cost.collect(),
                requires.iter().map(GString::from).collect(),
                age.into(),
                refusal,
            ),
            (),
        ))
    }

    /// Where the middle of a building would be, if it were ordered at a point.
    #[func]
    fn get_building_position(&self, type_name: StringName, at: Vector3) -> Vector3 {
        self.site(&type_name, at)
            .map_or(at, |(world, kind, middle)| {
                let (sum, count) = world
                    .footprint(kind, middle)
                    .fold((Vector3::ZERO, 0.0_f32), |(sum, count), cell| {
                        (sum + ground(cell.centre()), count + 1.0)
                    });
                if count > 0.0 { sum / count } else { at }
            })
    }

    /// Whether this machine's player has explored the ground for a building there, and knows of nothing on it. It tells
    /// nothing of what the fog hides, so [method order_build] can still be refused.
    #[func]
    fn has_room(&self, type_name: StringName, at: Vector3) -> bool {
        let Some((run, (world, kind, middle))) = self.shown().zip(self.site(&type_name, at)) else {
            return false;
        };
        let picture = &run.witness.picture;
        let is_remembered =
            |cell| picture.viewer == run.player() && picture.remembers_building_on(world, cell);
        run.player()
            .is_some_and(|player| world.has_room(player, kind, middle))
            && !world.footprint(kind, middle).any(is_remembered)
    }

    /// What [member viewing_player] knows of a place, such as [constant SIGHT_VISIBLE].
    #[func]
    fn get_sight(&self, at: Vector3) -> i64 {
        let Some((run, at)) = self.shown().zip(point("at", at).or_report(&self.to_gd())) else {
            return 0;
        };
        match run.witness.picture.viewer.map_or(Sight::Visible, |viewer| {
            run.world().sight(viewer, at.cell())
        }) {
            Sight::Unexplored => 0,
            Sight::Explored => 1,
            Sight::Visible => 2,
        }
    }

    /// The corners of a walk as near to `to` as one can get. It is empty when either is off the map. It changes no state.
    #[func]
    fn preview_path(&self, from: Vector3, to: Vector3) -> PackedVector3Array {
        let ends = point("from", from)
            .and_then(|from| Ok((from, point("to", to)?)))
            .or_report(&self.to_gd());
        self.world()
            .zip(ends)
            .into_iter()
            .flat_map(|(world, (from, to))| world.preview_path(from, to))
            .map(ground)
            .collect()
    }
}

impl FlankLockstep {
    fn world(&self) -> Option<&World> {
        self.battle().map(|battle| battle.world())
    }

    fn site(&self, name: &StringName, at: Vector3) -> Option<(&World, Kind, Cell)> {
        let world = self.world()?;
        site(&world.setup().rules, name, at)
            .or_report(&self.to_gd())
            .map(|(kind, cell)| (world, kind, cell))
    }
}
