//! What a bot does in a siege: it reinforces and breaches the walls around a site, and scouts with its drone.

use flank_ai::{AimSkill, face, halt};
use flank_combat::{Delivery, Gadget, GadgetEffectKind as Kind};
use flank_core::Key;
use flank_gear::{DeviceQueries, GearQueries, Panel, Ruin};
use flank_sim::{Act, Actor, Kernel};
use flank_world::Agent;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Bot, BotState, Referee};
use crate::{Goal, Objective, Phase, Skill};

/// A wall this near to a site is one of its walls, in metres.
const SITE_RADIUS: f32 = 12.0;
/// An attacker looks for a wall once it is this near to the site.
const APPROACH: f32 = 24.0;
/// How far from the wall it stands, and how high up that it works.
const ARMS_LENGTH: f32 = 0.9;
const WORKING_HEIGHT: f32 = 1.1;
/// How far it steps back from its charge.
const STAND_BACK: f32 = 2.5;
/// It gives up on a wall after this long, and looks for no other for as long.
const PATIENCE_SECONDS: f32 = 20.0;
/// The cosine of the angle within which it faces the place on the wall.
const FACING: f32 = 0.995;
/// A drone has passed a corner from this near, and stops this far from the site, in metres.
const CORNER: f32 = 0.3;
const LOOKOUT: f32 = 3.0;

/// A wall that a bot has taken on.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct WallJob {
    panel: Key,
    /// The index of the gadget that it uses.
    gadget: u8,
    /// Where it stands, and where on the wall the gadget goes.
    stand: Vec3,
    mark: Vec3,
    until: u64,
}

impl WallJob {
    pub fn places(&self) -> [Vec3; 2] {
        [self.stand, self.mark]
    }

    /// What it looks at, once it is near.
    pub fn mark(&self, feet: Vec3) -> Option<Vec3> {
        (feet.distance(self.stand) < STAND_BACK + 1.0).then_some(self.mark)
    }
}

/// Whether a gadget would do a bot any good on a wall.
fn serves(sim: &Kernel, gadget: &Gadget, (panel, ruin): (&Panel, &Ruin), attacks: bool) -> bool {
    let fits = match attacks {
        false => gadget.has(Kind::Reinforce) && panel.can_be_reinforced && !ruin.is_reinforced(),
        true => {
            let is_soft =
                gadget.has(Kind::SoftBreach) && panel.is_soft(ruin, &sim.settings.surfaces);
            // Bullet holes are no way in.
            (is_soft || gadget.has(Kind::HardBreach))
                && (ruin.lost_cells() as usize) * 10 < panel.cell_count()
        }
    };
    fits && gadget.delivery == Delivery::Surface && panel.is_upright()
}

impl Referee {
    /// The nearest wall of a site that a bot has a gadget for, and that no ally has taken on.
    fn find_wall(&self, sim: &mut Kernel, bot: Bot, site: Vec3) -> Option<WallJob> {
        let actor = sim.actor(bot.id)?;
        let (feet, agent) = (actor.position(), actor.agent());
        let attacks = bot.team == self.game.attackers;
        let is_taken = |key: &Key| {
            self.bots
                .iter()
                .filter_map(|other| other.wall.as_ref())
                .any(|job| job.panel == *key)
        };
        let jobs = sim.fixtures.all::<Panel>().filter_map(|(key, panel)| {
            let mark = panel
                .pose
                .to_world(Vec3::Y * WORKING_HEIGHT.min(panel.height * 0.5));
            let inward = panel.normal().with_y(0.0) * (site - mark).dot(panel.normal()).signum();
            let is_outside = (feet - mark).dot(inward) < 0.0;
            // A hole helps only if it is on the way.
            let is_on_the_way =
                is_outside && feet.distance(mark) + mark.distance(site) < feet.distance(site) * 1.3;
            if mark.distance(site) > SITE_RADIUS || (attacks && !is_on_the_way) || is_taken(key) {
                return None;
            }
            let wall = sim.panel(key)?;
            let (gadget, _) = (0..)
                .zip(actor.gadgets())
                .find(|(_, it)| has_charge(actor, it) && serves(sim, it, wall, attacks))?;
            Some(WallJob {
                panel: key.clone(),
                gadget,
                stand: panel.pose.position
                    + inward * if attacks { -ARMS_LENGTH } else { ARMS_LENGTH },
                mark,
                until: sim.clock().after(PATIENCE_SECONDS),
            })
        });
        let mut jobs: Vec<_> = jobs.collect();
        jobs.sort_by_key(|job| job.stand.distance(feet).to_bits());
        let ways = sim.ways(agent);
        jobs.into_iter().find_map(|job| {
            Some(WallJob {
                stand: ways.nearest(job.stand, 0.4, 0.5)?,
                ..job
            })
        })
    }

