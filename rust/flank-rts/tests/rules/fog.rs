//! What a player is shown does not depend on what the fog hides.

use super::*;

#[test]
fn the_outline_of_a_building_shows_only_the_enemies_that_are_seen() {
    let spot = Cell(60, 60);
    for enemy in ["worker", "house"] {
        let mut field = Field::new(plain());
        let (hall, scout) = (field.kind("hall"), field.add(0, "worker", (56, 60), 1));
        field.run(1);
        field.tell(&scout, Move(at(20, 20)));
        field.until(60, |field| field.are_idle(&scout));
        field.add(1, enemy, (60, 60), 1);
        field.run(1);
        assert_eq!(field.sight(0, spot), Sight::Explored);
        assert!(field.has_room(0, hall, spot), "an unseen {enemy} shows");
        assert_eq!(field.tell(&scout, Build(hall, spot)), "no-room");

        field.tell(&scout, Move(at(54, 60)));
        field.until(60, |field| field.sight(0, spot) == Sight::Visible);
        assert!(!field.has_room(0, hall, spot), "a seen {enemy} is ignored");
    }
}
