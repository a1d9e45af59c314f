//! Prints the first `COUNT` rough levels as JSON: a list of levels, each a list of shapes with their transforms.

use flank::kit::RoughLevel;
use flank::{Affine3A, Shape, Vec3};
use serde_json::{Value, json};

const PLOTS: u8 = 4;

fn describe(shape: &Shape) -> Value {
    let flat = |points: &[Vec3]| {
        points
            .iter()
            .flat_map(|point| point.to_array())
            .collect::<Vec<_>>()
    };
    match shape {
        Shape::Mesh(triangles) => {
            // Godot's triangles run clockwise.
            let corners: Vec<Vec3> = triangles
                .iter()
                .flat_map(|[a, b, c]| [*a, *c, *b])
                .collect();
            json!({"faces": flat(&corners)})
        }
        Shape::Convex(points) => json!({"points": flat(points)}),
        Shape::HeightField(field) => {
            let rows = (0..field.depth())
                .flat_map(|z| (0..field.width()).map(move |x| field.height(x, z)));
            json!({"width": field.width(), "heights": rows.collect::<Vec<_>>()})
        }
        other => json!(other),
    }
}

fn main() -> Result<(), std::num::ParseIntError> {
    let count: u64 = std::env::args().nth(1).unwrap_or_default().parse()?;
    let level = |seed| {
        let bodies = RoughLevel::new(seed).level(PLOTS);
        let parts = bodies.iter().flat_map(|body| {
            let pose = Affine3A::from_rotation_translation(body.pose.rotation, body.pose.position);
            (body.parts.iter()).map(move |part| json!({"shape": describe(&part.shape), "transform": (pose * part.transform).to_cols_array()}))
        });
        parts.collect::<Value>()
    };
    println!("{}", (0..count).map(level).collect::<Value>());
    Ok(())
}
