//! A match as images with a pixel for each cell.

use flank::rts::{Cell, Map, Sight};
use godot::classes::image::Format;
use godot::classes::{Image, ImageTexture};
use godot::prelude::*;

use super::run::Run;

/// The ticks between two paintings. The fog changes no faster.
const PERIOD: u32 = 5;

/// A texture that is painted only once someone has asked for it.
#[derive(Default)]
pub struct Canvas {
    texture: Option<Gd<ImageTexture>>,
    painted: (u64, u32, u32),
}

impl Canvas {
    pub fn texture(&mut self) -> Gd<ImageTexture> {
        self.texture
            .get_or_insert_with(ImageTexture::new_gd)
            .clone()
    }

    pub fn refresh(&mut self, run: &Run, format: Format, paint: impl FnOnce() -> Vec<u8>) {
        let map = &run.world().setup().map;
        let picture = &run.witness.picture;
        let size = Vector2i::new(map.width as i32, map.height as i32);
        let now = (run.serial, picture.revision, picture.tick / PERIOD);
        if let Some(texture) = &mut self.texture
            && std::mem::replace(&mut self.painted, now) != now
            && let Some(image) =
                Image::create_from_data(size.x, size.y, false, format, &paint().into())
        {
            if texture.get_size().to_vector2i() == size {
                texture.update(&image)
            } else {
                texture.set_image(&image)
            }
        }
    }
}

pub fn cells(map: &Map) -> impl Iterator<Item = Cell> {
    (0..map.height as i32).flat_map(|y| (0..map.width as i32).map(move |x| Cell(x, y)))
}

pub fn fog(run: &Run) -> Vec<u8> {
    let world = run.world();
    let viewer = run.witness.picture.viewer;
    let shade = |cell| match viewer.map_or(Sight::Visible, |viewer| world.sight(viewer, cell)) {
        Sight::Unexplored => 0,
        Sight::Explored => 128,
        Sight::Visible => 255,
    };
    cells(&world.setup().map).map(shade).collect()
}

pub fn overview(run: &Run, color_of: impl Fn(Option<u8>) -> Color) -> Vec<u8> {
    let setup = run.world().setup();
    let ground = |(cell, light): (Cell, u8)| {
        let color: [u16; 3] = match setup.map.terrain_at(cell) {
            Map::CLIFF => [44, 58, 70],
            Map::ROAD => [150, 134, 100],
            _ => [92, 122, 72],
        };
        color.map(|channel| (channel * u16::from(light.max(48)) / 255) as u8)
    };
    let mut pixels: Vec<_> = cells(&setup.map).zip(fog(run)).map(ground).collect();
    for figure in run.witness.picture.shown() {
        let color = color_of(figure.owner);
        let side = setup.rules.units[usize::from(figure.kind.0)]
            .footprint
            .max(2) as usize;
        let [left, top] = [figure.places[1].x, figure.places[1].z]
            .map(|middle| (middle - side as f32 / 2.0).round() as usize);
        for row in pixels
            .chunks_mut(setup.map.width as usize)
            .skip(top)
            .take(side)
        {
            row.iter_mut()
                .skip(left)
                .take(side)
                .for_each(|pixel| *pixel = [color.r8(), color.g8(), color.b8()]);
        }
    }
    pixels.into_flattened()
}
