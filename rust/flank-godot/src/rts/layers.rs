//! The MultiMeshes of a `FlankBattleView`.

use flank::rts::{Map, UnitId, UnitType};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{
    BoxMesh, CapsuleMesh, Material, Mesh, MultiMesh, MultiMeshInstance3D, PlaneMesh, QuadMesh,
    Shader, ShaderMaterial,
};
use godot::prelude::*;

use super::picture::{BLOW_TICKS, FALL_TICKS, Figure};
use super::run::Run;
use super::textures::cells;

/// The index of nobody's colour.
pub const NOBODY: u8 = 8;
/// A blow from further than this is drawn as a shot.
const REACH: f32 = 1.5;

struct Layer {
    multimesh: Gd<MultiMesh>,
    numbers: Vec<f32>,
    capacity: usize,
    /// A mesh with a material of its own gets its player's colour in the usual way.
    is_tinted: bool,
}

impl Layer {
    const STRIDE: usize = 20;

    fn new(
        holder: &mut Gd<Node3D>,
        name: &str,
        mesh: &Gd<Mesh>,
        material: Option<&Gd<Material>>,
        bounds: Aabb,
        is_solid: bool,
    ) -> Self {
        let mut multimesh = MultiMesh::new_gd();
        let mut node = MultiMeshInstance3D::new_alloc();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_colors(true);
        multimesh.set_use_custom_data(true);
        multimesh.set_mesh(mesh);
        multimesh.set_custom_aabb(bounds);
        node.set_name(name);
        node.set_multimesh(&multimesh);
        node.set_material_override(material);
        node.set_cast_shadows_setting(if is_solid {
            ShadowCastingSetting::ON
        } else {
            ShadowCastingSetting::OFF
        });
        holder.add_child(&node);
        Self {
            multimesh,
            numbers: Vec::new(),
            capacity: 0,
            is_tinted: material.is_none(),
        }
    }

    #[inline]
    fn add(&mut self, basis: Basis, at: Vector3, tint: Color, [a, b, c, d]: [f32; 4]) {
        let ([x, y, z], tint) = (basis.rows, if self.is_tinted { tint } else { Color::WHITE });
        self.numbers.extend([
            x.x, x.y, x.z, at.x, y.x, y.y, y.z, at.y, z.x, z.y, z.z, at.z, tint.r, tint.g, tint.b,
            tint.a, a, b, c, d,
        ]);
    }

    /// Hands over what was added, in one call.
    fn flush(&mut self) {
        let count = self.numbers.len() / Self::STRIDE;
        if count > self.capacity || count * 4 + 64 < self.capacity {
            self.capacity = count + count / 2;
            self.multimesh.set_visible_instance_count(0);
            self.multimesh.set_instance_count(self.capacity as i32);
        }
        if count > 0 {
            self.numbers.resize(self.capacity * Self::STRIDE, 0.0);
            self.multimesh.set_buffer(&self.numbers.as_slice().into());
        }
        self.multimesh.set_visible_instance_count(count as i32);
        self.numbers.clear();
    }
}

/// How a type is drawn.
pub struct Body {
    /// Its radius or half its side, and its height.
    pub half: f32,
    pub height: f32,
    /// A stand-in has its origin in its middle.
    lift: f32,
    is_building: bool,
    shoots: bool,
    splash: f32,
}

pub struct Layers {
    pub holder: Gd<Node3D>,
    pub serial: u64,
    pub bodies: Vec<Body>,
    colors: [Color; 9],
    types: Vec<Layer>,
    rings: Layer,
    bars: Layer,
    shots: Layer,
}

fn material(shader: &str, colors: &[Color; 9]) -> Option<Gd<Material>> {
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(
        &try_load::<Shader>(&format!("res://addons/flank/rts/shaders/{shader}.gdshader")).ok()?,
    );
    material.set_shader_parameter(
        "player_colors",
        &PackedColorArray::from(colors).to_variant(),
    );
    Some(material.upcast())
}

