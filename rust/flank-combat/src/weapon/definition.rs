//! Tuning of weapons.

use flank_core::{Invalid, Name, Validate, Value, check_fields, check_slots};
use flank_world::Zone;
use serde::{Deserialize, Serialize};

use super::Attachment;
use crate::{RecoilCurve, SpreadDefinition, ZOOM};

/// What one pull of the trigger does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Trigger {
    /// Fires while it is held.
    #[default]
    Auto,
    /// Fires a fixed number of rounds.
    Burst,
    /// Fires one round.
    Single,
}

/// The family of a weapon. It is a label, and changes no rule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Category {
    /// Good at everything.
    #[default]
    AssaultRifle,
    /// Short and quick.
    Carbine,
    /// Slow and heavy.
    BattleRifle,
    /// Fast, for rooms.
    SubmachineGun,
    /// A long belt.
    LightMachineGun,
    /// Pellets.
    Shotgun,
    /// Quick aimed shots.
    MarksmanRifle,
    /// One shot from afar.
    SniperRifle,
    /// A sidearm.
    Pistol,
    /// Rockets.
    Launcher,
}

/// One way in which a weapon fires. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FireMode {
    /// What one pull does.
    pub trigger: Trigger,
    /// The highest rate of fire.
    pub rounds_per_minute: f32,
    /// The rounds in a burst.
    pub burst_rounds: u32,
    /// The least time from a single shot, or the last of a burst, to the next.
    pub delay_seconds: f32,
    /// The bullets in one round.
    pub pellets: u32,
    /// The cone of the pellets around the shot. A lone bullet has none.
    pub pellet_spread_degrees: f32,
    /// Of each pellet, to the chest and up close.
    pub damage: f32,
    /// What hits report as their kind of damage.
    pub damage_type: Name,
    /// Scales damage to the head.
    pub head_multiplier: f32,
    /// Scales damage to a limb.
    pub limb_multiplier: f32,
    /// Nothing further away is hit.
    pub max_range: f32,
    /// Damage is whole up to here.
    pub falloff_start: f32,
    /// Damage is lowest from here on.
    pub falloff_end: f32,
    /// Scales damage from the end of the falloff on.
    pub falloff_multiplier: f32,
    /// Armor that it ignores.
    pub armor_piercing: f32,
    /// How much wood it passes through.
    pub penetration: f32,
    /// The suppression that a round's hits add.
    pub suppression: f32,
    /// The push of each pellet on what the engine's physics moves, in newton seconds.
    pub impulse: f32,
    /// How far a shot is heard.
    pub noise_radius: f32,
    /// The speed of its rounds. With 0 they hit at once.
    pub projectile_speed: f32,
    /// Scales the fall of rounds that fly.
    pub gravity_scale: f32,
    /// The damage in the middle of the explosion where a round that flies stops.
    pub blast_damage: f32,
    /// How far that explosion reaches. With 0 there is none.
    pub blast_radius: f32,
    /// The radius of the hole that an explosion, or a pellet before its falloff, makes in a soft panel.
    pub breach_radius: f32,
}

impl Default for FireMode {
    fn default() -> Self {
        Self {
            trigger: Trigger::Auto,
            rounds_per_minute: 650.0,
            burst_rounds: 3,
            delay_seconds: 0.25,
            pellets: 1,
            pellet_spread_degrees: 3.0,
            damage: 35.0,
            damage_type: Name::fixed("bullet"),
            head_multiplier: 2.0,
            limb_multiplier: 0.75,
            max_range: 150.0,
            falloff_start: 50.0,
            falloff_end: 150.0,
            falloff_multiplier: 0.6,
            armor_piercing: 0.0,
            penetration: 0.15,
            suppression: 25.0,
            impulse: 4.0,
            noise_radius: 60.0,
            projectile_speed: 0.0,
            gravity_scale: 1.0,
            blast_damage: 0.0,
            blast_radius: 0.0,
            breach_radius: 0.0,
        }
    }
}

impl FireMode {
    /// Seconds between the rounds of a burst.
    pub fn interval(&self) -> f32 {
        60.0 / self.rounds_per_minute
    }

    /// The damage of one pellet to a zone at a distance, before piercing and armor.
    pub fn damage_at(&self, zone: Zone, distance: f32) -> f32 {
        let by_zone = match zone {
            Zone::Head => self.head_multiplier,
            Zone::Limb => self.limb_multiplier,
            _ => 1.0,
        };
        let share =
            (distance - self.falloff_start) / (self.falloff_end - self.falloff_start).max(1e-3);
        self.damage * by_zone * (1.0 + (self.falloff_multiplier - 1.0) * share.clamp(0.0, 1.0))
    }
}

