//! The types of an RTS. They refer to each other by name, because Godot cannot load resources that hold each other.

use crate::enums::Choice;
use flank::Invalid;
use flank::rts::{Faction, Rules, Stat, Technology, UnitType, Upgrade};
use godot::classes::{AudioStream, Mesh, Texture2D};
use godot::prelude::*;

use super::{amounts, fixed, texts, ticks, within};
use crate::lists::{Resources, Table};
use crate::resources::{Slots, build_all};

#[derive(Default)]
struct UnitTypeData {
    type_name: StringName,
    footprint: u32,
    radius: f32,
    speed: f32,
    sight: u32,
    health: u32,
    armor: u32,
    regeneration: u32,
    attack: u32,
    attack_range: f32,
    attack_seconds: f32,
    splash: f32,
    fires_on_the_move: bool,
    bounty: Dictionary<StringName, i64>,
    cost: Dictionary<StringName, i64>,
    build_seconds: f32,
    requires: PackedStringArray,
    age: u32,
    produces: PackedStringArray,
    supply_used: u32,
    supply_given: u32,
    is_wonder: bool,
    carry: u32,
    gather_seconds: f32,
    is_depot: bool,
    deposit_resource: StringName,
    deposit_amount: u32,
    display_name: GString,
    description: GString,
    icon: Option<Gd<Texture2D>>,
    mesh: Option<Gd<Mesh>>,
    attack_sound: Option<Gd<AudioStream>>,
}

flank_class! {
    /// A kind of unit, building or deposit, for [member FlankBattleRules.unit_types].
    class FlankUnitType: Resource {
        #[init(val = UnitTypeData {
            type_name: "unit".into(),
            radius: 0.4,
            speed: 4.0,
            sight: 8,
            health: 100,
            attack_range: 0.3,
            attack_seconds: 1.0,
            build_seconds: 10.0,
            gather_seconds: 2.0,
            deposit_amount: 1000,
            ..Default::default()
        })]
        data: UnitTypeData,
    }
    tuning {
        /// What other data and scripts call it.
        #[export]
        type_name: StringName => data.type_name;
        /// The side of a building or a deposit. With 0 it is a unit.
        #[export(range = (0.0, 8.0, 1.0, suffix = "m"))]
        footprint: i64 => data.footprint;
        /// Of a unit's body.
        #[export(range = (0.1, 1.0, 0.01, suffix = "m"))]
        radius: f32 => data.radius;
        /// How fast a unit moves.
        #[export(range = (0.0, 12.0, 0.1, suffix = "m/s"))]
        speed: f32 => data.speed;
        /// How far it lifts the fog, and how far it chases by itself.
        #[export(range = (0.0, 32.0, 1.0, suffix = "m"))]
        sight: i64 => data.sight;
        /// When it is whole.
        #[export_group(name = "Fighting")]
        #[export(range = (1.0, 2000.0, 1.0, or_greater))]
        health: i64 => data.health;
        /// Taken off each blow, which still does at least 1.
        #[export(range = (0.0, 50.0, 1.0, or_greater))]
        armor: i64 => data.armor;
        /// The health that a unit regains.
        #[export(range = (0.0, 50.0, 1.0, or_greater, suffix = "/s"))]
        regeneration: i64 => data.regeneration;
        /// The damage of a blow. With 0 it does not fight.
        #[export(range = (0.0, 200.0, 1.0, or_greater))]
        attack: i64 => data.attack;
        /// From its edge to its target's.
        #[export(range = (0.0, 32.0, 0.1, suffix = "m"))]
        attack_range: f32 => data.attack_range;
        /// From one blow to the next.
        #[export(range = (0.04, 10.0, 0.04, or_greater, suffix = "s"))]
        attack_seconds: f32 => data.attack_seconds;
        /// Enemies this near to its target are hurt too.
        #[export(range = (0.0, 8.0, 0.1, suffix = "m"))]
        splash: f32 => data.splash;
        /// Whether it keeps moving while it fights.
        #[export]
        fires_on_the_move: bool => data.fires_on_the_move;
        /// What its killer's player gets, by resource.
        #[export]
        bounty: Table<i64> => data.bounty;
        /// By resource.
        #[export_group(name = "Production")]
        #[export]
        cost: Table<i64> => data.cost;
        /// The time to train it, or for one worker to build it.
        #[export(range = (0.04, 300.0, 0.04, or_greater, suffix = "s"))]
        build_seconds: f32 => data.build_seconds;
        /// The names of the technologies and the buildings that a player needs for it.
        #[export]
        requires: PackedStringArray => data.requires;
        /// The age that a player needs for it. Players start in age 0.
        #[export(range = (0.0, 8.0, 1.0, or_greater))]
        age: i64 => data.age;
        /// The names of what a building trains and researches, or of what a unit builds.
        #[export]
        produces: PackedStringArray => data.produces;
        /// The supply that it takes.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        supply_used: i64 => data.supply_used;
        /// The supply that it gives.
        #[export(range = (0.0, 50.0, 1.0, or_greater))]
        supply_given: i64 => data.supply_given;
        /// Whether holding it for [member FlankBattleSetup.wonder_seconds] wins.
        #[export]
        is_wonder: bool => data.is_wonder;
        /// How much a worker carries. With 0 it does not gather.
        #[export_group(name = "Gathering")]
        #[export(range = (0.0, 50.0, 1.0, or_greater))]
        carry: i64 => data.carry;
        /// The time to gather one load.
        #[export(range = (0.04, 30.0, 0.04, or_greater, suffix = "s"))]
        gather_seconds: f32 => data.gather_seconds;
        /// Whether workers bring their loads here.
        #[export]
        is_depot: bool => data.is_depot;
        /// The resource that can be gathered from it. A deposit needs a footprint.
        #[export]
        deposit_resource: StringName => data.deposit_resource;
        /// How much of that it has.
        #[export(range = (1.0, 20000.0, 1.0, or_greater))]
        deposit_amount: i64 => data.deposit_amount;
        /// What players read. When it is empty, they read its name.
        #[export_group(name = "Looks")]
        #[export]
        display_name: GString => data.display_name;
        /// For its tooltip.
        #[export(multiline)]
        description: GString => data.description;
        /// For its button.
        #[export]
        icon: Option<Gd<Texture2D>> => data.icon;
        /// What a [FlankBattleView] draws, facing -Z. Without one it draws a capsule or a box.
        #[export]
        mesh: Option<Gd<Mesh>> => data.mesh;
        /// What the interface plays for a blow.
        #[export]
        attack_sound: Option<Gd<AudioStream>> => data.attack_sound;
    }
}

