//! One direction of a connection, simulated on the caller's clock.

use std::collections::BTreeMap;
use std::time::Duration;

use flank_core::{Invalid, Random, Validate, limits};

use crate::Conditions;

/// The largest datagram, which fits any path without being split.
pub const DATAGRAM_BYTES: usize = 1200;
const MESSAGE_BYTES: usize = 1 << 20;
/// The least time in which a transport notices a loss and sends again.
const RESEND: Duration = Duration::from_millis(20);

/// The two things that Flank needs of a transport.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// A datagram, which can be lost, repeated or overtaken.
    Unreliable,
    /// A message, which arrives once and in order. A loss delays it and those behind it.
    Reliable,
}

/// What was handed to a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Datagrams and messages.
    pub packets: u64,
    /// Their bytes, without headers and without what is sent again.
    pub bytes: u64,
    /// The datagrams that never arrive.
    pub lost: u64,
}

/// Carries packets one way. The same seed and the same calls give the same deliveries.
///
/// Times are since any fixed moment, and the link reads no clock of its own.
pub struct Link {
    conditions: Conditions,
    random: Random,
    /// By time of arrival, and then in the order of sending.
    flying: BTreeMap<(Duration, u64), (Channel, Vec<u8>)>,
    launched: u64,
    was_lost: bool,
    dark_until: Duration,
    last_reliable: Duration,
    traffic: Traffic,
}

impl Link {
    /// An empty link. Give the two directions of a connection different seeds.
    pub fn new(conditions: Conditions, seed: u64) -> Result<Self, Invalid> {
        conditions.validate()?;
        Ok(Self {
            conditions,
            random: Random::keyed(seed, &[0]),
            flying: BTreeMap::new(),
            launched: 0,
            was_lost: false,
            dark_until: Duration::ZERO,
            last_reliable: Duration::ZERO,
            traffic: Traffic::default(),
        })
    }

