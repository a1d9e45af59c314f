//! The attributes that actors of the genre have.

use flank_core::{AttributeDefinition, Name};
use flank_sim::AttributeSet;
use flank_sim::attribute::VISION;

/// The name of the genre: commanding a party.
pub const TACTICS: Name = Name::fixed("tactics");

/// Tactics: spent by abilities that cost them.
pub const ACTION_POINTS: Name = Name::fixed("action_points");

fn attributes() -> Vec<AttributeDefinition> {
    vec![
        AttributeDefinition::new(ACTION_POINTS, 4.0, 4.0),
        AttributeDefinition::new(VISION, 1.0, 100.0),
    ]
}

flank_sim::registry::inventory::submit!(AttributeSet {
    genre: TACTICS,
    attributes
});
