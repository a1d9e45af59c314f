//! The graph of a campaign, its modes and its saves.

use flank::Name;
use flank_testing::samples::{self, damaged, reseal};
use proptest::prelude::*;

use super::*;

/// Each branch is a mission and a flag, either of which can be empty.
fn chapter(name: &str, branches: &[(&str, &str)]) -> Chapter {
    let some = |text: &str| (!text.is_empty()).then(|| text.into());
    let branches = branches
        .iter()
        .map(|(to, flag)| tuned(|it: &mut Branch| (it.to, it.flag) = (some(to), some(flag))));
    tuned(|it: &mut Chapter| (it.name, it.branches) = (name.into(), branches.collect()))
}

fn of(missions: Vec<Chapter>) -> Campaign {
    let named =
        |name: &str| tuned(|it: &mut Difficulty| (it.name, it.supply_scale) = (name.into(), 0.5));
    tuned(|it: &mut Campaign| {
        it.missions = missions;
        it.flags = vec!["gold".into()];
        it.difficulties = ["easy", "normal", "hard"].map(named).into();
        it.modifiers = ["a", "b", "c", "d", "e"].map(named).into();
    })
}

fn fork() -> Campaign {
    of(vec![
        chapter("dock", &[("spy", "card"), ("fort", "")]),
        chapter("fort", &[("", "")]),
        chapter("spy", &[("fort", "")]),
    ])
}

fn story(campaign: &Campaign) -> Progress {
    Progress::start(campaign, Mode::Story, 1, 0).unwrap()
}

/// Plays the present mission: it sets some flags, and its player falls so often.
fn play(campaign: &Campaign, progress: &mut Progress, flags: &[&str], falls: u32) {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 0, &["frag"], [0.0; 3]);
    place(
        &mut scene,
        "Operation",
        Fixture::new(tuned(|it: &mut Operation| it.fails_on_wipe = false)),
    );
    let lead = scene.key(id);
    direct(
        &mut scene,
        Directive::Brief(Box::new(progress.briefing(campaign, &lead))),
    );
    scene.step(1);
    for flag in flags {
        let value = scene.sim.operation().flag(*flag) + 1;
        direct(&mut scene, Directive::SetFlag((*flag).into(), value));
        scene.apply(flank::gear::Directive::GiveItem(lead.clone(), (*flag).into(), 1).into());
    }
    for _ in 0..falls {
        kill(&mut scene, id, None);
        scene.change(id, Change::Respawn(Vec3::ZERO));
    }
    direct(&mut scene, Directive::End(true));
    progress.finish(campaign, &scene.sim, &lead);
}

fn route(campaign: &Campaign, mut progress: Progress, flags: &[&str]) -> Vec<String> {
    while progress.mission.is_some() {
        play(campaign, &mut progress, flags, 0);
    }
    progress
        .record
        .iter()
        .map(|it| it.mission.to_string())
        .collect()
}

#[test]
fn flags_choose_the_branch_and_only_the_campaigns_own_last() {
    let campaign = fork();
    assert_eq!(route(&campaign, story(&campaign), &[]), ["dock", "fort"]);
    assert_eq!(
        route(&campaign, story(&campaign), &["card"]),
        ["dock", "spy", "fort"]
    );
    let mut progress = story(&campaign);
    (0..2).for_each(|_| play(&campaign, &mut progress, &["gold", "lever"], 0));
    assert_eq!([progress.flag("gold"), progress.flag("lever")], [2, 0]);
}

#[test]
fn each_fault_of_the_graph_is_named() {
    let fault = |missions| of(missions).check().unwrap_err().to_string();
    assert_eq!(fault(vec![]), "the campaign has no missions");
    assert_eq!(
        fault(vec![
            chapter("a", &[]),
            chapter("b", &[]),
            chapter("c", &[("b", "again")])
        ]),
        "the missions make a cycle: b > c > b"
    );
    assert_eq!(
        fault(vec![chapter("a", &[("z", "")])]),
        r#"a branch of "a" names the mission "z", which the campaign does not have"#
    );
    assert_eq!(
        fault(vec![chapter("a", &[("", "")]), chapter("b", &[])]),
        r#"nothing leads to the mission "b""#
    );
    assert_eq!(
        fault(vec![chapter("a", &[]), chapter("a", &[])]),
        r#"the campaign has two missions that are named "a""#
    );
    let patched = story(&fork()).check_against(&of(vec![chapter("quay", &[])]));
    assert_eq!(
        patched.unwrap_err().to_string(),
        r#"the save names the mission "dock", which the campaign does not have"#
    );
}

#[test]
fn a_marathon_has_every_mission_and_ends_with_its_clock() {
    let mut campaign = fork();
    campaign.marathon_seconds = 100.0;
    let mut progress = Progress::start(&campaign, Mode::Marathon, 1, 0).unwrap();
    assert_eq!(
        route(&campaign, progress.clone(), &[]),
        ["dock", "spy", "fort"]
    );
    let mut detour = progress.clone();
    detour.go_to("fort".into());
    assert_eq!(route(&campaign, detour, &[]), ["fort", "dock", "spy"]);
    progress.pass(&campaign, 60.0);
    play(&campaign, &mut progress, &[], 0);
    assert_eq!(progress.seconds_left(&campaign), Some(40.0));
    progress.pass(&campaign, 40.0);
    assert_eq!((progress.mission, progress.is_out_of_time), (None, true));
}

