//! The numbers that scripts have for the enums of this folder.

use flank::modes::{GoalKind, Objective, Phase, PlayerKind, RewardKind, Side, Skill};

enums! {
    GoalKind: Point Hill Bomb Hostage Exit Area Terminal Tag Supply;
    Objective: Kills Tags Points Hill Bomb Hostage Area Terminals Waves;
    Phase: Waiting WarmUp Setup Play Break Over;
    PlayerKind: Human Bot Invader Hostage;
    RewardKind: Radar SupplyDrop AirStrike;
    Side: Any Attack Defence;
    Skill: Easy Normal Hard;
}
