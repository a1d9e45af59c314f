//! The definition of a weapon.

use crate::enums::Choice;
use flank::Category;
use flank::{Checked, Invalid, WeaponDefinition};
use godot::classes::ResourceLoader;
use godot::prelude::*;

use super::fire_mode::FlankFireMode;
use super::recoil::FlankRecoilCurve;
use super::{Usage, known};
use crate::class::Tuned;
use crate::context::FlankContext;
use crate::convert::{ToEngine, ToSim, value};
use crate::lists::AnyTable;

flank_class! {
    /// Tuning of a weapon, for a [FlankWeapon]. The defaults are the rifle.
    ///
    /// Spread is drawn from [member FlankWorld.random_seed], [member spread_seed] and the number of
    /// the shot, so it cannot be rolled again. It can be foreseen by anyone who knows those:
    /// see [member FlankWorld.hides_spread].
    ///
    /// A script on it can have the hooks `_tick`, `_fired` and `_put_away`, which make a weapon of the game's own. See [FlankContext].
    class FlankWeaponDefinition: Resource {
        rules: WeaponDefinition,
        #[init(val = "Rifle".into())]
        title: GString,
        #[init(val = "rifle".into())]
        ammo: StringName,
        first_mode: Option<Gd<FlankFireMode>>,
        second_mode: Option<Gd<FlankFireMode>>,
        curve: Option<Gd<FlankRecoilCurve>>,
        near_scene: Option<Gd<PackedScene>>,
        far_scene: Option<Gd<PackedScene>>,
        declared: Dictionary<StringName, Variant>,
        usage: Usage,
    }
    tuning {
        /// What a HUD calls it.
        #[export]
        display_name: GString => title;
        /// What tables and pickups call it.
        #[export]
        weapon_id: StringName => rules.id;
        /// Its family.
        #[export]
        category: Choice<Category> => rules.category;
        /// How it fires. When empty: full auto, 35 damage, 650 rounds a minute, 150 m.
        #[export]
        primary: Option<Gd<FlankFireMode>> => first_mode;
        /// How it fires under [member FlankWeapon.use_secondary].
        #[export]
        secondary: Option<Gd<FlankFireMode>> => second_mode;
        /// How it kicks. When empty it kicks like the rifle. A curve with no keys does not kick.
        #[export]
        recoil_curve: Option<Gd<FlankRecoilCurve>> => curve;
        /// The state that its hooks keep. These join the [member FlankActor.slots] of whoever carries it.
        #[export]
        slots: AnyTable => declared;
        /// The rounds in a full magazine.
        #[export_group(name = "Ammunition")]
        #[export(range = (1.0, 200.0, 1.0, or_greater))]
        magazine_size: i64 => rules.magazine_size;
        /// Weapons of one type share a reserve: the actor's attribute `ammo.` and this name.
        #[export]
        ammo_type: StringName => ammo;
        /// The reserve at spawn. Among an actor's weapons of one type, the largest counts.
        #[export(range = (0.0, 600.0, 1.0, or_greater))]
        starting_reserve: i64 => rules.starting_reserve;
        /// The time that a reload takes.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        reload_seconds: f32 => rules.reload_seconds;
        /// Whether an empty magazine is reloaded without being asked for.
        #[export]
        auto_reload: bool => rules.auto_reload;
        /// The time to draw it.
        #[export_group(name = "Handling")]
        #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
        equip_seconds: f32 => rules.equip_seconds;
        /// Scales the times of the actor's [FlankAimComponent].
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        aim_time_scale: f32 => rules.aim_time_scale;
        /// Scales the speed of one who holds it.
        #[export(range = (0.0, 3.0, 0.01, or_greater))]
        mobility: f32 => rules.mobility;
        /// The magnification that [FlankPlayerInput] aims with.
        #[export(range = (1.0, 8.0, 0.01, suffix = "x"))]
        aim_zoom: f32 => rules.aim_zoom;
        /// From the middle of the cone to its edge: with no heat, from the hip and on the move.
        #[export_group(name = "Spread")]
        #[export(range = (0.0, 45.0, 0.01, suffix = "°"))]
        min_spread_degrees: f32 => rules.spread.min_spread_degrees;
        /// The spread with full heat.
        #[export(range = (0.0, 45.0, 0.01, suffix = "°"))]
        max_spread_degrees: f32 => rules.spread.max_spread_degrees;
        /// Heat runs from 0 to 1.
        #[export(range = (0.0, 1.0, 0.001))]
        heat_per_shot: f32 => rules.spread.heat_per_shot;
        /// Heat that is lost each second.
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        cooling_per_second: f32 => rules.spread.cooling_per_second;
        /// The time from a shot until cooling starts.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        cooling_delay: f32 => rules.spread.cooling_delay;
        /// Scales spread with the sights up.
        #[export(range = (0.0, 1.0, 0.01))]
        aimed_spread_scale: f32 => rules.spread.aimed_spread_scale;
        /// Scales spread when standing still.
        #[export(range = (0.0, 1.0, 0.01))]
        still_spread_scale: f32 => rules.spread.still_spread_scale;
        /// Scales spread under full suppression.
        #[export(range = (1.0, 10.0, 0.01))]
        suppressed_spread_scale: f32 => rules.spread.suppressed_spread_scale;
        /// Whether a shot with no heat, from an actor who is still and not suppressed, has no spread.
        #[export]
        first_shot_exact: bool => rules.spread.first_shot_exact;
        /// Varies the pattern between weapons.
        #[export]
        spread_seed: i64 => rules.spread.spread_seed;
        /// What its holder sees. It points along -Z, and has a [Marker3D] named `Muzzle`.
        #[export_group(name = "Scenes")]
        #[export]
        first_person_scene: Option<Gd<PackedScene>> => near_scene;
        /// What others see. It points along -Z, and has a [Marker3D] named `Muzzle`.
        #[export]
        third_person_scene: Option<Gd<PackedScene>> => far_scene;
    }
    enums {
        Category {
            /// Good at everything.
            CATEGORY_ASSAULT_RIFLE = 0 => AssaultRifle;
            /// Short and quick.
            CATEGORY_CARBINE = 1 => Carbine;
            /// Slow and heavy.
            CATEGORY_BATTLE_RIFLE = 2 => BattleRifle;
            /// Fast, for rooms.
            CATEGORY_SUBMACHINE_GUN = 3 => SubmachineGun;
            /// A long belt.
            CATEGORY_LIGHT_MACHINE_GUN = 4 => LightMachineGun;
            /// Pellets.
            CATEGORY_SHOTGUN = 5 => Shotgun;
            /// Quick aimed shots.
            CATEGORY_MARKSMAN_RIFLE = 6 => MarksmanRifle;
            /// One shot from afar.
            CATEGORY_SNIPER_RIFLE = 7 => SniperRifle;
            /// A sidearm.
            CATEGORY_PISTOL = 8 => Pistol;
            /// Rockets.
            CATEGORY_LAUNCHER = 9 => Launcher;
        }
    }
}