fn stand_in(data: &UnitType) -> Gd<Mesh> {
    if data.footprint > 0 {
        let mut block = BoxMesh::new_gd();
        let side = data.footprint as f32;
        block.set_size(Vector3::new(side - 0.2, 0.8 + side * 0.4, side - 0.2));
        return block.upcast();
    }
    let mut capsule = CapsuleMesh::new_gd();
    capsule.set_radius(data.radius.to_f32() * 0.8);
    capsule.set_height(data.radius.to_f32() * 3.5);
    capsule.set_radial_segments(8);
    capsule.set_rings(2);
    capsule.upcast()
}

impl Layers {
    pub fn new(run: &Run, colors: [Color; 9], has_terrain: bool) -> Self {
        let setup = run.world().setup();
        let mut holder = Node3D::new_alloc();
        holder.set_name("Layers");
        holder.set_as_top_level(true);
        holder.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        let size = Vector3::new(setup.map.width as f32, 0.0, setup.map.height as f32);
        let bounds = Aabb::new(Vector3::ZERO, size).grow(24.0);
        let paint = material("unit", &colors);
        let mut bodies = Vec::new();
        let mut types = Vec::new();
        for data in &setup.rules.units {
            let own = run.looks(&data.name).mesh;
            let mesh = own.clone().unwrap_or_else(|| stand_in(data));
            let extent = mesh.get_aabb();
            let is_painted = mesh.get_surface_count() > 0 && mesh.surface_get_material(0).is_some();
            let lift = if own.is_some() {
                0.0
            } else {
                -extent.position.y
            };
            let half = if data.footprint > 0 {
                data.footprint as f32 / 2.0
            } else {
                data.radius.to_f32()
            };
            bodies.push(Body {
                half,
                height: extent.end().y + lift,
                lift,
                is_building: data.footprint > 0,
                shoots: data.range.to_f32() > REACH,
                splash: data.splash.to_f32(),
            });
            types.push(Layer::new(
                &mut holder,
                &data.name,
                &mesh,
                paint.as_ref().filter(|_| !is_painted),
                bounds,
                true,
            ));
        }
        let mut layer = |name, mesh: Gd<Mesh>, shader| {
            Layer::new(
                &mut holder,
                name,
                &mesh,
                material(shader, &colors).as_ref(),
                bounds,
                shader == "terrain",
            )
        };
        if has_terrain {
            let mut terrain = layer("Terrain", BoxMesh::new_gd().upcast(), "terrain");
            let mut add = |size: Vector3, at: Vector3, kind: u8| {
                terrain.add(
                    Basis::from_scale(size),
                    at,
                    Color::WHITE,
                    [kind.into(), 0.0, 0.0, 0.0],
                )
            };
            add(
                size + Vector3::UP,
                size / 2.0 + Vector3::DOWN * 0.5,
                Map::OPEN,
            );
            for (cell, kind) in cells(&setup.map)
                .map(|cell| (cell, setup.map.terrain_at(cell)))
                .filter(|(_, kind)| *kind != Map::OPEN)
            {
                add(
                    Vector3::new(1.0, if kind == Map::CLIFF { 2.0 } else { 0.04 }, 1.0),
                    super::ground(cell.centre()),
                    kind,
                );
            }
            terrain.flush();
        }
        let rings = layer("Rings", PlaneMesh::new_gd().upcast(), "ring");
        let bars = layer("Bars", QuadMesh::new_gd().upcast(), "bar");
        let shots = layer("Shots", BoxMesh::new_gd().upcast(), "shot");
        Self {
            holder,
            serial: run.serial,
            bodies,
            colors,
            types,
            rings,
            bars,
            shots,
        }
    }

