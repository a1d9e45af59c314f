//! What an actor's tags say that its body and its hands are doing.

use flank::{Actor, Name, Stance};

/// Each tag that takes the whole body, with the value of `activity` for it. The first that holds counts.
static WHOLE_BODY: [(Name, &str); 6] = [
    (Name::fixed("state.traversal.mantling"), "mantle"),
    (Name::fixed("state.traversal.vaulting"), "vault"),
    (Name::fixed("state.traversal.climbing"), "climb"),
    (Name::fixed("state.traversal.diving"), "dive"),
    (Name::fixed("state.traversal.swimming"), "swim"),
    (Name::fixed("state.traversal.sliding"), "slide"),
];
static OTHERS: [Name; 7] = [
    Name::fixed("state.striking"),
    Name::fixed("state.takedown"),
    Name::fixed("state.held"),
    Name::fixed("state.cuffed"),
    Name::fixed("state.dragging"),
    Name::fixed("state.holstered"),
    Name::fixed("state.moving"),
];

#[derive(Clone, Copy, Default)]
pub struct Activity {
    /// Empty while it simply stands or moves.
    pub body: &'static str,
    /// Empty while they hold a weapon.
    pub hands: &'static str,
    pub is_striking: bool,
}

impl Activity {
    /// Goes through the actor's tags once, since working them out is what costs.
    pub fn of(actor: &Actor) -> Self {
        let mut whole_body = WHOLE_BODY.len();
        let mut others = OTHERS.each_ref().map(|_| false);
        for tag in actor.tags() {
            let found = WHOLE_BODY.iter().position(|(name, _)| tag.matches(name));
            whole_body = found.map_or(whole_body, |found| found.min(whole_body));
            for (holds, name) in others.iter_mut().zip(&OTHERS) {
                *holds |= tag.matches(name);
            }
        }
        let [
            is_striking,
            takes_down,
            is_held,
            is_cuffed,
            drags,
            is_holstered,
            moves,
        ] = others;
        let is_empty_handed = is_holstered || actor.weapon().is_none();
        let hands = if takes_down {
            "grapple"
        } else if is_held && !is_cuffed {
            "struggle"
        } else if is_held || drags {
            "tow"
        } else if !is_empty_handed || actor.stance() == Stance::Prone {
            ""
        } else if moves {
            "stroll"
        } else {
            "hang"
        };
        Self {
            body: WHOLE_BODY.get(whole_body).map_or("", |(_, value)| value),
            hands,
            is_striking,
        }
    }
}