impl FlankWeaponDefinition {
    pub fn build(&self) -> Result<Checked<WeaponDefinition>, Invalid> {
        let mode = |field, slot: &Option<Gd<FlankFireMode>>| {
            slot.as_ref()
                .map(|mode| mode.bind().build())
                .transpose()
                .map_err(|error| error.within(field))
        };
        let mut weapon = self.usage.read(&self.rules).clone();
        weapon.ammo_type = self.ammo.sim();
        weapon.primary = mode("primary", &self.first_mode)?.unwrap_or_default();
        weapon.secondary = mode("secondary", &self.second_mode)?;
        if let Some(curve) = &self.curve {
            weapon.recoil = curve.bind().build();
        }
        weapon.slots = value::slots(&self.declared)?;
        weapon.has_hooks |= super::has_hooks(&self.base(), &["_tick", "_fired", "_put_away"]);
        if weapon.has_hooks && weapon.hook_source.is_empty() {
            weapon.hook_source = self.base().get_path().to_string();
        }
        Checked::new(weapon)
    }

    pub fn title(&self) -> String {
        self.title.to_string()
    }

    /// Takes on other numbers. A fire mode or a curve that differs is replaced, since other weapons may share it.
    pub fn adopt(&mut self, title: &str, weapon: &WeaponDefinition) {
        let old = self.build().map(|old| old.bare()).unwrap_or_default();
        if old.primary != weapon.primary {
            self.first_mode = Some(FlankFireMode::of(&weapon.primary));
        }
        if old.secondary != weapon.secondary {
            self.second_mode = weapon.secondary.as_ref().map(FlankFireMode::of);
        }
        if old.recoil != weapon.recoil {
            self.curve = Some(FlankRecoilCurve::of(&weapon.recoil));
        }
        (self.rules, self.title, self.ammo) =
            (weapon.bare(), title.into(), weapon.ammo_type.engine());
        self.retuned();
    }

