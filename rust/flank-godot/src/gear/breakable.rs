//! The node of a wall, a floor or a ceiling that breaks.

use crate::bridge::{Bridge, FixtureKeys, FixtureNode};
use flank::Kernel;
use flank::gear::{Directive, Panel, Ruin};
use flank::prelude::*;
use flank::{Command, Fixture, Invalid, Key};
use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Material, Mesh, MeshInstance3D};
use godot::prelude::*;

use super::{FlankGearEvent, slab};
use crate::bridge::tree;
use crate::class::Tuned;
use crate::convert::{ToSim, split};
use crate::events::Handle;
use crate::nodes::fixture::FixtureLink;
use crate::report::{self, Report};

/// Children in this group go with the cell that they are on.
const MARKS: &str = "flank_marks";

flank_class! {
    /// A wall, a floor or a ceiling that breaks in cells. It makes its own mesh, collision and debris.
    ///
    /// It lies along X and Y, with its origin in the middle of its lower edge. Turn it on its back for a floor. A hole counts at once
    /// for bullets, sight, sound, movement and paths. Children in the group `flank_marks`, such as bullet holes, are freed with their cell.
    /// Under a [FlankMover] it rides that, and keeps its holes.
    class FlankBreakable: Node3D {
        rules: Panel,
        paint: Option<Gd<Material>>,
        plating: Option<Gd<Material>>,
        #[init(val = true)]
        scatters: bool,
        fixture_link: FixtureLink,
        canvas: Handle,
        shown: Option<(Panel, Ruin)>,
        solid: Option<slab::Solid>,
    }
    tuning {
        /// Along X.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        width: f32 => rules.width;
        /// Along Y.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        height: f32 => rules.height;
        /// Along Z.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        thickness: f32 => rules.thickness;
        /// The side of a cell, about.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        cell_size: f32 => rules.cell_size;
        /// What it is made of. If bullets can pierce that, as `drywall` and `plywood`, frags, shotguns and soft breaches open it.
        /// Otherwise, as `concrete` and `brick`, only thermite and hard breaches do.
        #[export]
        surface: StringName => rules.surface;
        /// Whether defenders can reinforce it.
        #[export]
        can_be_reinforced: bool => rules.can_be_reinforced;
        /// Its collision layers.
        #[export(flags_3d_physics)]
        collision_layer: i64 => rules.layers;
        /// Its looks. Texture coordinates are in metres.
        #[export_group(name = "Looks")]
        #[export]
        material: Option<Gd<Material>> => paint;
        /// Its looks once it is reinforced.
        #[export]
        reinforced_material: Option<Gd<Material>> => plating;
        /// Whether cells burst into chunks.
        #[export]
        makes_debris: bool => scatters;
    }
    readings {
        /// How many cells are gone.
        lost_cells: i64 => |this| this.bind().read(Ruin::lost_cells).into();
        /// Whether defenders have made it metal.
        is_reinforced: bool => |this| this.bind().read(Ruin::is_reinforced);
    }
    signals {
        /// It lost `amount` cells around `position`.
        breached(event: Gd<FlankGearEvent>);
        /// It was reinforced.
        reinforced(event: Gd<FlankGearEvent>);
    }
}

#[flank_api(secondary)]
impl FlankBreakable {
    /// Breaks the cells within a radius of a point in the world, whatever it is made of.
    #[func(gd_self)]
    fn cut(this: Gd<Self>, point: Vector3, radius: f32) {
        Self::direct(&this, |key| Directive::Cut(key, point.sim(), radius));
    }

    /// Makes it as it was built.
    #[func(gd_self)]
    fn mend(this: Gd<Self>) {
        Self::direct(&this, Directive::Mend);
    }
}

impl FlankBreakable {
    fn node(&self) -> Gd<Node3D> {
        self.to_gd().upcast()
    }

    pub fn build(&self) -> Panel {
        let mut panel = self.rules.clone();
        panel.pose = split(tree::placement(&self.node())).0;
        panel
    }

    fn read<R: Default>(&self, read: impl FnOnce(&Ruin) -> R) -> R {
        self.fixture_link
            .read(&self.node(), |sim, key| Some(read(sim.panel(key)?.1)))
            .flatten()
            .unwrap_or_default()
    }

    fn direct(this: &Gd<Self>, directive: impl FnOnce(Key) -> Directive) {
        let simulated = this
            .bind()
            .fixture_link
            .simulated(&this.clone().upcast())
            .map(|(bridge, key)| (bridge.clone(), key));
        if let Some((bridge, key)) = simulated
            .ok_or("it breaks only inside the scene tree of a running game")
            .or_report(this)
        {
            bridge.apply(this, Command::from(directive(key)));
            bridge.show_fixtures(None);
            bridge.deliver();
        }
    }

    /// Whether its mesh is that of a panel, wherever that is.
    fn shows(&self, panel: &Panel, ruin: &Ruin) -> bool {
        self.shown.as_ref().is_some_and(|(shown, shown_ruin)| {
            let mut moved = shown.clone();
            moved.pose = panel.pose;
            moved == *panel && shown_ruin == ruin
        })
    }

