//! Between Godot's values and the simulation's.

use flank::*;
use godot::prelude::*;

/// A Godot value that the simulation has its own type for.
pub trait ToSim {
    type Sim;
    fn sim(&self) -> Self::Sim;
}

/// A value of the simulation that Godot has its own type for.
pub trait ToEngine {
    type Engine;
    fn engine(&self) -> Self::Engine;
}

macro_rules! twins {
    ($($engine:ty, $sim:ty: $to_sim:expr, $to_engine:expr;)+) => {$(
        impl ToSim for $engine {
            type Sim = $sim;
            #[inline]
            fn sim(&self) -> $sim {
                let convert: fn(&$engine) -> $sim = $to_sim;
                convert(self)
            }
        }

        impl ToEngine for $sim {
            type Engine = $engine;
            #[inline]
            fn engine(&self) -> $engine {
                let convert: fn(&$sim) -> $engine = $to_engine;
                convert(self)
            }
        }

        impl Property<$engine> for $sim {
            fn show(&self) -> $engine {
                self.engine()
            }

            fn read(_: &str, value: $engine) -> Result<Self, Invalid> {
                Ok(value.sim())
            }
        }
    )+};
}

twins! {
    Vector2, Vec2: |v| Vec2::new(v.x, v.y), |v| Vector2::new(v.x, v.y);
    Vector3, Vec3: |v| Vec3::new(v.x, v.y, v.z), |v| Vector3::new(v.x, v.y, v.z);
    Transform3D, Affine3A: affine, transform;
}

fn affine(transform: &Transform3D) -> Affine3A {
    let [x, y, z] = transform.basis.to_cols().map(|axis| axis.sim().into());
    Affine3A::from_cols(x, y, z, transform.origin.sim().into())
}

fn transform(affine: &Affine3A) -> Transform3D {
    let [x, y, z, origin] = [
        affine.x_axis,
        affine.y_axis,
        affine.z_axis,
        affine.translation,
    ]
    .map(|column| Vec3::from(column).engine());
    Transform3D::from_cols(x, y, z, origin)
}

impl ToEngine for Pose {
    type Engine = Transform3D;
    #[inline]
    fn engine(&self) -> Transform3D {
        Affine3A::from_rotation_translation(self.rotation, self.position).engine()
    }
}

/// A transform as a rigid pose, and the scale and shear that remain inside it.
pub fn split(transform: Transform3D) -> (Pose, Transform3D) {
    let [x, y, _] = transform.basis.to_cols().map(|axis| axis.sim());
    let up = y.normalize_or(Vec3::Y);
    let right = x
        .reject_from_normalized(up)
        .try_normalize()
        .unwrap_or_else(|| up.any_orthonormal_vector());
    let axes = Affine3A::from_cols(
        right.into(),
        up.into(),
        right.cross(up).into(),
        Default::default(),
    );
    let rest = axes.engine().basis.transposed() * transform.basis;
    let is_rigid = (0..3).all(|row| (rest.rows[row] - Basis::IDENTITY.rows[row]).length() < 1e-5);
    let pose = Pose {
        position: transform.origin.sim(),
        rotation: Quat::from_affine3a(&axes).normalize(),
    };
    (
        pose,
        Transform3D::new(if is_rigid { Basis::IDENTITY } else { rest }, Vector3::ZERO),
    )
}

/// The inverse, or the identity for a transform that has none.
pub fn inverse(transform: Transform3D) -> Transform3D {
    Some(transform.sim().inverse())
        .filter(Affine3A::is_finite)
        .unwrap_or_default()
        .engine()
}

/// The names of a list, less the empty slots that the inspector adds.
pub fn names(list: &PackedStringArray) -> Vec<Name> {
    list.as_slice()
        .iter()
        .filter(|name| !name.is_empty())
        .map(|name| name.to_string().into())
        .collect()
}

/// A field that scripts and the inspector see as a `G`.
pub trait Property<G>: Sized {
    fn show(&self) -> G;
    fn read(field: &str, value: G) -> Result<Self, Invalid>;
}

