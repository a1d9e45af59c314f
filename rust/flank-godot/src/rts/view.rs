//! The node that draws an RTS match.

use flank::rts::UnitId;
use godot::builtin::ColorChannelOrder;
use godot::classes::image::Format;
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, INode3D, ImageTexture};
use godot::prelude::*;

use super::FlankLockstep;
use super::layers::{Layers, NOBODY};
use super::orders::unit_id;
use super::picture::Figure;
use super::readings::{DueSignal, FlankBattleEvent};
use super::run::Run;
use super::textures::{self, Canvas};
use crate::bridge::tree;
use crate::class::Tuned;
use crate::events::Handle;
use crate::report;

const COLORS: [u32; 9] = [
    0x3d8bff, 0xf0483e, 0xffc933, 0xb45cff, 0x2fd6c3, 0xff8a2a, 0xff7ac8, 0x9be04a, 0xe6e2d6,
];

flank_class! {
    /// Draws the match of a [FlankLockstep] as its [member FlankLockstep.viewing_player] sees it, with a [MultiMesh] for each type.
    ///
    /// It draws one tick behind, between the last two, and in the world's own space. A mesh with no material gets Flank's: its vertex
    /// colours, with pure white as the player's colour. One with a material gets the player's colour as its instance colour. Either way
    /// `INSTANCE_CUSTOM` has the swing of a stride (-1 to 1), a blow that it deals and one that it takes (1 fading to 0), and its player (8 for nobody).
    class FlankBattleView: Node3D {
        source: Handle,
        #[init(val = COLORS[..8].iter().copied().map(opaque).collect())]
        palette: PackedColorArray,
        #[init(val = true)]
        has_terrain: bool,
        chosen: Vec<UnitId>,
        /// The run that those are of.
        chosen_in: Option<u64>,
        layers: Option<Layers>,
        fog: Canvas,
        overview: Canvas,
        heard: u32,
    }
    live {
        /// The ids that have a ring and a health bar. It reads back those that are still there and can be seen, in order.
        selection: PackedInt32Array => |this| this.bind().selected(), Self::select;
    }
    tuning {
        /// What it draws. When it is empty, the one above it in the tree.
        #[export]
        lockstep: Option<Gd<FlankLockstep>> => source;
        /// By the player's number.
        #[export]
        player_colors: PackedColorArray => palette;
        /// Whether it draws the baked map as plain blocks. Turn it off once the map's own scene is in the level.
        #[export]
        draws_terrain: bool => has_terrain;
    }
    signals {
        /// For sound. In each frame with a new tick, the blow of each type that is nearest to the camera: `unit`, a `subject`, struck at `position`.
        blow_shown(event: Gd<FlankBattleEvent>);
    }
}

fn opaque(rgb: u32) -> Color {
    Color::from_u32_rgba(rgb << 8 | 0xff, ColorChannelOrder::RGBA)
}

#[flank_api(secondary)]
impl FlankBattleView {
    /// The [FlankLockstep] that it draws, or null.
    #[func]
    fn find_lockstep(&self) -> Option<Gd<FlankLockstep>> {
        self.source
            .get()
            .or_else(|| tree::above(&self.to_gd().upcast()))
    }

    /// A player's colour, or with -1 nobody's.
    #[func]
    fn get_player_color(&self, player: i64) -> Color {
        self.colors()
            [usize::try_from(player).map_or(NOBODY.into(), |player| player.min(NOBODY.into()))]
    }

    /// The fog, with a pixel for each square metre: 0 is unexplored, 0.5 explored and 1 visible. The same texture stays up to date.
    #[func]
    fn get_fog_texture(&mut self) -> Gd<ImageTexture> {
        let texture = self.fog.texture();
        self.paint();
        texture
    }

    /// The same for a minimap: the terrain and what can be seen on it, in colour.
    #[func]
    fn get_overview_texture(&mut self) -> Gd<ImageTexture> {
        let texture = self.overview.texture();
        self.paint();
        texture
    }

    /// Where a unit is drawn in this frame. It is `Vector3.INF` for one that is gone or cannot be seen.
    #[func]
    fn get_drawn_position(&self, unit: i64) -> Vector3 {
        self.read(|run, fraction| {
            run.witness
                .picture
                .figure(unit_id(unit))
                .filter(|figure| figure.is_seen)
                .map(|figure| figure.place(fraction))
        })
        .unwrap_or(Vector3::INF)
    }

    /// The id of what is seen under a point of the viewport, or -1.
    #[func]
    fn pick(&self, screen_point: Vector2) -> i64 {
        let found = self.read(|run, fraction| {
            let (camera, layers) = self.camera().zip(
                self.layers
                    .as_ref()
                    .filter(|layers| layers.serial == run.serial && screen_point.is_finite()),
            )?;
            let from = camera.project_ray_origin(screen_point);
            let along = camera.project_ray_normal(screen_point).try_normalized()?;
            let hits = run.witness.picture.seen().filter_map(|figure| {
                let body = &layers.bodies[usize::from(figure.kind.0)];
                let reach = Vector3::new(body.half + 0.1, 0.0, body.half + 0.1);
                let hit = Aabb::new(
                    figure.place(fraction) - reach,
                    reach * 2.0 + Vector3::UP * body.height.max(0.1),
                )
                .intersect_ray(from, along)?;
                Some((hit.distance_squared_to(from), figure.id))
            });
            hits.min_by(|a, b| a.0.total_cmp(&b.0))
        });
        found.map_or(-1, |(_, id)| id.0.into())
    }

