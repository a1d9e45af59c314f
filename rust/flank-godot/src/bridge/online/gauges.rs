//! What a session shows of itself: figures, the overlay, and the hitboxes of shots.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use flank::Kernel;
use flank::net::{PeerId, ShotView};
use godot::builtin::Side;
use godot::classes::control::{GrowDirection, LayoutPreset};
use godot::classes::node::InternalMode;
use godot::classes::{CanvasLayer, Label};
use godot::prelude::*;

use super::wire::SERVER;
use super::{Bridge, Online};
use crate::bridge::debug::{Line, hitbox_lines};
use crate::events::{FlankNetworkStats, Handle};

pub const MONITORS: [&str; 6] = [
    "net_round_trip_ms",
    "net_loss_percent",
    "net_bytes_in_per_s",
    "net_bytes_out_per_s",
    "net_corrections_per_s",
    "net_replayed_ticks_per_s",
];
/// How many views of shots are kept for their twins to arrive, and for how long one stays on screen.
const SHOTS: usize = 32;
const SHOT_LIFE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Default)]
pub struct Reading {
    round_trip: f32,
    loss: f32,
    rewind: f32,
    /// Bytes in, bytes out, corrections and replayed ticks: in all, and in the last second.
    totals: [u64; 4],
    rates: [f32; 4],
}

impl Reading {
    pub fn object(self) -> Gd<FlankNetworkStats> {
        let [.., corrections, replayed] = self.totals.map(|total| total as i64);
        FlankNetworkStats::of(
            (
                self.round_trip,
                self.loss,
                self.rates[1],
                self.rates[0],
                corrections,
                replayed,
                self.rewind,
            ),
            (),
        )
    }

    fn text(self, role: &str) -> String {
        let [received, sent, corrections, replayed] = self.rates;
        let mut text = format!(
            "{role}\nround trip {:.0} ms\nloss {:.1}%\nin {:.1} KB/s, out {:.1} KB/s",
            self.round_trip * 1e3,
            self.loss * 100.0,
            received / 1e3,
            sent / 1e3
        );
        if self.rewind > 0.0 {
            text += &format!(
                "\nrewind {:.0} ms\ncorrections {corrections:.0}/s, {} in all\nreplayed ticks {replayed:.0}/s",
                self.rewind * 1e3,
                self.totals[2]
            );
        }
        text
    }
}

#[derive(Default)]
pub struct Gauges {
    /// By the peer at the other end.
    readings: RefCell<BTreeMap<PeerId, Reading>>,
    /// When the current second began, and the totals then.
    second: RefCell<(Duration, BTreeMap<PeerId, [u64; 4]>)>,
    label: Cell<Handle>,
    shots: RefCell<VecDeque<Outline>>,
}

/// One side's view of one shot.
struct Outline {
    time: Duration,
    number: u64,
    is_servers: bool,
    lines: Vec<(Line, Color)>,
}

impl Gauges {
    pub fn clear(&self) {
        self.readings.take();
        self.second.take();
        self.shots.take();
    }

    pub fn keep_shot(&self, sim: &Kernel, view: &ShotView, now: Duration) {
        // The server's are a little larger, or the two would hide each other whenever they agree.
        let (color, margin) = if view.is_servers {
            (Color::RED, 0.03)
        } else {
            (Color::DEEP_SKY_BLUE, 0.0)
        };
        let mut lines = Vec::new();
        for (actor, figure) in view
            .figures
            .iter()
            .filter_map(|(id, figure)| Some((sim.actor(*id)?, figure)))
        {
            for mut hitbox in actor.hitboxes(figure) {
                hitbox.size += margin;
                lines.extend(
                    hitbox_lines(&hitbox)
                        .into_iter()
                        .map(|line| (line.map(|end| figure.pose().to_world(end)), color)),
                );
            }
        }
        let mut shots = self.shots.borrow_mut();
        shots.extend((!lines.is_empty()).then_some(Outline {
            time: now,
            number: view.number,
            is_servers: view.is_servers,
            lines,
        }));
        let excess = shots.len().saturating_sub(SHOTS);
        shots.drain(..excess);
    }
}

impl Online {
    /// On a server that of one client, or with 0 of them all.
    pub fn reading(&self, peer: PeerId) -> Reading {
        let readings = self.gauges.readings.borrow();
        let chosen = readings
            .iter()
            .filter(|(other, _)| peer == 0 || **other == peer);
        chosen.fold(Reading::default(), |all, (_, one)| Reading {
            round_trip: all.round_trip.max(one.round_trip),
            loss: all.loss.max(one.loss),
            rewind: one.rewind,
            totals: std::array::from_fn(|place| all.totals[place] + one.totals[place]),
            rates: std::array::from_fn(|place| all.rates[place] + one.rates[place]),
        })
    }