impl<T: Clone> Property<T> for T {
    fn show(&self) -> T {
        self.clone()
    }

    fn read(_: &str, value: T) -> Result<Self, Invalid> {
        Ok(value)
    }
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl Property<i64> for $integer {
            fn show(&self) -> i64 {
                i64::from(*self)
            }

            fn read(field: &str, value: i64) -> Result<Self, Invalid> {
                Self::try_from(value).map_err(|_| Invalid::new(field, value, format!("from {} to {}", Self::MIN, Self::MAX)))
            }
        }
    )+};
}

integers!(u32, i32);

pub fn choose<T: Copy>(field: &str, value: i64, all: &[T]) -> Result<T, Invalid> {
    let found = usize::try_from(value).ok().and_then(|index| all.get(index));
    found.copied().ok_or_else(|| {
        Invalid::new(
            field,
            value,
            format!("one of its constants, from 0 to {}", all.len() - 1),
        )
    })
}

impl Property<PackedStringArray> for Vec<Name> {
    fn show(&self) -> PackedStringArray {
        self.iter()
            .map(|name| GString::from(name.as_str()))
            .collect()
    }

    fn read(_: &str, list: PackedStringArray) -> Result<Self, Invalid> {
        // The inspector adds an entry before it is filled in.
        let name = |text: &GString| {
            if text.is_empty() {
                Name::fixed("none")
            } else {
                text.to_string().into()
            }
        };
        Ok(list.as_slice().iter().map(name).collect())
    }
}

impl Property<StringName> for Option<Name> {
    fn show(&self) -> StringName {
        self.as_ref().map(Name::engine).unwrap_or_default()
    }

    fn read(_: &str, name: StringName) -> Result<Self, Invalid> {
        Ok((!name.is_empty()).then(|| name.sim()))
    }
}

/// The values of slots and cues.
pub mod value {
    use flank::{Invalid, Name, Value, Vec3};
    use godot::prelude::*;

    use super::{ToEngine, ToSim};

    pub fn from_variant(field: &str, variant: &Variant) -> Result<Value, Invalid> {
        Ok(match variant.get_type() {
            VariantType::BOOL => Value::Bool(variant.to()),
            VariantType::INT => Value::Int(variant.to()),
            VariantType::FLOAT => Value::Float(variant.to::<f64>() as f32),
            VariantType::VECTOR3 => Value::Vector(variant.to::<Vector3>().to_array()),
            VariantType::STRING | VariantType::STRING_NAME => {
                Value::Text(variant.to_string().into())
            }
            _ => {
                return Err(Invalid::new(
                    field,
                    variant,
                    "a bool, an int, a float, a Vector3 or a text",
                ));
            }
        })
    }

    pub fn to_variant(value: &Value) -> Variant {
        match value {
            Value::Bool(flag) => flag.to_variant(),
            Value::Int(whole) => whole.to_variant(),
            Value::Float(number) => number.to_variant(),
            Value::Vector(axes) => Vec3::from(*axes).engine().to_variant(),
            Value::Text(text) => text.engine().to_variant(),
            _ => Variant::nil(),
        }
    }

    /// Declared slots with their initial values.
    pub fn slots(table: &Dictionary<StringName, Variant>) -> Result<Vec<(Name, Value)>, Invalid> {
        table
            .iter_shared()
            .map(|(name, initial)| {
                Ok((
                    name.sim(),
                    from_variant(&format!("slots.{name}"), &initial)?,
                ))
            })
            .collect()
    }
}

/// Checks where a host is to listen.
pub fn bind_address(address: &str) -> Result<(), Invalid> {
    if address == "*" || address.parse::<std::net::IpAddr>().is_ok() {
        return Ok(());
    }
    Err(Invalid::new(
        "bind_address",
        format!("{address:?}"),
        "an IP address, or *",
    ))
}

/// Refuses a point from a script that is infinite or NaN.
#[inline]
pub fn check_point(field: &str, point: Vector3) -> Result<(), flank::Invalid> {
    if point.is_finite() {
        Ok(())
    } else {
        Err(flank::Invalid::new(field, point, "finite"))
    }
}