impl FlankUnitType {
    fn build(&self) -> Result<UnitType, Invalid> {
        let data = &self.data;
        let mut unit = UnitType::new(&data.type_name.to_string());
        unit.source = source(&self.base());
        (unit.footprint, unit.sight) = (
            within("footprint", data.footprint, 0, 8)?,
            within("sight", data.sight, 0, 32)?,
        );
        (unit.radius, unit.speed) = (
            fixed("radius", data.radius, 0.1, 1.0)?,
            fixed("speed", data.speed, 0.0, 12.0)?,
        );
        (unit.health, unit.armor, unit.regeneration, unit.attack) =
            (data.health, data.armor, data.regeneration, data.attack);
        (unit.range, unit.splash) = (
            fixed("attack_range", data.attack_range, 0.0, 32.0)?,
            fixed("splash", data.splash, 0.0, 8.0)?,
        );
        unit.attack_ticks = ticks("attack_seconds", data.attack_seconds)?.max(1);
        unit.build_ticks = ticks("build_seconds", data.build_seconds)?.max(1);
        unit.gather_ticks = ticks("gather_seconds", data.gather_seconds)?.max(1);
        (unit.cost, unit.bounty) = (
            amounts("cost", &data.cost)?,
            amounts("bounty", &data.bounty)?,
        );
        (unit.requires, unit.produces, unit.age) =
            (texts(&data.requires), texts(&data.produces), data.age);
        (unit.supply_used, unit.supply_given, unit.carry) =
            (data.supply_used, data.supply_given, data.carry);
        (unit.fires_on_the_move, unit.is_wonder, unit.is_depot) =
            (data.fires_on_the_move, data.is_wonder, data.is_depot);
        unit.deposit = (!data.deposit_resource.is_empty())
            .then(|| (data.deposit_resource.to_string(), data.deposit_amount));
        Ok(unit)
    }
}

/// The file that a resource is saved in.
fn source(resource: &Resource) -> String {
    resource
        .get_path()
        .to_string()
        .split("::")
        .next()
        .unwrap_or_default()
        .into()
}