#[test]
fn a_week_begins_on_monday_and_picks_its_own_slate() {
    const MONDAY_4_JANUARY_2027: i64 = 1_799_020_800;
    let week = week_of(MONDAY_4_JANUARY_2027);
    assert_eq!(
        [-1, 7 * 86_400 - 1, 7 * 86_400].map(|later| week_of(MONDAY_4_JANUARY_2027 + later) - week),
        [-1, 0, 1]
    );
    let campaign = fork();
    let slate = |week| Progress::start(&campaign, Mode::Weekly, week, 0).unwrap();
    let year: std::collections::BTreeSet<_> = (week..week + 52)
        .map(slate)
        .map(|it| (it.mission, it.to_come, it.modifiers))
        .collect();
    assert!(
        year.iter()
            .all(|(_, to_come, modifiers)| to_come.len() == 1 && modifiers.len() == 2)
    );
    // There are 3 pairs of missions and 10 of modifiers.
    assert!(year.len() > 15, "{}", year.len());
    let briefing = slate(week).briefing(&campaign, &"Player".into());
    assert_eq!(
        (briefing.difficulty.supply_scale, briefing.flags.len()),
        (0.125, 2)
    );
}

#[test]
fn the_record_suggests_a_difficulty() {
    let campaign = of(["a", "b", "c"].map(|name| chapter(name, &[])).into());
    let after = |falls: &[u32], failures| {
        let mut progress = story(&campaign);
        falls
            .iter()
            .for_each(|falls| play(&campaign, &mut progress, &[], *falls));
        progress.failures = failures;
        progress
            .suggested_difficulty(&campaign)
            .unwrap()
            .to_string()
    };
    assert_eq!(
        [
            after(&[], 0),
            after(&[0], 0),
            after(&[0, 1], 0),
            after(&[4], 0)
        ],
        ["normal"; 4]
    );
    assert_eq!(
        [after(&[5], 0), after(&[], 3), after(&[0, 0], 0)],
        ["easy", "easy", "hard"]
    );
}

fn under_way() -> Progress {
    let campaign = fork();
    let mut progress = Progress::start(&campaign, Mode::Story, 7, 1).unwrap();
    play(&campaign, &mut progress, &["card", "gold"], 1);
    progress.pass(&campaign, 12.5);
    progress
}

#[test]
#[ignore = "writes into the repository"]
fn rewrite_the_samples() {
    samples::add(
        "story.flankcampaign",
        &under_way().save(Some(b"checkpoint")),
    );
}

#[test]
fn a_stored_run_opens_whole() {
    let expected = (under_way(), Some(b"checkpoint".to_vec()));
    assert_eq!(
        Progress::load(&samples::read(2, "story.flankcampaign")).unwrap(),
        expected
    );
    let bytes = expected.0.save(None);
    assert!(
        Progress::load(&bytes[..40])
            .unwrap_err()
            .to_string()
            .contains("40 bytes long")
    );
}

/// Whether a walk along the ways on can come back to where it has been.
fn has_cycle(campaign: &Campaign, trail: &[usize]) -> bool {
    let leads_back =
        |next: usize| trail.contains(&next) || has_cycle(campaign, &[trail, &[next]].concat());
    campaign
        .ways_on(trail[trail.len() - 1])
        .into_iter()
        .any(leads_back)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_graph_is_refused_for_its_cycle_or_every_run_of_it_ends(
        branches in prop::collection::vec(prop::collection::vec((0..6_usize, 0..3_usize), 0..3), 1..6),
        has_flag: bool,
    ) {
        let name = |at: usize| format!("m{}", at % branches.len());
        let missions = branches.iter().enumerate().map(|(at, own)| {
            let names: Vec<_> = own.iter().map(|(to, _)| name(*to)).collect();
            let own: Vec<_> = names.iter().zip(own).map(|(to, (_, flag))| (to.as_str(), ["", "x", "y"][*flag])).collect();
            chapter(&name(at), &own)
        });
        let campaign = of(missions.collect());
        prop_assert_eq!(matches!(campaign.check(), Err(CampaignError::Cycle(_))), has_cycle(&campaign, &[0]));
        if campaign.check().is_ok() {
            let all = campaign.slate(Mode::Marathon, 0).unwrap();
            let played = route(&campaign, story(&campaign), if has_flag { &["x"] } else { &[] });
            let places: Vec<_> = played.iter().map(|it| all.iter().position(|other| *other == Name::from(it.as_str())).unwrap()).collect();
            prop_assert!(all.len() == branches.len() && places.is_sorted_by(|a, b| a < b));
        }
    }

    #[test]
    fn a_damaged_run_is_refused_or_plays_on(mut bytes in damaged(under_way().save(None))) {
        reseal(&mut bytes);
        let campaign = fork();
        if let Some((progress, _)) = Progress::load(&bytes).ok().filter(|(it, _)| it.check_against(&campaign).is_ok()) {
            prop_assert!(route(&campaign, progress, &[]).len() <= 4);
        }
    }
}
