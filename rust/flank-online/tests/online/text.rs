//! Text from players and from the command line.

use flank_online::{steam, text};
use proptest::prelude::*;

#[test]
fn an_invitation_is_read_from_the_command_line() {
    assert_eq!(
        steam::invitation(["game", "+connect_lobby", "109775241000000001"]),
        Some(109_775_241_000_000_001)
    );
    assert_eq!(steam::invitation(["--fast +connect_lobby  12"]), Some(12));
    for arguments in [
        &["+connect_lobby"][..],
        &["+connect_lobby", "0"],
        &["+connect_lobby", "-4"],
        &["12"],
    ] {
        assert_eq!(steam::invitation(arguments.iter().copied()), None);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_becomes_one_short_line(letters in prop::collection::vec(any::<char>(), 0..100)) {
        let name = text::name(&letters.into_iter().collect::<String>());
        prop_assert!((1..=text::NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control));
        prop_assert_eq!(text::name(&name), name);
    }
}