    /// Changes the conditions for what is sent from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) -> Result<(), Invalid> {
        conditions.validate().map(|()| self.conditions = conditions)
    }

    /// Loses every datagram that is sent before `until`, and holds messages back until then.
    pub fn black_out(&mut self, until: Duration) {
        self.dark_until = until;
    }

    /// What it has been given so far.
    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// Sends a datagram of up to [`DATAGRAM_BYTES`], or a message of up to 1 MiB.
    pub fn send(&mut self, now: Duration, channel: Channel, bytes: &[u8]) -> Result<(), Invalid> {
        let most = if channel == Channel::Reliable {
            MESSAGE_BYTES
        } else {
            DATAGRAM_BYTES
        };
        limits::count("the length of a packet", bytes.len(), 0..=most)?;
        self.traffic.packets += 1;
        self.traffic.bytes += bytes.len() as u64;
        if channel == Channel::Reliable {
            let mut leaves = now.max(self.dark_until);
            while self.loses() {
                leaves = leaves.saturating_add(
                    Duration::from_secs_f32(self.conditions.round_trip).max(RESEND),
                );
            }
            self.last_reliable = self.arrival(leaves).max(self.last_reliable);
            self.launch(self.last_reliable, channel, bytes);
        } else if now < self.dark_until || self.loses() {
            self.traffic.lost += 1;
        } else {
            for _ in 0..=u8::from(self.random.unit() < self.conditions.duplicates) {
                let arrival = self.arrival(now);
                self.launch(arrival, channel, bytes);
            }
        }
        Ok(())
    }

    /// The next packet that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<(Channel, Vec<u8>)> {
        self.flying
            .first_entry()
            .filter(|next| next.key().0 <= now)
            .map(|next| next.remove())
    }

    fn loses(&mut self) -> bool {
        self.was_lost = self.random.unit() < self.conditions.loss_after(self.was_lost);
        self.was_lost
    }

    fn arrival(&mut self, leaves: Duration) -> Duration {
        let seconds = self.conditions.round_trip * 0.5
            + self.conditions.jitter * (2.0 * self.random.unit() - 1.0);
        leaves.saturating_add(Duration::from_secs_f32(seconds.max(0.0)))
    }

    fn launch(&mut self, arrival: Duration, channel: Channel, bytes: &[u8]) {
        self.launched += 1;
        self.flying
            .insert((arrival, self.launched), (channel, bytes.to_vec()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SENT: u32 = 100_000;

    /// Sends a numbered packet every 10 ms. Returns each arrival's number and delay in milliseconds.
    fn run(link: &mut Link, channel: Channel) -> Vec<(u32, u32)> {
        let mut arrivals = Vec::new();
        for millisecond in 0..SENT * 10 + 20_000 {
            let now = Duration::from_millis(millisecond.into());
            if millisecond % 10 == 0 && millisecond < SENT * 10 {
                link.send(now, channel, &(millisecond / 10).to_le_bytes())
                    .unwrap();
            }
            while let Some((_, bytes)) = link.receive(now) {
                let number = u32::from_le_bytes(bytes.try_into().unwrap());
                arrivals.push((number, millisecond - number * 10));
            }
        }
        arrivals
    }

    #[test]
    fn each_preset_has_its_loss_and_its_delays() {
        for (conditions, loss, delays) in [
            (Conditions::GOOD, 0.002, 14..=27),
            (Conditions::AVERAGE, 0.02, 35..=66),
            (Conditions::POOR, 0.1, 70..=131),
        ] {
            let mut link = Link::new(conditions, 1).unwrap();
            let arrivals = run(&mut link, Channel::Unreliable);
            assert!(arrivals.iter().all(|(_, delay)| delays.contains(delay)));
            let measured = link.traffic().lost as f64 / f64::from(SENT);
            assert!(
                (measured / loss - 1.0).abs() < 0.15,
                "{measured} for {loss}"
            );
        }
    }

    #[test]
    fn a_poor_link_reorders_repeats_and_loses_in_bursts() {
        let mut link = Link::new(Conditions::POOR, 2).unwrap();
        let mut numbers: Vec<u32> = run(&mut link, Channel::Unreliable)
            .into_iter()
            .map(|(number, _)| number)
            .collect();
        assert!(!numbers.is_sorted());
        let arrived = numbers.len();
        numbers.sort_unstable();
        numbers.dedup();
        assert!((700..1100).contains(&(arrived - numbers.len())));
        assert_eq!(numbers.len() as u64 + link.traffic().lost, SENT.into());
        let gaps = numbers
            .windows(2)
            .filter(|pair| pair[1] > pair[0] + 1)
            .count();
        assert!((link.traffic().lost as f64 / gaps as f64 - 2.0).abs() < 0.1);
    }

    #[test]
    fn messages_arrive_once_and_in_order_through_loss_and_a_blackout() {
        let mut link = Link::new(Conditions::POOR, 3).unwrap();
        link.black_out(Duration::from_secs(3));
        let arrivals = run(&mut link, Channel::Reliable);
        assert!(arrivals.iter().map(|(number, _)| *number).eq(0..SENT));
        assert!(arrivals[0].1 >= 3070);
    }

    #[test]
    fn a_perfect_link_delivers_at_once_except_in_a_blackout() {
        let mut link = Link::new(Conditions::PERFECT, 4).unwrap();
        link.black_out(Duration::from_secs(3));
        assert!(
            run(&mut link, Channel::Unreliable)
                .into_iter()
                .eq((300..SENT).map(|number| (number, 0)))
        );
    }

    #[test]
    fn the_seed_decides_the_deliveries() {
        let [first, same, other] = [5, 5, 6].map(|seed| {
            run(
                &mut Link::new(Conditions::AVERAGE, seed).unwrap(),
                Channel::Unreliable,
            )
        });
        assert!(first == same && first != other);
    }

    #[test]
    fn bad_conditions_and_an_oversized_datagram_are_refused() {
        let mut link = Link::new(Conditions::GOOD, 0).unwrap();
        let error = link
            .set_conditions(Conditions {
                loss: f32::NAN,
                ..Conditions::GOOD
            })
            .unwrap_err();
        assert!(error.to_string().starts_with("loss is NaN"));
        assert!(
            link.send(
                Duration::ZERO,
                Channel::Unreliable,
                &[0; DATAGRAM_BYTES + 1]
            )
            .is_err()
        );
        assert_eq!(link.traffic(), Traffic::default());
    }
}
