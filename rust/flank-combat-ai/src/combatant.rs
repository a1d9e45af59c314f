//! The component: what a fighter knows, what it is doing, and why.

use easy_ext::ext;
use flank_ai::{Stride, WalkFailure, Walker};
use flank_combat::Lean;
use flank_core::{Clock, Invalid, Key};
use flank_sim::{Actor, Component, CustomEvent, register};
use flank_world::check_point;
use flank_world::tuning::{Any, METRES, Sound};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::CombatStyle;
use crate::cover::Spot;

/// One is under fire for this long after a wound or a near miss.
const UNDER_FIRE_SECONDS: f32 = 3.0;

flank_world::tuning! {
    /// Makes an actor fight. On a guard, a bot or a member of a squad, only the style counts.
    CombatantDefinition {
        /// How it fights.
        style: CombatStyle = CombatStyle::default(), Sound;
        /// Whether it decides for itself. If not, it fights only whom it is told to.
        is_autonomous: bool = true, Any;
        /// The actor whom it follows, as a companion does.
        leader: Option<Key> = None, Sound;
        /// How far it goes from its leader or its post. With 0 there is no limit.
        roam_radius: f32 = 0.0, METRES;
        /// Whether it always knows where the nearest enemy is, as one of a wave does.
        hunts: bool = false, Any;
        /// Whether its reserve of rounds is kept full. It still has to reload.
        has_endless_ammo: bool = true, Any;
    }
}

/// What a fighter is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tactic {
    /// It is in no fight.
    #[default]
    Idle,
    /// It keeps up with its leader, or goes back to its post.
    Follow,
    /// It closes in.
    Advance,
    /// It fires in the open.
    Attack,
    /// It holds its fire in the open.
    Wait,
    /// It is on its way to cover.
    TakeCover,
    /// It keeps down in cover.
    Hide,
    /// It looks out of cover, and fires at whom it sees.
    Peek,
    /// It fires at where an enemy is hidden.
    Suppress,
    /// It goes round the enemy.
    Flank,
    /// It throws a grenade.
    Throw,
    /// It runs from a grenade.
    Evade,
    /// It falls back.
    Retreat,
    /// It goes to an ally who is down, and revives them.
    Revive,
    /// It runs at the enemy, to strike.
    Charge,
}

/// Why a fighter has taken up its tactic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// It knows of no enemy.
    #[default]
    NoEnemy,
    /// It sees an enemy.
    EnemyInView,
    /// The enemy is out of its sight.
    EnemyHidden,
    /// The enemy has not moved for a while.
    EnemyStaysPut,
    /// The enemy is further than it likes, or than its weapon carries.
    TooFar,
    /// The enemy is nearer than it likes.
    TooNear,
    /// It is being shot at.
    UnderFire,
    /// It is reloading.
    Reloading,
    /// Enough of its side are attacking, or one of them is in the way.
    AllysTurn,
    /// It has little health left.
    Hurt,
    /// A grenade is near.
    Grenade,
    /// An ally is down.
    AllyDown,
    /// It has nothing to shoot with.
    Unarmed,
    /// It is too far from its leader or its post.
    Strayed,
}

/// A fighter has taken up another tactic. It comes as an [`Event::Component`](flank_sim::Event::Component).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CombatEvent {
    /// What it was doing.
    pub before: Tactic,
    /// What it is doing now.
    pub now: Tactic,
    /// Why.
    pub reason: Reason,
}

impl CustomEvent for CombatEvent {
    const NAME: &'static str = "combat";
}

register!(event CombatEvent);

/// What a fighter's senses say of its enemy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// Who it is, if that is known.
    pub enemy: Option<Key>,
    /// Where their feet were.
    pub position: Vec3,
    /// When that was.
    pub tick: u64,
    /// While they are in view: how high up them it aims, as a share of their height.
    pub visible_height: Option<f32>,
    /// When it was last hurt or shot at.
    pub attacked: Option<u64>,
}

impl Contact {
    /// An enemy who is not in view.
    pub fn unseen(enemy: Option<Key>, position: Vec3, tick: u64) -> Self {
        Self {
            enemy,
            position,
            tick,
            visible_height: None,
            attacked: None,
        }
    }

    pub(crate) fn was_attacked_within(&self, seconds: f32, clock: Clock) -> bool {
        self.attacked
            .is_some_and(|tick| clock.since(tick) < seconds)
    }

    pub(crate) fn is_under_fire(&self, clock: Clock) -> bool {
        self.was_attacked_within(UNDER_FIRE_SECONDS, clock)
    }
}

/// What it aims at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Aim {
    /// Where it walks.
    #[default]
    Ahead,
    Point(Vec3),
    /// So far up its enemy, wherever they are in each tick.
    Enemy(f32),
    /// Along a direction, to throw the gadget of an index.
    Throw(u8, Vec3),
}

/// How it works the controls until its next thought.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Controls {
    pub stride: Stride,
    pub aim: Aim,
    /// In degrees.
    pub error: Vec2,
    /// The tick from which it fires when it is on target.
    pub fires_from: Option<u64>,
    pub raises_sights: bool,
    pub lean: Lean,
}

/// What it remembers of its enemy, beyond what its senses say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tracking {
    /// When they came into view, and when it has reacted to that.
    pub in_view: Option<[u64; 2]>,
    /// Where and when it last saw them.
    pub last_seen: Option<(Vec3, u64)>,
    /// The place that they have kept near, and since when.
    pub rest: (Vec3, u64),
}