impl Validate for FireMode {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 1.0..=6000.0 => rounds_per_minute);
        check_fields!(self, 1..=64 => burst_rounds, pellets);
        check_fields!(self, 0.0..=60.0 => delay_seconds);
        check_fields!(self, 0.0..=45.0 => pellet_spread_degrees);
        check_fields!(self, 0.0..=1e6 => damage, armor_piercing, suppression, impulse);
        check_fields!(self, 0.0..=100.0 => head_multiplier, limb_multiplier, penetration);
        check_fields!(self, 0.1..=10_000.0 => max_range);
        check_fields!(self, 0.0..=10_000.0 => falloff_start, falloff_end, noise_radius);
        check_fields!(self, 0.0..=1.0 => falloff_multiplier);
        check_fields!(self, 0.0..=5000.0 => projectile_speed);
        check_fields!(self, 0.0..=100.0 => gravity_scale, blast_radius, breach_radius);
        check_fields!(self, 0.0..=1e6 => blast_damage);
        self.damage_type.validate("damage_type")
    }
}

/// Tuning of a weapon. The default is the rifle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WeaponDefinition {
    /// What tables and pickups call it.
    pub id: Name,
    /// Its family.
    pub category: Category,
    /// The rounds in a full magazine.
    pub magazine_size: u32,
    /// Weapons of one type share the actor's attribute `ammo.<type>` as their reserve.
    pub ammo_type: Name,
    /// The reserve at spawn. Among weapons of one type the largest counts.
    pub starting_reserve: u32,
    /// The time that a reload takes.
    pub reload_seconds: f32,
    /// The time to draw it.
    pub equip_seconds: f32,
    /// Whether an empty magazine is reloaded without being asked for.
    pub auto_reload: bool,
    /// Scales the actor's times to raise and lower the sights.
    pub aim_time_scale: f32,
    /// The magnification of its sights.
    pub aim_zoom: f32,
    /// How it fires.
    pub primary: FireMode,
    /// How else it can fire.
    pub secondary: Option<FireMode>,
    /// How it kicks.
    pub recoil: RecoilCurve,
    /// How it scatters.
    pub spread: SpreadDefinition,
    /// Scales the speed of one who holds it.
    pub mobility: f32,
    /// What is fitted, in the order of the slots. See [`WeaponDefinition::fit`].
    pub attachments: Vec<Attachment>,
    /// Whether a tick stops for the game's own code at [`Hook::WeaponTick`](flank_core::Hook::WeaponTick) and the two after it.
    #[serde(default, deserialize_with = "flank_core::envelope::added")]
    pub has_hooks: bool,
    /// Where an engine finds those hooks, so that a save or a server can hand over a weapon that is not loaded yet.
    #[serde(default, deserialize_with = "flank_core::envelope::added")]
    pub hook_source: String,
    /// The state that its hooks keep. These join the slots of whoever carries it.
    #[serde(default, deserialize_with = "flank_core::envelope::added")]
    pub slots: Vec<(Name, Value)>,
}

impl Default for WeaponDefinition {
    fn default() -> Self {
        Self {
            id: Name::fixed("rifle"),
            category: Category::AssaultRifle,
            mobility: 1.0,
            attachments: Vec::new(),
            has_hooks: false,
            hook_source: String::new(),
            slots: Vec::new(),
            magazine_size: 30,
            ammo_type: Name::fixed("rifle"),
            starting_reserve: 90,
            reload_seconds: 2.0,
            equip_seconds: 0.4,
            auto_reload: false,
            aim_time_scale: 1.0,
            aim_zoom: 1.4,
            primary: FireMode::default(),
            secondary: None,
            recoil: RecoilCurve::rifle(),
            spread: SpreadDefinition::default(),
        }
    }
}

impl WeaponDefinition {
    /// The most rounds in a magazine or a reserve.
    pub const ROUNDS: u32 = 1_000_000;

    /// The name of the attribute that is its reserve.
    #[doc(hidden)]
    pub fn reserve_attribute(&self) -> Name {
        format!("ammo.{}", self.ammo_type).into()
    }

    /// The primary or the secondary mode.
    pub fn mode(&self, secondary: bool) -> Option<&FireMode> {
        if secondary {
            self.secondary.as_ref()
        } else {
            Some(&self.primary)
        }
    }
}

impl Validate for WeaponDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 1..=Self::ROUNDS => magazine_size);
        check_fields!(self, 0..=Self::ROUNDS => starting_reserve);
        check_fields!(self, 0.0..=600.0 => reload_seconds, equip_seconds);
        check_fields!(self, 0.0..=100.0 => aim_time_scale);
        check_fields!(self, ZOOM => aim_zoom);
        check_fields!(self, 0.0..=10.0 => mobility);
        self.id.validate("id")?;
        check_slots(&self.slots)?;
        flank_core::limits::count(
            "the length of hook_source",
            self.hook_source.len(),
            0..=1024,
        )?;
        if !self.attachments.is_sorted_by(|a, b| a.slot < b.slot) {
            return Err(Invalid::new(
                "attachments",
                "out of order",
                "one for each slot, as `fit` leaves them",
            ));
        }
        self.attachments
            .iter()
            .try_for_each(|part| part.validate().map_err(|error| error.within("attachments")))?;
        self.ammo_type.validate("ammo_type")?;
        self.reserve_attribute().validate("ammo_type")?;
        self.primary
            .validate()
            .map_err(|error| error.within("primary"))?;
        self.secondary
            .iter()
            .try_for_each(|mode| mode.validate().map_err(|error| error.within("secondary")))?;
        self.recoil
            .validate()
            .map_err(|error| error.within("recoil"))?;
        self.spread.validate()
    }
}
