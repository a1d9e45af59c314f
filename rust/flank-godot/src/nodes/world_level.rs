//! The methods with which a script hands geometry to the level.

use flank::{
    Affine3A, BodyDefinition, BodyEdit, Command, HeightField, Invalid, Key, Name, Part, Shape,
};
use godot::classes::Shape3D;
use godot::global::Error;
use godot::prelude::*;

use super::FlankWorld;
use crate::convert::{Property, ToSim, split};
use crate::mirror::SCRIPT_PREFIX;
use crate::report::Report;

#[flank_api(secondary)]
impl FlankWorld {
    /// Adds a shape to the level with no node and no body in Godot's physics, or replaces the one of this
    /// name. The shape is read now, and later changes to it are not followed.
    #[func(gd_self)]
    fn set_level_shape(
        this: Gd<Self>,
        shape_name: StringName,
        shape: Option<Gd<Shape3D>>,
        at: Transform3D,
        #[opt(default = 1)] layers: i64,
        #[opt(default = "concrete")] surface: StringName,
    ) -> Error {
        let Some(bridge) = Self::running(&this).inspect(|bridge| bridge.flush_level()) else {
            return Error::ERR_UNCONFIGURED;
        };
        let shape = shape.ok_or_else(|| "set_level_shape needs a shape, and got null".to_string());
        let part = shape.and_then(|shape| bridge.mirror.borrow_mut().shape(&shape));
        let body = part.and_then(|(shape, offset)| {
            body_of(Part::new(shape, offset), at, layers, surface.sim())
                .map_err(|invalid| invalid.to_string())
        });
        Self::change_level(&this, &shape_name, |key| {
            body.map(|body| Command::SetBody(key, Some(body)))
        })
    }

    /// Adds terrain to the level, or replaces the shape of this name. `heights` has rows of `width` heights,
    /// 1 m apart and centred on `at`, as in a [HeightMapShape3D]. Scale `at` for another spacing. `NAN` makes a hole.
    #[func(gd_self)]
    fn set_height_field(
        this: Gd<Self>,
        shape_name: StringName,
        width: i64,
        heights: PackedFloat32Array,
        at: Transform3D,
        #[opt(default = 1)] layers: i64,
        #[opt(default = "concrete")] surface: StringName,
    ) -> Error {
        let part = field_of(width, &heights)
            .map(|field| Part::new(Shape::HeightField(field), Affine3A::IDENTITY));
        let body = part.and_then(|part| body_of(part, at, layers, surface.sim()));
        Self::change_level(&this, &shape_name, |key| {
            body.map(|body| Command::SetBody(key, Some(body)))
        })
    }

    /// Writes rows of `width` heights over a part of a field from [method set_height_field], from the
    /// column and row `first`. It costs in proportion to the heights that it is given.
    #[func(gd_self)]
    fn edit_height_field(
        this: Gd<Self>,
        shape_name: StringName,
        first: Vector2i,
        width: i64,
        heights: PackedFloat32Array,
    ) -> Error {
        let edit = field_of(width, &heights).and_then(|patch| {
            let first = [
                heights_in("first.x", first.x.into(), 0)?,
                heights_in("first.y", first.y.into(), 0)?,
            ];
            Ok(BodyEdit::Heights {
                part: 0,
                first,
                patch,
            })
        });
        Self::change_level(&this, &shape_name, |key| {
            edit.map(|edit| Command::EditBody(key, edit))
        })
    }

    /// Takes out what [method set_level_shape] or [method set_height_field] has added.
    #[func(gd_self)]
    fn remove_level_shape(this: Gd<Self>, shape_name: StringName) -> Error {
        Self::change_level(&this, &shape_name, |key| {
            Ok::<_, Invalid>(Command::SetBody(key, None))
        })
    }
}

impl FlankWorld {
    fn change_level<E: std::fmt::Display>(
        this: &Gd<Self>,
        name: &StringName,
        command: impl FnOnce(Key) -> Result<Command, E>,
    ) -> Error {
        let Some(bridge) = Self::running(this).inspect(|bridge| bridge.flush_level()) else {
            return Error::ERR_UNCONFIGURED;
        };
        let command = command(format!("{SCRIPT_PREFIX}{name}").into())
            .map_err(|error| error.to_string())
            .and_then(|command| match &command {
                Command::SetBody(key, None) | Command::EditBody(key, _)
                    if bridge.sim.borrow().body(key).is_none() =>
                {
                    Err(format!(
                        "no shape named \"{name}\" has been added to the level"
                    ))
                }
                _ => Ok(command),
            });
        if !command
            .or_report(this)
            .is_some_and(|command| bridge.apply(this, command))
        {
            return Error::ERR_INVALID_PARAMETER;
        }
        bridge.sim.borrow_mut().settle_level();
        Error::OK
    }
}

fn heights_in(field: &str, count: i64, least: u32) -> Result<u32, Invalid> {
    let most = HeightField::LONGEST_SIDE;
    let count_in_range = u32::try_from(count)
        .ok()
        .filter(|count| (least..=most).contains(count));
    count_in_range.ok_or_else(|| Invalid::new(field, count, format!("from {least} to {most}")))
}

fn field_of(width: i64, heights: &PackedFloat32Array) -> Result<HeightField, Invalid> {
    HeightField::new(heights_in("width", width, 1)?, heights.as_slice())
}

fn body_of(
    mut part: Part,
    at: Transform3D,
    layers: i64,
    surface: Name,
) -> Result<BodyDefinition, Invalid> {
    let (pose, inner) = split(at);
    (part.transform, part.surface) = (inner.sim() * part.transform, surface);
    let mut body = BodyDefinition::of_parts(vec![part], pose);
    body.layers = u32::read("layers", layers)?;
    Ok(body)
}
