//! The numbers that scripts have for the enums of this folder.

use flank::ai::{Brightness, Sense};
use flank::stealth::{Activity, Awareness, Duty, Task, Tier};

enums! {
    Activity: Standing Walking Sitting Talking Custom Fleeing Cowering Asleep Gone;
    Awareness: Calm Curious Alert Hostile;
    Brightness: Dark Dim Lit;
    Duty: Routine Investigate Search Alarm Fight Return Sent Distracted;
    Sense: Sight Hearing Damage Touch Faction Disguise;
    Task: Walk Stand Sit Talk Patrol Custom;
    Tier: Background Medium Hero;
}