    pub fn monitor(&self, place: usize) -> f64 {
        let reading = self.reading(0);
        [reading.round_trip * 1e3, reading.loss * 100.0]
            .into_iter()
            .chain(reading.rates)
            .nth(place)
            .unwrap_or_default()
            .into()
    }

    pub fn draws_shots(&self) -> bool {
        self.tuning().is_some_and(|tuning| tuning.draws_shots)
    }

    /// Both views of the latest shot that the server has told of, or else the client's of the latest.
    pub fn shot_lines(&self) -> Vec<(Line, Color)> {
        let shots = self.gauges.shots.borrow();
        let recent = shots
            .iter()
            .rev()
            .filter(|shot| self.draws_shots() && self.now.get() < shot.time + SHOT_LIFE);
        let latest = recent
            .clone()
            .find(|shot| shot.is_servers)
            .or(recent.clone().next())
            .map(|shot| shot.number);
        recent
            .filter(|shot| Some(shot.number) == latest)
            .flat_map(|shot| shot.lines.iter().copied())
            .collect()
    }

    fn update_overlay(&self) {
        let label = self.gauges.label.get().get::<Label>();
        let is_shown = self.tuning().is_some_and(|tuning| tuning.shows_overlay);
        let Some(mut label) =
            label.or_else(|| Some(overlay(self.node.get().get().filter(|_| is_shown)?)))
        else {
            return;
        };
        self.gauges.label.set(Handle::of(Some(&label)));
        label.set_visible(is_shown);
        if is_shown {
            label.set_text(&match self.role() {
                0 => "offline".into(),
                1 => self.reading(0).text(&format!(
                    "server, clients: {}",
                    self.gauges.readings.borrow().len()
                )),
                2 => "joining".into(),
                _ => self.reading(0).text("client"),
            });
        }
    }
}

fn overlay(mut network: Gd<Node>) -> Gd<Label> {
    let mut layer = CanvasLayer::new_alloc();
    let mut label = Label::new_alloc();
    layer.set_name("Overlay");
    layer.set_layer(100);
    label.set_name("Text");
    label.set_anchors_preset(LayoutPreset::TOP_RIGHT);
    label.set_h_grow_direction(GrowDirection::BEGIN);
    label.set_offset(Side::RIGHT, -14.0);
    label.set_offset(Side::LEFT, -14.0);
    label.set_offset(Side::TOP, 10.0);
    label.set_horizontal_alignment(godot::global::HorizontalAlignment::RIGHT);
    label.add_theme_color_override("font_outline_color", Color::BLACK);
    label.add_theme_constant_override("outline_size", 6);
    layer.add_child(&label);
    network
        .add_child_ex(&layer)
        .internal(InternalMode::BACK)
        .done();
    label
}

impl Bridge {
    pub(super) fn update_gauges(&self) {
        let online = &self.online;
        let of_clients = online.hosting(|hosting| {
            let stats = hosting
                .server
                .peers()
                .filter_map(|peer| Some((peer, hosting.server.stats(peer)?)));
            let read = |stats: flank::net::PeerStats| Reading {
                round_trip: stats.round_trip,
                loss: stats.loss,
                totals: [stats.bytes_received, stats.bytes_sent, 0, 0],
                ..Reading::default()
            };
            stats.map(|(peer, stats)| (peer, read(stats))).collect()
        });
        let of_server = online
            .client(|client| client.stats(&self.sim.borrow()))
            .map(|stats| {
                let totals = [
                    stats.bytes_received,
                    stats.bytes_sent,
                    stats.corrections,
                    stats.replayed_ticks,
                ];
                [(
                    SERVER,
                    Reading {
                        round_trip: stats.round_trip,
                        loss: stats.loss,
                        rewind: stats.rewind,
                        totals,
                        rates: [0.0; 4],
                    },
                )]
                .into()
            });
        let mut readings: BTreeMap<PeerId, Reading> = of_clients.or(of_server).unwrap_or_default();
        let before = online.gauges.readings.take();
        let mut second = online.gauges.second.borrow_mut();
        let seconds = (online.now.get() - second.0).as_secs_f32();
        for (peer, reading) in &mut readings {
            let start = second.1.get(peer).filter(|_| seconds >= 1.0);
            let rates = start.map(|start| {
                std::array::from_fn(|place| {
                    reading.totals[place].saturating_sub(start[place]) as f32 / seconds
                })
            });
            reading.rates = rates
                .or_else(|| Some(before.get(peer)?.rates))
                .unwrap_or_default();
        }
        if seconds >= 1.0 {
            *second = (
                online.now.get(),
                readings
                    .iter()
                    .map(|(peer, reading)| (*peer, reading.totals))
                    .collect(),
            );
        }
        online.gauges.readings.replace(readings);
        drop(second);
        online.update_overlay();
    }
}
