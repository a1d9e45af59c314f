//! Reads a `GridMap`, and follows it cell by cell.

use flank::{BodyEdit, Name, Part};
use godot::classes::{GridMap, Shape3D};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shapes::{Converted, ShapeCache};
use crate::convert::ToSim;

/// A cell as Godot stores it: its coordinates in two words, and its item and orientation in the third.
type Cell = [i32; 3];

fn coordinates([first, second, _]: Cell) -> Vector3i {
    Vector3i::new((first as i16).into(), first >> 16, (second as i16).into())
}

/// The cells that a map's parts were made from.
#[derive(Default)]
pub struct Cells {
    stored: PackedInt32Array,
    /// For each part, its cell.
    owners: Vec<Vector3i>,
    /// The shapes of each item that is in use, in the space of a cell.
    items: FxHashMap<i32, Vec<(Converted, Transform3D)>>,
}

/// Makes the parts of one map.
pub struct Reader<'a> {
    pub grid: &'a Gd<GridMap>,
    /// The scale and shear that the parts hold.
    pub inner: Transform3D,
    pub surface: Name,
    pub cache: &'a mut ShapeCache,
    /// The shape resources that were read.
    pub sources: &'a mut Vec<InstanceId>,
}

/// Changes when every cell has moved or has other shapes.
pub fn layout(grid: &Gd<GridMap>) -> impl std::hash::Hash {
    let sizes = [
        grid.map_to_local(Vector3i::ZERO),
        grid.get_cell_size(),
        Vector3::ONE * grid.get_cell_scale(),
    ];
    let shapes = grid.get_mesh_library().map(|library| {
        let items = library.get_item_list();
        let items = items.as_slice().iter();
        items
            .map(|item| (*item, library.get_item_shapes(*item).hash_u32()))
            .collect::<Vec<_>>()
    });
    (
        sizes.map(|vector| vector.to_array().map(f32::to_bits)),
        shapes,
    )
}

fn stored(grid: &Gd<GridMap>) -> PackedInt32Array {
    let data = grid.get("data").try_to::<VarDictionary>().ok();
    data.and_then(|data| data.get("cells")?.try_to().ok())
        .unwrap_or_default()
}

impl Cells {
    pub fn count(&self) -> usize {
        self.stored.len() / 3
    }

    /// The index of one part in each of the map's octants, each of which is a body of the physics server.
    pub fn samples(&self, grid: &Gd<GridMap>) -> Vec<usize> {
        let side = grid.get_octant_size().max(1);
        let mut seen = FxHashSet::default();
        let octant = |at: &usize| {
            self.owners[*at]
                .to_array()
                .map(|axis| axis.div_euclid(side))
        };
        (0..self.owners.len())
            .filter(|at| seen.insert(octant(at)))
            .collect()
    }

    pub fn read_all(&mut self, reader: &mut Reader) -> Vec<Part> {
        *self = Self {
            stored: stored(reader.grid),
            ..Self::default()
        };
        let mut cells: Vec<Cell> = self.stored.as_slice().as_chunks().0.to_vec();
        self.make_parts(&mut cells, reader)
    }

    /// The edits that make the parts match the cells as they are now.
    pub fn read_changes(&mut self, reader: &mut Reader) -> Vec<BodyEdit> {
        let now = stored(reader.grid);
        if now.as_slice() == self.stored.as_slice() {
            return Vec::new();
        }
        // Godot keeps cells in the order in which they were first set, so one pass pairs the two lists.
        let mut rest = now.as_slice().as_chunks().0;
        let mut gone = FxHashSet::default();
        let mut come = Vec::new();
        for old in self.stored.as_slice().as_chunks::<3>().0 {
            let kept = rest.first().filter(|new| new[..2] == old[..2]);
            if kept != Some(old) {
                gone.insert(coordinates(*old));
                come.extend(kept);
            }
            rest = &rest[usize::from(kept.is_some())..];
        }
        come.extend(rest);
        let mut edits = Vec::new();
        for at in (0..if gone.is_empty() {
            0
        } else {
            self.owners.len()
        })
            .rev()
        {
            if gone.contains(&self.owners[at]) {
                self.owners.swap_remove(at);
                edits.push(BodyEdit::RemovePart(at as u32));
            }
        }
        self.stored = now;
        edits.extend(
            self.make_parts(&mut come, reader)
                .into_iter()
                .map(BodyEdit::AddPart),
        );
        edits
    }

    fn make_parts(&mut self, cells: &mut [Cell], reader: &mut Reader) -> Vec<Part> {
        // The order in which cells were painted must not decide anything.
        cells.sort_unstable_by_key(|cell| coordinates(*cell).to_tuple());
        let grid = reader.grid;
        let first = grid.map_to_local(Vector3i::ZERO);
        let size = grid.get_cell_size();
        let scale = grid.get_cell_scale();
        let turns: [Basis; 24] =
            std::array::from_fn(|index| grid.get_basis_with_orthogonal_index(index as i32) * scale);
        let mut parts = Vec::with_capacity(cells.len());
        for cell in &*cells {
            let at = coordinates(*cell);
            let item = cell[2] & 0xffff;
            let turn = (cell[2] >> 16) as usize & 31;
            let placed =
                reader.inner * Transform3D::new(turns[turn % 24], first + at.to_vector3() * size);
            for ((shape, offset), transform) in &*self
                .items
                .entry(item)
                .or_insert_with(|| reader.shapes_of(item))
            {
                let mut part = Part::new(shape.clone(), (placed * *transform).sim() * *offset);
                part.surface = reader.surface.clone();
                parts.push(part);
                self.owners.push(at);
            }
        }
        parts
    }
}

impl Reader<'_> {
    fn shapes_of(&mut self, item: i32) -> Vec<(Converted, Transform3D)> {
        let library = self.grid.get_mesh_library();
        let Some(library) =
            library.filter(|library| library.get_item_list().as_slice().contains(&item))
        else {
            return Vec::new();
        };
        let list = Vec::from_iter(library.get_item_shapes(item).iter_shared());
        let read = |[shape, transform]: &[Variant; 2]| {
            let shape = shape.try_to::<Gd<Shape3D>>().ok()?;
            let transform = transform.try_to().ok()?;
            self.sources.push(shape.instance_id());
            let converted = self
                .cache
                .get(&shape)
                .inspect_err(|problem| super::leave_out(self.grid, "shape", problem));
            Some((converted.ok()?, transform))
        };
        list.as_chunks().0.iter().filter_map(read).collect()
    }
}