    /// The ids of a player's that are seen inside a rectangle of the viewport.
    #[func]
    fn pick_rect(&self, screen_rect: Rect2, player: i64) -> PackedInt32Array {
        let ids = self.read(|run, fraction| {
            let camera = self.camera().filter(|_| screen_rect.is_finite())?;
            let rect = screen_rect.abs();
            let is_inside = |figure: &&Figure| {
                let at = figure.place(fraction) + Vector3::UP * 0.5;
                super::index(figure.owner) == player
                    && !camera.is_position_behind(at)
                    && rect.contains_point(camera.unproject_position(at))
            };
            Some(
                run.witness
                    .picture
                    .seen()
                    .filter(is_inside)
                    .map(|figure| figure.id.0 as i32)
                    .collect(),
            )
        });
        ids.unwrap_or_default()
    }
}

impl FlankBattleView {
    fn read<T>(&self, read: impl FnOnce(&Run, f32) -> Option<T>) -> Option<T> {
        let lockstep = self.find_lockstep()?;
        let lockstep = lockstep.bind();
        read(lockstep.shown()?, lockstep.fraction())
    }

    fn camera(&self) -> Option<Gd<Camera3D>> {
        self.base()
            .is_inside_tree()
            .then(|| self.base().get_viewport())??
            .get_camera_3d()
    }

    fn colors(&self) -> [Color; 9] {
        std::array::from_fn(|player| self.palette.get(player).unwrap_or(opaque(COLORS[player])))
    }

    fn selected(&self) -> PackedInt32Array {
        let is_seen = |run: &Run, id: UnitId| {
            self.chosen_in == Some(run.serial)
                && run
                    .witness
                    .picture
                    .figure(id)
                    .is_some_and(|figure| figure.is_seen)
        };
        self.read(|run, _| {
            Some(
                self.chosen
                    .iter()
                    .filter(|id| is_seen(run, **id))
                    .map(|id| id.0 as i32)
                    .collect(),
            )
        })
        .unwrap_or_default()
    }

    fn select(mut this: Gd<Self>, ids: PackedInt32Array) {
        let view = &mut *this.bind_mut();
        (view.chosen, view.chosen_in) = (
            ids.as_slice().iter().copied().map(unit_id).collect(),
            view.read(|run, _| Some(run.serial)),
        );
        view.chosen.sort_unstable();
        view.chosen.dedup();
    }

    fn paint(&mut self) {
        let (Some(lockstep), colors) = (self.find_lockstep(), self.colors()) else {
            return;
        };
        if let Some(run) = lockstep.bind().shown() {
            self.fog.refresh(run, Format::L8, || textures::fog(run));
            self.overview.refresh(run, Format::RGB8, || {
                textures::overview(run, |owner| colors[usize::from(owner.unwrap_or(NOBODY))])
            });
        }
    }

    fn discard_layers(&mut self) {
        if let Some(mut layers) = self
            .layers
            .take()
            .filter(|layers| layers.holder.is_instance_valid())
        {
            let _unbound = self.base_mut();
            layers.holder.set_name("Old");
            layers.holder.hide();
            layers.holder.queue_free();
        }
    }

    fn follow_match(&mut self) {
        let serial = self.read(|run, _| Some(run.serial));
        if serial != self.chosen_in {
            self.chosen.clear();
        }
        if serial == self.layers.as_ref().map(|layers| layers.serial) {
            return;
        }
        self.discard_layers();
        self.layers = self.read(|run, _| Some(Layers::new(run, self.colors(), self.has_terrain)));
        if let Some(holder) = self.layers.as_ref().map(|layers| layers.holder.clone()) {
            self.base_mut()
                .add_child_ex(&holder)
                .internal(InternalMode::BACK)
                .done();
        }
    }

    fn draw(&mut self) -> Option<Vec<DueSignal>> {
        let lockstep = self.find_lockstep()?;
        let camera = self.camera();
        let lockstep = lockstep.bind();
        let run = lockstep.shown()?;
        let frustum = camera
            .as_ref()
            .map(|camera| Vec::from(&camera.get_frustum()))
            .unwrap_or_default();
        self.layers
            .as_mut()
            .filter(|layers| layers.serial == run.serial)?
            .draw(run, lockstep.fraction(), &self.chosen, &frustum);
        let ear = camera?.get_global_position();
        let heard = std::mem::replace(&mut self.heard, run.witness.picture.tick);
        let mut blows: Vec<_> = run
            .witness
            .picture
            .blows
            .iter()
            .filter(|blow| blow.tick > heard)
            .map(|blow| {
                (
                    blow.striker.kind.0,
                    blow.target.distance_to(ear) as u32,
                    blow,
                )
            })
            .collect();
        blows.sort_unstable_by_key(|(kind, distance, _)| (*kind, *distance));
        blows.dedup_by_key(|(kind, ..)| *kind);
        let signals = blows.into_iter().map(|(kind, _, blow)| DueSignal {
            unit: Some(blow.striker.id),
            subject: run.world().setup().rules.units[usize::from(kind)]
                .name
                .clone(),
            position: blow.target,
            ..DueSignal::new("blow_shown", blow.striker.owner, "")
        });
        Some(signals.collect())
    }
}

impl Tuned for FlankBattleView {
    fn retuned(&mut self) {
        self.discard_layers();
        self.base_mut().update_configuration_warnings();
    }
}

#[flank_api]
impl INode3D for FlankBattleView {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::READY if !crate::in_editor() => {
                self.base_mut().set_process_internal(true)
            }
            Node3DNotification::INTERNAL_PROCESS => {
                self.follow_match();
                self.paint();
                let signals = self.draw().unwrap_or_default();
                let this = self.to_gd().upcast();
                let _unbound = self.base_mut();
                DueSignal::emit(signals, this);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings([self
            .find_lockstep()
            .is_none()
            .then(|| "Set lockstep, or make it a child of a FlankLockstep.".into())])
    }
}
