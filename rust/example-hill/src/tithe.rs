//! An RTS rule of the game's own: every tenth unit or building that a player completes earns them gold.

use flank::rts::{Action, Event, Rule, World};
use flank_godot::game;
use godot::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
struct Tithe {
    completed: [u32; 8],
}

impl Rule for Tithe {
    fn step(&mut self, world: &mut World) {
        let owner = |event: &Event| {
            if let Event::Completed(id) = event {
                world.unit(*id)?.owner()
            } else {
                None
            }
        };
        for player in world.events().iter().filter_map(owner).collect::<Vec<_>>() {
            let completed = &mut self.completed[usize::from(player)];
            *completed += 1;
            if completed.is_multiple_of(10) {
                _ = world.act(&Action::Give(player, "gold".into(), 100));
            }
        }
    }
}

/// What scripts can do with the rule.
#[derive(GodotClass)]
#[class(no_init)]
struct ExampleTithe;

#[godot_api]
impl ExampleTithe {
    /// Call it before a match starts.
    #[func]
    fn install() {
        game::set_battle_rule(Tithe::default());
    }

    /// How many units and buildings a player has completed.
    #[func]
    fn get_completed(lockstep: Gd<Node>, player: u32) -> u32 {
        game::read_battle(&lockstep, |_, tithe: &Tithe| {
            tithe.completed.get(player as usize).copied()
        })
        .flatten()
        .unwrap_or(0)
    }
}
