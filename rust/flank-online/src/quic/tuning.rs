//! QUIC set up for a game instead of a download.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn::{AckFrequencyConfig, TransportConfig, VarInt};
use quinn_proto::RttEstimator;

/// The silence after which a link is given up, and the longest wait for a server.
const IDLE_MILLISECONDS: u32 = 10_000;
/// The least that may be in flight: the busiest match's 72 KB a second, over a round trip of 400 ms.
const LEAST_WINDOW: u64 = 32 * 1024;

/// Up to this many packets are acknowledged along with the game's next packet. More get an acknowledgement at once.
const ACK_THRESHOLD: u8 = 8;

pub fn transport() -> Arc<TransportConfig> {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(ACK_THRESHOLD.into());
    let mut config = TransportConfig::default();
    config
        .ack_frequency_config(Some(acks))
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_MILLISECONDS).into()))
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .initial_rtt(Duration::from_millis(100))
        .max_concurrent_bidi_streams(0u8.into())
        .max_concurrent_uni_streams(super::link::LANES.into())
        .receive_window((8u32 << 20).into())
        // Old datagrams make way for new ones.
        .datagram_send_buffer_size(256 * 1024)
        .congestion_controller_factory(Arc::new(FlooredCubic));
    config.into()
}

struct FlooredCubic;

impl ControllerFactory for FlooredCubic {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Floored(Arc::new(CubicConfig::default()).build(now, mtu)))
    }
}

/// Cubic takes every loss for congestion. On bad Wi-Fi it would shrink its window until snapshots queue.
struct Floored(Box<dyn Controller>);

impl Controller for Floored {
    fn window(&self) -> u64 {
        self.0.window().max(LEAST_WINDOW)
    }

    fn initial_window(&self) -> u64 {
        LEAST_WINDOW
    }

    fn on_ack(
        &mut self,
        now: Instant,
        sent: Instant,
        bytes: u64,
        app_limited: bool,
        rtt: &RttEstimator,
    ) {
        self.0.on_ack(now, sent, bytes, app_limited, rtt);
    }

    fn on_congestion_event(
        &mut self,
        now: Instant,
        sent: Instant,
        is_persistent: bool,
        lost_bytes: u64,
    ) {
        self.0
            .on_congestion_event(now, sent, is_persistent, lost_bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self(self.0.clone_box()))
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