    /// Where a bot goes for a wall of its site. Defenders reinforce during setup, and attackers breach on their way in.
    pub(super) fn work_on_walls(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        bot_state: &mut BotState,
        goal: &Goal,
        is_pressed: bool,
    ) -> Option<Vec3> {
        let attacks = bot.team == self.game.attackers;
        let feet = sim.actor(bot.id)?.position();
        let is_time = match attacks {
            false => self.game.phase == Phase::Setup,
            // A charge could kill the hostage.
            true => {
                self.rules.objective != Objective::Hostage
                    && !is_pressed
                    && feet.distance(goal.position) < APPROACH
            }
        };
        let job = bot_state.wall.take();
        if !is_time || !self.rules.objective.has_sides() || bot.skill == Skill::Easy {
            return None;
        }
        let is_rested = sim.tick >= bot_state.rested;
        let job = job.or_else(|| is_rested.then(|| self.find_wall(sim, bot, goal.position))?)?;
        let actor = sim.actor(bot.id)?;
        let gadget = actor.gadgets().get(usize::from(job.gadget))?;
        if sim.tick >= job.until || !serves(sim, gadget, sim.panel(&job.panel)?, attacks) {
            // One hole is enough.
            let pause = if attacks || sim.tick >= job.until {
                PATIENCE_SECONDS
            } else {
                0.0
            };
            bot_state.rested = sim.clock().after(pause);
            return None;
        }

        let is_on_wall = |device: &flank_gear::Device| {
            device.gadget().name == gadget.name
                && sim.device_pose(device, 0.0).position.distance(job.mark) < 1.0
        };
        let is_set = sim.devices().any(is_on_wall);
        if !is_set && !has_charge(actor, gadget) {
            return None;
        }
        let act = Act::Gadget(job.gadget);
        if !is_set && is_in_place(actor, &job) && sim.check_act(bot.id, act).is_ok() {
            sim.actors.get_mut(bot.id)?.intent.act(act);
        }
        let back = (job.stand - job.mark).with_y(0.0).normalize_or_zero() * STAND_BACK;
        let place = if is_set && attacks {
            job.stand + back
        } else {
            job.stand
        };
        bot_state.wall = Some(job);
        Some(place)
    }

    /// Drives the drone that a bot looks through to its site, where that shows the defenders to its team.
    pub(super) fn drive_drone(
        &self,
        sim: &mut Kernel,
        bot: Bot,
        bot_state: &mut BotState,
    ) -> Option<()> {
        halt(sim.actors.get_mut(bot.id)?);
        let key = sim.actor_key(bot.id)?;
        let drone = sim.devices().find(|it| {
            it.owner() == Some(key) && it.gadget().drive_speed > 0.0 && !it.is_flying()
        })?;
        let place = sim.device_pose(drone, 0.0).position;
        let site = self.choose_goal(sim, bot, bot_state)?.position;
        if bot_state.drone_route.is_none() && sim.paths.budget.has_room(true) {
            let path = sim.plan_path(place, site, Agent::default()).ok()?;
            bot_state.drone_route = Some(path.corners.into_iter().rev().collect());
        }
        let route = bot_state.drone_route.as_mut()?;
        route.pop_if(|corner| corner.xz().distance(place.xz()) < CORNER);
        let corner = route.last().filter(|_| place.distance(site) > LOOKOUT)?;
        let heading = (*corner - place).with_y(0.0).normalize_or_zero();
        let dt = sim.clock().rate.dt();
        let actor = sim.actors.get_mut(bot.id)?;
        face(actor, heading, AimSkill::BRISK, dt);
        actor.intent.moves_in_world_space = true;
        actor.intent.set_movement(heading.xz()).ok()
    }
}

fn is_in_place(actor: &Actor, job: &WallJob) -> bool {
    let toward = (job.mark - actor.eye_position()).normalize_or_zero();
    actor.position().distance(job.stand) < 0.6
        && actor.velocity().length() < 0.3
        && actor.look_direction().dot(toward) > FACING
}

fn has_charge(actor: &Actor, gadget: &Gadget) -> bool {
    actor
        .charges(gadget.name.clone())
        .is_some_and(|left| left > 0)
}