    /// Makes its mesh and its body match the simulation's.
    fn show_ruin(mut this: Gd<Self>, panel: Panel, ruin: Ruin) {
        let node = this.clone().upcast::<Node3D>();
        let before = this.bind_mut().shown.replace((panel.clone(), ruin.clone()));
        let material = this.bind().material(ruin.is_reinforced());
        let known = this.bind().canvas.get::<MeshInstance3D>();
        let mut canvas = known.unwrap_or_else(|| {
            let canvas = MeshInstance3D::new_alloc();
            this.bind_mut().canvas = Handle::of(Some(&canvas));
            this.add_child_ex(&canvas)
                .internal(InternalMode::FRONT)
                .done();
            canvas
        });
        canvas.set_mesh(slab::mesh(&panel, &ruin).map(Gd::upcast::<Mesh>).as_ref());
        canvas.set_material_override(material.as_ref());
        if crate::in_editor() || !node.is_inside_tree() {
            return;
        }
        this.bind_mut().solid = slab::Solid::new(&node, &panel, &ruin);
        let lost: Vec<_> = (0..panel.cell_count())
            .filter(|cell| {
                ruin.lacks(*cell) && before.as_ref().is_some_and(|(_, old)| !old.lacks(*cell))
            })
            .collect();
        let is_lost = |mark: &Gd<Node3D>| {
            lost.iter().any(|cell| {
                (panel.cell_middle(*cell) - mark.get_position().sim())
                    .abs()
                    .truncate()
                    .cmple(panel.cell().truncate() * 0.6)
                    .all()
            })
        };
        crate::nodes::fixture::children::<Node3D>(&node)
            .filter(|child| child.is_in_group(MARKS) && is_lost(child))
            .for_each(|mut mark| mark.queue_free());
        if this.bind().scatters && !lost.is_empty() {
            this.add_child_ex(&slab::debris(&panel, &lost, material.as_ref()))
                .internal(InternalMode::BACK)
                .done();
        }
    }

    fn material(&self, is_reinforced: bool) -> Option<Gd<Material>> {
        self.plating
            .clone()
            .filter(|_| is_reinforced)
            .or(self.paint.clone())
    }

    /// Shows it as it was last told, or whole, with the tuning that it has now.
    fn redraw(&mut self) {
        let (this, panel) = (self.to_gd(), self.build());
        let ruin = self
            .shown
            .take()
            .filter(|(old, _)| old.grid() == panel.grid())
            .map(|(_, ruin)| ruin)
            .unwrap_or_default();
        if self.base().is_inside_tree() && panel.check().is_ok() {
            let _unbound = self.base_mut();
            Self::show_ruin(this, panel, ruin);
        }
    }
}

impl FixtureNode for FlankBreakable {
    const CAN_RIDE: bool = true;
    const IS_SHOWN: bool = true;

    fn fixture(&self, _: FixtureKeys) -> Fixture {
        Fixture::new(self.build())
    }

    fn is_known(sim: &Kernel, key: &Key, built: &Fixture, is_mounted: bool) -> bool {
        let known = sim.fixture(key).and_then(Fixture::get::<Panel>);
        built
            .get::<Panel>()
            .zip(known)
            .is_some_and(|(built, known)| {
                let mut built = built.clone();
                if is_mounted {
                    built.pose = known.pose;
                }
                built == *known
            })
    }

    fn show(this: Gd<Self>, bridge: &Bridge, key: &Key, _: Option<f32>) {
        let sim = bridge.sim.borrow();
        let Some((panel, ruin)) = sim.panel(key) else {
            return;
        };
        let node = this.bind();
        if let Some(solid) = &node.solid {
            solid.place(panel.pose);
        }
        if !node.shows(panel, ruin) {
            let panel = panel.clone();
            let ruin = ruin.clone();
            drop((node, sim));
            Self::show_ruin(this, panel, ruin);
        }
    }

    fn forget(&mut self) {
        self.shown = None;
        self.solid = None;
    }
}

impl Tuned for FlankBreakable {
    /// A scene sets its properties one by one, so the number of cells can be checked only once it is in the tree.
    fn check(&self) -> Result<(), Invalid> {
        if self.base().is_inside_tree() {
            self.rules.check()
        } else {
            flank::Validate::validate(&self.rules)
        }
    }

    fn retuned(&mut self) {
        self.fixture_link.changed(&self.node());
        self.redraw();
    }
}

#[flank_api]
impl INode3D for FlankBreakable {
    fn on_notification(&mut self, what: Node3DNotification) {
        FixtureLink::notify(self, |this| &mut this.fixture_link, what);
        if what == Node3DNotification::READY {
            self.redraw();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_scaled = tree::placement(&self.node())
            .basis
            .get_scale()
            .distance_to(Vector3::ONE)
            > 1e-3;
        report::warnings([
            is_scaled.then(|| {
                "Set the scale back to 1: Flank ignores it. Change the width and the height.".into()
            }),
            self.rules
                .check()
                .err()
                .map(|error| format!("Raise the cell size: {error}.")),
        ])
    }
}