#[derive(Default)]
struct UpgradeData {
    unit_types: PackedStringArray,
    stat: Stat,
    amount: f32,
}

flank_class! {
    /// One effect of a [FlankTechnology].
    class FlankUpgrade: Resource {
        #[init(val = UpgradeData { amount: 1.0, ..Default::default() })]
        data: UpgradeData,
    }
    tuning {
        /// The names of the types that get it, those that are there already too.
        #[export]
        unit_types: PackedStringArray => data.unit_types;
        /// What it raises.
        #[export]
        stat: Choice<Stat> => data.stat;
        /// By how much.
        #[export(range = (0.0, 100.0, 0.1, or_greater))]
        amount: f32 => data.amount;
    }
    enums {
        Stat {
            /// [member FlankUnitType.attack].
            STAT_ATTACK = 0 => Attack;
            /// [member FlankUnitType.armor].
            STAT_ARMOR = 1 => Armor;
            /// [member FlankUnitType.health].
            STAT_HEALTH = 2 => Health;
            /// [member FlankUnitType.attack_range].
            STAT_RANGE = 3 => Range;
            /// [member FlankUnitType.speed].
            STAT_SPEED = 4 => Speed;
            /// [member FlankUnitType.sight].
            STAT_SIGHT = 5 => Sight;
            /// [member FlankUnitType.carry].
            STAT_CARRY = 6 => Carry;
        }
    }
}

impl FlankUpgrade {
    fn build(&self) -> Result<Upgrade, Invalid> {
        let mut upgrade = Upgrade::default();
        upgrade.units = texts(&self.data.unit_types);
        upgrade.stat = self.data.stat;
        upgrade.amount = fixed("amount", self.data.amount, 0.0, 1e6)?;
        Ok(upgrade)
    }
}

#[derive(Default)]
struct TechnologyData {
    technology_name: StringName,
    cost: Dictionary<StringName, i64>,
    research_seconds: f32,
    requires: PackedStringArray,
    age: u32,
    advances_age: bool,
    upgrades: Slots<FlankUpgrade>,
    display_name: GString,
    description: GString,
    icon: Option<Gd<Texture2D>>,
}

flank_class! {
    /// Something that a player researches once, in a building that has it in [member FlankUnitType.produces].
    class FlankTechnology: Resource {
        #[init(val = TechnologyData { technology_name: "technology".into(), research_seconds: 20.0, ..Default::default() })]
        data: TechnologyData,
    }
    tuning {
        /// What other data and scripts call it.
        #[export]
        technology_name: StringName => data.technology_name;
        /// By resource.
        #[export]
        cost: Table<i64> => data.cost;
        /// How long it takes.
        #[export(range = (0.04, 300.0, 0.04, or_greater, suffix = "s"))]
        research_seconds: f32 => data.research_seconds;
        /// The names of the technologies and the buildings that a player needs for it.
        #[export]
        requires: PackedStringArray => data.requires;
        /// The age that a player needs for it. Players start in age 0.
        #[export(range = (0.0, 8.0, 1.0, or_greater))]
        age: i64 => data.age;
        /// Whether it takes the player to the age after [member age].
        #[export]
        advances_age: bool => data.advances_age;
        /// What it improves.
        #[export]
        upgrades: Resources<FlankUpgrade> => data.upgrades;
        /// What players read. When it is empty, they read its name.
        #[export_group(name = "Looks")]
        #[export]
        display_name: GString => data.display_name;
        /// For its tooltip.
        #[export(multiline)]
        description: GString => data.description;
        /// For its button.
        #[export]
        icon: Option<Gd<Texture2D>> => data.icon;
    }
}

impl FlankTechnology {
    fn build(&self) -> Result<Technology, Invalid> {
        let data = &self.data;
        let mut tech = Technology::default();
        (tech.name, tech.source) = (data.technology_name.to_string(), source(&self.base()));
        (tech.cost, tech.ticks) = (
            amounts("cost", &data.cost)?,
            ticks("research_seconds", data.research_seconds)?.max(1),
        );
        (tech.requires, tech.age, tech.advances_age) =
            (texts(&data.requires), data.age, data.advances_age);
        tech.upgrades = build_all(&data.upgrades, FlankUpgrade::build)?;
        Ok(tech)
    }
}