    /// A loaded weapon of this id.
    pub fn named(id: &flank::Name) -> Option<Gd<Self>> {
        known::find(|weapon: &Self| weapon.rules.id == *id)
    }

    /// Loads the file of a weapon with hooks, unless one of its id is loaded. Only a weapon of the project itself is.
    fn load_hooks(weapon: &WeaponDefinition) -> Option<Gd<Self>> {
        if !weapon.has_hooks || Self::named(&weapon.id).is_some() {
            return None;
        }
        let path = weapon.hook_source.as_str();
        let is_own = path.starts_with("res://")
            && !path.contains("..")
            && [".tres", ".res"].iter().any(|end| path.ends_with(end));
        let exists = is_own && ResourceLoader::singleton().exists(path);
        let loaded = exists.then(|| try_load::<Self>(path).ok()).flatten();
        if loaded.is_none() {
            godot_error!(
                "Flank: the hooks of the weapon {:?} cannot run, since {path:?} is no weapon's file. Save the weapon as a .tres, or load it first.",
                weapon.id
            );
        }
        loaded
    }

    /// A loaded resource with this tuning, less its attachments. Failing that a new one, which looks like another of its id.
    pub fn of(weapon: &WeaponDefinition) -> Gd<Self> {
        let bare = weapon.bare();
        let _kept = Self::load_hooks(&bare);
        known::find(|known: &Self| {
            known.rules.id == bare.id && known.build().is_ok_and(|built| *built == bare)
        })
        .unwrap_or_else(|| {
            let like = Self::named(&bare.id);
            let mut made = Self::new_gd();
            let title = like
                .as_ref()
                .map_or_else(|| bare.id.to_string(), |like| like.bind().title());
            if let Some(script) = like.as_ref().and_then(|like| like.get_script()) {
                made.set_script(&script);
            }
            let scenes = like
                .map(|like| {
                    (
                        like.bind().near_scene.clone(),
                        like.bind().far_scene.clone(),
                    )
                })
                .unwrap_or_default();
            {
                let made = &mut *made.bind_mut();
                (made.near_scene, made.far_scene) = scenes;
                made.adopt(&title, &bare);
                let slots = bare.slots.iter();
                made.declared = slots
                    .map(|(name, held)| (name.engine(), value::to_variant(held)))
                    .collect();
            }
            made
        })
    }
}

tuned_resource!(FlankWeaponDefinition then known::note);

// Declared for the editor's help and completion. The bridge calls a script's own by name.
#[flank_api(secondary)]
#[allow(dead_code, unused_variables)]
impl FlankWeaponDefinition {
    /// One tick in the hands of a living actor, before the trigger is read.
    #[func(virtual)]
    fn tick(&self, context: Gd<FlankContext>) {}

    /// It has fired a round.
    #[func(virtual)]
    fn fired(&self, context: Gd<FlankContext>) {}

    /// It was put away for another.
    #[func(virtual)]
    fn put_away(&self, context: Gd<FlankContext>) {}
}