    /// Draws what is inside some planes.
    pub fn draw(&mut self, run: &Run, fraction: f32, selection: &[UnitId], frustum: &[Plane]) {
        let picture = &run.witness.picture;
        let now = picture.tick as f32 + fraction;
        // The margin keeps large buildings, and the shadows of those just outside.
        let is_inside = |at: Vector3| frustum.iter().all(|plane| plane.distance_to(at) < 9.0);
        for figure in picture.shown().filter(|figure| is_inside(figure.places[1])) {
            self.figure(figure, fraction, now, 0.0);
            if figure.health < 1.0
                && now - figure.hurt < 100.0
                && selection.binary_search(&figure.id).is_err()
            {
                self.bar(figure, fraction);
            }
        }
        for (figure, tick) in picture
            .fallen
            .iter()
            .filter(|(figure, _)| is_inside(figure.places[1]))
        {
            self.figure(
                figure,
                1.0,
                now,
                ((now - *tick as f32) / FALL_TICKS).clamp(0.001, 1.0),
            );
        }
        for figure in selection
            .iter()
            .filter_map(|id| picture.figure(*id))
            .filter(|figure| figure.is_seen && is_inside(figure.places[1]))
        {
            let body = &self.bodies[usize::from(figure.kind.0)];
            let radius = body.half * 1.45;
            let owner = figure.owner.unwrap_or(NOBODY);
            self.rings.add(
                Basis::from_scale(Vector3::splat(radius)),
                figure.place(fraction) + Vector3::UP * 0.12,
                Color::WHITE,
                [0.09 / radius, 1.0, 0.0, owner.into()],
            );
            self.bar(figure, fraction);
        }
        for blow in picture.blows.iter().filter(|blow| is_inside(blow.target)) {
            let body = &self.bodies[usize::from(blow.striker.kind.0)];
            let age = ((now - blow.tick as f32) / BLOW_TICKS).clamp(0.0, 1.0);
            let from = blow.striker.places[1] + Vector3::UP * body.height * 0.75;
            let to = blow.target + Vector3::UP * 0.7;
            let owner = blow.striker.owner.unwrap_or(NOBODY).into();
            if let Some(along) = (to - from).try_normalized().filter(|_| body.shoots) {
                let width = 0.07 + body.splash * 0.1;
                let across = Vector3::UP.cross(along);
                self.shots.add(
                    Basis::from_cols(across * width, along.cross(across) * width, along * 0.8),
                    from.lerp(to, age),
                    Color::WHITE,
                    [0.0, 0.0, 0.0, owner],
                );
            }
            if body.splash > 0.0 {
                self.rings.add(
                    Basis::from_scale(Vector3::splat(body.splash * (0.3 + 0.7 * age))),
                    blow.target + Vector3::UP * 0.14,
                    Color::WHITE,
                    [0.5, 1.0 - age, 1.0, owner],
                );
            }
        }
        self.types
            .iter_mut()
            .chain([&mut self.rings, &mut self.bars, &mut self.shots])
            .for_each(Layer::flush);
    }

    /// A unit topples and sinks as it falls. A building rises as it is built, and sinks.
    #[inline]
    fn figure(&mut self, figure: &Figure, fraction: f32, now: f32, fall: f32) {
        let kind = usize::from(figure.kind.0);
        let owner = figure.owner.unwrap_or(NOBODY);
        let body = &self.bodies[kind];
        let back = -figure.facings[0].lerp(figure.facings[1], fraction);
        let mut basis = Basis::from_cols(
            Vector3::UP.cross(back),
            Vector3::UP * (0.12 + 0.88 * figure.built),
            back,
        );
        if fall > 0.0 && !body.is_building {
            basis = basis * Basis::from_axis_angle(Vector3::RIGHT, (fall * 6.0).min(1.5));
        }
        let sunk = fall
            * fall
            * if body.is_building {
                body.height
            } else {
                body.half * 1.5
            };
        let pulse = |since: f32| (1.0 - (now - since) / BLOW_TICKS).clamp(0.0, 1.0);
        let stride = if figure.gait > 0.0 && fall == 0.0 {
            (now * 0.55 + (figure.id.0 % 64) as f32).sin() * figure.gait
        } else {
            0.0
        };
        let custom = [
            stride,
            if body.is_building {
                0.0
            } else {
                pulse(figure.struck)
            },
            pulse(figure.hurt),
            owner.into(),
        ];
        self.types[kind].add(
            basis,
            figure.place(fraction) + Vector3::UP * (body.lift * basis.rows[1].y - sunk),
            self.colors[usize::from(owner)],
            custom,
        );
    }

    fn bar(&mut self, figure: &Figure, fraction: f32) {
        let body = &self.bodies[usize::from(figure.kind.0)];
        if let Some(owner) = figure.owner {
            self.bars.add(
                Basis::IDENTITY,
                figure.place(fraction) + Vector3::UP * (body.height + 0.3),
                Color::WHITE,
                [figure.health, body.half * 1.2 + 0.4, 0.0, owner.into()],
            );
        }
    }
}
