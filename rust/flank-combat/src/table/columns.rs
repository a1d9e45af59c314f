//! Which field each column holds, and how that is written.

use flank_core::Name;
use glam::Vec2;

use super::Entry;
use super::sheet::{number, plain, quote, unquote};
use crate::{Category, FireMode, RecoilKey, Trigger};

const TRIGGERS: [(&str, Trigger); 3] = [
    ("auto", Trigger::Auto),
    ("burst", Trigger::Burst),
    ("single", Trigger::Single),
];
const CATEGORIES: [(&str, Category); 10] = [
    ("assault rifle", Category::AssaultRifle),
    ("carbine", Category::Carbine),
    ("battle rifle", Category::BattleRifle),
    ("submachine gun", Category::SubmachineGun),
    ("light machine gun", Category::LightMachineGun),
    ("shotgun", Category::Shotgun),
    ("marksman rifle", Category::MarksmanRifle),
    ("sniper rifle", Category::SniperRifle),
    ("pistol", Category::Pistol),
    ("launcher", Category::Launcher),
];
/// A spreadsheet saves these in its own language.
const FLAGS: [(&str, bool); 12] = [
    ("yes", true),
    ("no", false),
    ("true", true),
    ("false", false),
    ("1", true),
    ("0", false),
    ("wahr", true),
    ("falsch", false),
    ("vrai", true),
    ("faux", false),
    ("verdadero", true),
    ("falso", false),
];

pub enum Field<'a> {
    Text(&'a mut String),
    Name(&'a mut Name),
    Number(&'a mut f32),
    Count(&'a mut u32),
    Flag(&'a mut bool),
    Trigger(&'a mut Trigger),
    Category(&'a mut Category),
    Curve(&'a mut Vec<RecoilKey>),
}

enum Access {
    Weapon(fn(&mut Entry) -> Field),
    Mode(fn(&mut FireMode) -> Field),
}

pub struct Column {
    pub name: &'static str,
    access: Access,
}

impl Column {
    pub fn is_of_mode(&self) -> bool {
        matches!(self.access, Access::Mode(_))
    }

    pub fn field<'a>(&self, entry: &'a mut Entry, is_second: bool) -> Option<Field<'a>> {
        match self.access {
            Access::Weapon(field) => Some(field(entry)),
            Access::Mode(field) if is_second => entry.weapon.secondary.as_mut().map(field),
            Access::Mode(field) => Some(field(&mut entry.weapon.primary)),
        }
    }
}

macro_rules! columns {
    ($($name:literal $kind:ident $($path:ident).+,)+; $($mode_kind:ident $mode:ident,)+) => {
        pub static COLUMNS: &[Column] = &[
            $(Column { name: $name, access: Access::Weapon(|entry| Field::$kind(&mut entry.$($path).+)) },)+
            $(Column { name: stringify!($mode), access: Access::Mode(|mode| Field::$mode_kind(&mut mode.$mode)) },)+
        ];
    };
}

columns! {
    "id" Name weapon.id,
    "name" Text name,
    "category" Category weapon.category,
    "magazine_size" Count weapon.magazine_size,
    "ammo_type" Name weapon.ammo_type,
    "starting_reserve" Count weapon.starting_reserve,
    "reload_seconds" Number weapon.reload_seconds,
    "auto_reload" Flag weapon.auto_reload,
    "equip_seconds" Number weapon.equip_seconds,
    "aim_time_scale" Number weapon.aim_time_scale,
    "aim_zoom" Number weapon.aim_zoom,
    "mobility" Number weapon.mobility,
    "min_spread_degrees" Number weapon.spread.min_spread_degrees,
    "max_spread_degrees" Number weapon.spread.max_spread_degrees,
    "heat_per_shot" Number weapon.spread.heat_per_shot,
    "aimed_spread_scale" Number weapon.spread.aimed_spread_scale,
    "recoil" Curve weapon.recoil.keys,
    "recovery_delay" Number weapon.recoil.recovery_delay,
    "recovery_speed" Number weapon.recoil.recovery_speed,
    ;
    Trigger trigger, Number rounds_per_minute, Count burst_rounds, Number delay_seconds,
    Count pellets, Number pellet_spread_degrees, Number damage, Number head_multiplier,
    Number limb_multiplier, Number max_range, Number falloff_start, Number falloff_end,
    Number falloff_multiplier, Number armor_piercing, Number penetration, Number suppression,
    Number noise_radius, Number projectile_speed, Number gravity_scale, Number blast_damage,
    Number blast_radius, Number breach_radius,
}

fn word<T: PartialEq>(words: &[(&str, T)], value: &T) -> String {
    words
        .iter()
        .find(|word| word.1 == *value)
        .map(|word| word.0.into())
        .unwrap_or_default()
}

fn choice<T: Copy>(words: &[(&str, T)], cell: &str) -> Result<T, String> {
    let found = words.iter().find(|word| plain(word.0) == plain(cell));
    found.map(|word| word.1).ok_or_else(|| {
        format!(
            "{cell:?} is none of: {}",
            words
                .iter()
                .map(|word| word.0)
                .collect::<Vec<_>>()
                .join(", ")
        )
    })
}

fn curve(cell: &str, mark: Option<char>) -> Result<Vec<RecoilKey>, String> {
    let key = |text: &str| match text
        .split_whitespace()
        .map(|part| number(part, mark))
        .collect::<Result<Vec<_>, _>>()?[..]
    {
        [time, yaw, pitch] => Ok(RecoilKey {
            time,
            offset: Vec2::new(yaw, pitch),
        }),
        _ => Err(format!(
            "{:?} is not a time, a yaw and a pitch",
            text.trim()
        )),
    };
    if plain(cell) == "none" {
        Ok(Vec::new())
    } else {
        cell.split('|').map(key).collect()
    }
}

impl Field<'_> {
    pub fn show(&self) -> String {
        match self {
            Self::Text(text) => quote(text),
            Self::Name(name) => quote(name.as_str()),
            Self::Number(number) => number.to_string(),
            Self::Count(count) => count.to_string(),
            Self::Flag(flag) => word(&FLAGS, flag),
            Self::Trigger(trigger) => word(&TRIGGERS, trigger),
            Self::Category(category) => word(&CATEGORIES, category),
            Self::Curve(keys) if keys.is_empty() => "none".into(),
            Self::Curve(keys) => keys
                .iter()
                .map(|key| format!("{} {} {}", key.time + 0.0, key.offset.x, key.offset.y))
                .collect::<Vec<_>>()
                .join(" | "),
        }
    }

    pub fn take(self, cell: &str, mark: Option<char>) -> Result<(), String> {
        match self {
            Self::Text(text) => *text = unquote(cell).into(),
            Self::Name(name) if name.as_str().eq_ignore_ascii_case(cell) => {}
            Self::Name(name) => *name = unquote(cell).to_lowercase().into(),
            Self::Number(value) => *value = number(cell, mark)?,
            Self::Count(count) => {
                let whole =
                    Some(number(cell, mark)?).filter(|value| value.fract() == 0.0 && *value >= 0.0);
                *count = whole.ok_or_else(|| format!("{cell:?} is not a whole number from 0 up"))?
                    as u32;
            }
            Self::Flag(flag) => *flag = choice(&FLAGS, cell)?,
            Self::Trigger(trigger) => *trigger = choice(&TRIGGERS, cell)?,
            Self::Category(category) => *category = choice(&CATEGORIES, cell)?,
            Self::Curve(keys) => *keys = curve(cell, mark)?,
        }
        Ok(())
    }
}