/// The ticks from which it may do some things again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Pauses {
    pub cover: u64,
    pub flank: u64,
    pub throw: u64,
    pub retreat: u64,
    pub revive: u64,
}

/// The state of someone who fights.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Combatant {
    pub(crate) tactic: Tactic,
    pub(crate) reason: Reason,
    /// When it took up the tactic.
    pub(crate) since: u64,
    pub(crate) contact: Option<Contact>,
    pub(crate) tracking: Tracking,
    pub(crate) pauses: Pauses,
    /// The cover that it is at, or on its way to.
    pub(crate) spot: Option<Spot>,
    /// How often it has looked out of that.
    pub(crate) peeks: u8,
    /// Where it is going, if not to cover.
    pub(crate) destination: Option<Vec3>,
    pub(crate) walker: Walker,
    pub(crate) controls: Controls,
    pub(crate) is_crouching: bool,
    /// From -1 to the left to 1 to the right.
    pub(crate) side_step: f32,
    /// Where it stood and faced when it first thought, or where it was sent.
    pub(crate) post: Option<(Vec3, f32)>,
    /// The enemy whom a game has told it to fight.
    pub(crate) ordered_enemy: Option<Key>,
    /// Whether a game has given it a post that it has yet to reach.
    pub(crate) is_sent: bool,
    /// Whether it stays at its post although it has a leader.
    pub(crate) holds: bool,
    /// Whether it starts no fight, and only answers one.
    pub(crate) holds_fire: bool,
    /// Whether a spawner has sent it hunting.
    pub(crate) hunts: bool,
}

impl Combatant {
    /// What it is doing.
    pub fn tactic(&self) -> Tactic {
        self.tactic
    }

    /// Why.
    pub fn reason(&self) -> Reason {
        self.reason
    }

    /// The enemy whom it fights, if it knows who that is.
    pub fn enemy(&self) -> Option<&Key> {
        self.contact.as_ref()?.enemy.as_ref()
    }

    /// Where it believes its enemy to be.
    pub fn enemy_position(&self) -> Option<Vec3> {
        Some(self.contact.as_ref()?.position)
    }

    /// Whether it had its enemy in view at its last thought.
    pub fn sees_enemy(&self) -> bool {
        self.contact
            .as_ref()
            .is_some_and(|contact| contact.visible_height.is_some())
    }

    /// Whether it is still on its way to the post that a game has given it.
    pub fn is_sent(&self) -> bool {
        self.is_sent
    }

    /// Whether it was told to stay at a post, and so does not follow its leader.
    pub fn is_holding(&self) -> bool {
        self.holds
    }

    /// Whether it was told to start no fight.
    pub fn is_holding_fire(&self) -> bool {
        self.holds_fire
    }

    /// The cover that it is at, or on its way to.
    pub fn cover_position(&self) -> Option<Vec3> {
        Some(self.spot?.hide)
    }

    /// The corners that it has yet to pass.
    pub fn path(&self) -> impl Iterator<Item = Vec3> {
        self.walker.corners().iter().rev().copied()
    }

    /// A place that it has given up on walking to, and why. Each is reported once.
    #[doc(hidden)]
    pub fn take_walk_failure(&mut self) -> Option<(Vec3, WalkFailure)> {
        self.walker.take_report()
    }

    /// Has it know where the nearest enemy is, for the rest of its life.
    #[doc(hidden)]
    pub fn send_hunting(&mut self) {
        self.hunts = true;
    }
}

impl Component for Combatant {
    const NAME: &'static str = "combatant";
    const IS_PASSIVE: bool = true;

    type Tuning = CombatantDefinition;
    type Visible = (Tactic, Reason);

    fn visible(&self) -> (Tactic, Reason) {
        (self.tactic, self.reason)
    }

    fn mimic(&mut self, (tactic, reason): (Tactic, Reason)) {
        (self.tactic, self.reason) = (tactic, reason);
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.walker.check_stored()?;
        self.controls.stride.check_stored()?;
        let aimed = match self.controls.aim {
            Aim::Point(point) | Aim::Throw(_, point) => point,
            Aim::Enemy(share) => Vec3::Y * share,
            Aim::Ahead => Vec3::ZERO,
        };
        let places = [
            Some(aimed),
            Some(self.controls.error.extend(self.side_step)),
            self.enemy_position(),
            self.contact
                .as_ref()
                .and_then(|it| it.visible_height)
                .map(Vec3::splat),
            self.destination,
            self.post.map(|(place, _)| place),
            self.spot.map(|spot| spot.hide),
            self.spot.map(Spot::firing_place),
        ];
        places
            .into_iter()
            .flatten()
            .try_for_each(|place| check_point("a fighter's place", place))
    }
}

register!(component Combatant);

/// How an actor fights.
#[ext(CombatQueries)]
pub impl Actor {
    /// What it is doing in a fight, if it has ever been in one or has the tuning for that.
    #[inline]
    fn combatant(&self) -> Option<&Combatant> {
        self.component()
    }

    /// Its own style, if it was given one.
    #[inline]
    fn combat_style(&self) -> Option<&CombatStyle> {
        Some(&self.definition().tuning::<Combatant>()?.style)
    }
}
