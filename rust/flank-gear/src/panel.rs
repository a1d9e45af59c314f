//! Walls, floors and ceilings that break in cells.

use flank_core::{Invalid, Name, Validate, limits};
use flank_sim::{CustomFixture, register};
use flank_world::tuning::{Any, Sound};
use flank_world::{BodyDefinition, Part, Pose, Shape, Surface};
use glam::{Affine3A, UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The most cells in one panel.
const CELLS: usize = 16_384;
const METAL: Name = Name::fixed("metal");

flank_world::tuning! {
    /// A slab that breaks. It lies along its X and Y, so a floor is one that is turned on its back.
    Panel {
        /// The middle of its lower edge.
        pose: Pose = Pose::default(), Sound;
        /// Along X.
        width: f32 = 3.0, 0.05..=200.0;
        /// Along Y.
        height: f32 = 3.0, 0.05..=200.0;
        /// Along Z.
        thickness: f32 = 0.12, 0.01..=5.0;
        /// The side of a cell, about.
        cell_size: f32 = 0.25, 0.05..=10.0;
        /// What it is made of. It is soft if bullets can pierce that.
        surface: Name = Name::fixed("drywall"), Sound;
        /// Whether defenders can reinforce it.
        can_be_reinforced: bool = true, Any;
        /// Its collision layers.
        layers: u32 = 1, Any;
    }
}

/// What has been done to a panel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ruin {
    is_reinforced: bool,
    /// A bit for each cell that is gone, row by row.
    gone: Vec<u8>,
}

impl Ruin {
    /// That of a panel which nobody has touched.
    pub const NONE: Self = Self {
        is_reinforced: false,
        gone: Vec::new(),
    };
    /// That of one which was just reinforced.
    pub const REINFORCED: Self = Self {
        is_reinforced: true,
        gone: Vec::new(),
    };

    /// Whether it is metal now.
    pub fn is_reinforced(&self) -> bool {
        self.is_reinforced
    }

    /// Whether the cell of this index is gone.
    pub fn lacks(&self, cell: usize) -> bool {
        self.gone
            .get(cell / 8)
            .is_some_and(|bits| bits >> (cell % 8) & 1 == 1)
    }

    /// How many cells are gone.
    pub fn lost_cells(&self) -> u32 {
        self.gone.iter().map(|bits| bits.count_ones()).sum()
    }

    #[doc(hidden)]
    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count(
            "the length of a list of cells",
            self.gone.len(),
            0..=CELLS / 8,
        )
    }
}

impl Panel {
    /// Checks each field, and the number of cells.
    pub fn check(&self) -> Result<(), Invalid> {
        self.validate()?;
        limits::count("the number of cells", self.cell_count(), 1..=CELLS)
    }

    /// Its columns and rows.
    pub fn grid(&self) -> UVec2 {
        (Vec2::new(self.width, self.height) / self.cell_size)
            .round()
            .max(Vec2::ONE)
            .as_uvec2()
    }

    /// How many cells it has when whole.
    #[doc(hidden)]
    pub fn cell_count(&self) -> usize {
        self.grid().element_product() as usize
    }

    /// The sides of a cell.
    pub fn cell(&self) -> Vec3 {
        (Vec2::new(self.width, self.height) / self.grid().as_vec2()).extend(self.thickness)
    }

    /// The middle of the cell of this index, in the panel's space.
    #[doc(hidden)]
    pub fn cell_middle(&self, cell: usize) -> Vec3 {
        let columns = self.grid().x as usize;
        Vec3::new(
            (cell % columns) as f32 + 0.5,
            (cell / columns) as f32 + 0.5,
            0.0,
        ) * self.cell()
            - Vec3::X * (self.width * 0.5)
    }

    /// The point of its middle plane that is nearest to another. Both are in the world.
    pub fn nearest(&self, to: Vec3) -> Vec3 {
        let half = self.width * 0.5;
        self.pose.to_world(
            self.pose
                .to_local(to)
                .clamp(Vec3::NEG_X * half, Vec3::new(half, self.height, 0.0)),
        )
    }

    /// Its Z, in the world.
    pub fn normal(&self) -> Vec3 {
        self.pose.rotation * Vec3::Z
    }

    /// Whether it is more of a wall than a floor.
    #[doc(hidden)]
    pub fn is_upright(&self) -> bool {
        self.normal().y.abs() < 0.7
    }

    fn material(&self, ruin: &Ruin) -> Name {
        if ruin.is_reinforced {
            METAL
        } else {
            self.surface.clone()
        }
    }

    /// Whether frags, shotguns and soft breaches open it.
    #[doc(hidden)]
    pub fn is_soft(&self, ruin: &Ruin, surfaces: &[Surface]) -> bool {
        !ruin.is_reinforced && Surface::find(surfaces, &self.surface).resistance.is_some()
    }

    /// Takes out each cell whose middle, in the world, is in a region. Returns how many that were.
    #[doc(hidden)]
    pub fn cut(&self, ruin: &mut Ruin, is_in: impl Fn(Vec3) -> bool) -> u32 {
        let before = ruin.lost_cells();
        ruin.gone.resize(self.cell_count().div_ceil(8), 0);
        for cell in
            (0..self.cell_count()).filter(|cell| is_in(self.pose.to_world(self.cell_middle(*cell))))
        {
            ruin.gone[cell / 8] |= 1 << (cell % 8);
        }
        ruin.lost_cells().saturating_sub(before)
    }

    /// What is left of it, merged into few boxes: the middle and the sides of each, in its own space.
    pub fn boxes(&self, ruin: &Ruin) -> Vec<(Vec3, Vec3)> {
        let [columns, rows] = self.grid().to_array().map(|count| count as usize);
        let mut is_left: Vec<bool> = (0..columns * rows).map(|cell| !ruin.lacks(cell)).collect();
        let mut boxes = Vec::new();
        for first in 0..is_left.len() {
            let wide = is_left[first..first + columns - first % columns]
                .iter()
                .take_while(|is_left| **is_left)
                .count();
            if wide == 0 {
                continue;
            }
            let mut high = 0;
            while let Some(row) = is_left
                .get_mut(first + high * columns..first + high * columns + wide)
                .filter(|row| !row.contains(&false))
            {
                row.fill(false);
                high += 1;
            }
            let last = first + (high - 1) * columns + wide - 1;
            boxes.push((
                self.cell_middle(first).midpoint(self.cell_middle(last)),
                self.cell() * Vec3::new(wide as f32, high as f32, 1.0),
            ));
        }
        boxes
    }

    /// What is left of it, as a body of the level.
    #[doc(hidden)]
    pub fn body(&self, ruin: &Ruin) -> BodyDefinition {
        let parts = self
            .boxes(ruin)
            .into_iter()
            .map(|(middle, size)| Part::new(Shape::Box(size), Affine3A::from_translation(middle)));
        let mut body =
            BodyDefinition::of_parts(parts.collect(), self.pose).made_of(self.material(ruin));
        body.layers = self.layers;
        body
    }
}

impl CustomFixture for Panel {
    const NAME: &'static str = "panel";
    const PLACE: Option<fn(&mut Self, Pose)> = Some(|panel, pose| panel.pose = pose);

    fn check(&self) -> Result<(), Invalid> {
        Panel::check(self)
    }
}

register!(fixture Panel);