#[derive(Default)]
struct FactionData {
    faction_name: StringName,
    starting_units: Dictionary<StringName, i64>,
    starting_resources: Dictionary<StringName, i64>,
}

flank_class! {
    /// What a player starts with. What they can make follows from that.
    class FlankFaction: Resource {
        #[init(val = FactionData { faction_name: "faction".into(), ..Default::default() })]
        data: FactionData,
    }
    tuning {
        /// What [member FlankBattlePlayer.faction] calls it.
        #[export]
        faction_name: StringName => data.faction_name;
        /// How many of each type, around the start.
        #[export]
        starting_units: Table<i64> => data.starting_units;
        /// The first stock.
        #[export]
        starting_resources: Table<i64> => data.starting_resources;
    }
}

impl FlankFaction {
    fn build(&self) -> Result<Faction, Invalid> {
        let data = &self.data;
        let mut faction = Faction::default();
        (faction.name, faction.source) = (data.faction_name.to_string(), source(&self.base()));
        faction.units = amounts("starting_units", &data.starting_units)?;
        faction.units.retain(|(_, count)| *count > 0);
        faction.resources = amounts("starting_resources", &data.starting_resources)?;
        Ok(faction)
    }
}

#[derive(Default)]
struct BattleRulesData {
    resource_names: PackedStringArray,
    unit_types: Slots<FlankUnitType>,
    technologies: Slots<FlankTechnology>,
    factions: Slots<FlankFaction>,
    supply_limit: u32,
}

flank_class! {
    /// All the types of an RTS. Every [FlankBattleSetup] of a game can share one.
    class FlankBattleRules: Resource {
        #[init(val = BattleRulesData {
            resource_names: [GString::from("gold")].into(),
            supply_limit: 200,
            ..Default::default()
        })]
        data: BattleRulesData,
    }
    tuning {
        /// Up to four.
        #[export]
        resource_names: PackedStringArray => data.resource_names;
        /// Units, buildings and deposits.
        #[export]
        unit_types: Resources<FlankUnitType> => data.unit_types;
        /// What can be researched.
        #[export]
        technologies: Resources<FlankTechnology> => data.technologies;
        /// What players can be.
        #[export]
        factions: Resources<FlankFaction> => data.factions;
        /// The most supply that buildings can give a player.
        #[export(range = (0.0, 500.0, 1.0, or_greater))]
        supply_limit: i64 => data.supply_limit;
    }
}

/// What players see of a type or a technology.
#[derive(Clone, Default)]
pub struct Looks {
    pub title: GString,
    pub description: GString,
    pub icon: Option<Gd<Texture2D>>,
    pub mesh: Option<Gd<Mesh>>,
    pub unit_type: Option<Gd<FlankUnitType>>,
}

impl FlankBattleRules {
    pub fn build(&self) -> Result<Rules, Invalid> {
        let data = &self.data;
        let mut rules = Rules::default();
        (rules.resources, rules.supply_limit) = (texts(&data.resource_names), data.supply_limit);
        rules.units = build_all(&data.unit_types, FlankUnitType::build)?;
        rules.technologies = build_all(&data.technologies, FlankTechnology::build)?;
        rules.factions = build_all(&data.factions, FlankFaction::build)?;
        Ok(rules)
    }

    pub fn looks(&self) -> impl Iterator<Item = (String, Looks)> {
        let units = self.data.unit_types.iter_shared().flatten().map(|unit| {
            let data = &unit.bind().data;
            let title = data.display_name.clone();
            let description = data.description.clone();
            let icon = data.icon.clone();
            (
                data.type_name.to_string(),
                Looks {
                    title,
                    description,
                    icon,
                    mesh: data.mesh.clone(),
                    unit_type: Some(unit.clone()),
                },
            )
        });
        units.chain(self.data.technologies.iter_shared().flatten().map(|tech| {
            let data = &tech.bind().data;
            let title = data.display_name.clone();
            let description = data.description.clone();
            let icon = data.icon.clone();
            (
                data.technology_name.to_string(),
                Looks {
                    title,
                    description,
                    icon,
                    ..Looks::default()
                },
            )
        }))
    }
}

battle_resource!(
    FlankUnitType,
    FlankUpgrade,
    FlankTechnology,
    FlankFaction,
    FlankBattleRules
);
