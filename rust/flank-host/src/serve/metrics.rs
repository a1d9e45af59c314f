//! What Prometheus reads.

use axum::Router;
use axum::http::header;
use axum::routing::get;
use prometheus::core::Collector;
use prometheus::{
    Counter, Histogram, HistogramOpts, IntCounter, IntCounterVec, IntGauge, Opts, Registry, Result,
    TextEncoder,
};

/// In seconds. One is a tick at 60 a second.
const BUCKETS: [f64; 9] = [0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167, 0.033, 0.1, 0.5];

/// Its copies count together.
#[derive(Clone)]
pub struct Metrics {
    registry: Registry,
    pub matches: IntGauge,
    pub max_matches: IntGauge,
    pub players: IntGauge,
    pub draining: IntGauge,
    pub tick_seconds: Histogram,
    pub lost_seconds: Counter,
    pub ended: IntCounterVec,
    pub refused: IntCounterVec,
    pub departures: IntCounterVec,
    pub flags: IntCounter,
    pub received_bytes: IntCounter,
    pub sent_bytes: IntCounter,
    pub matchmaker_up: IntGauge,
    pub results_waiting: IntGauge,
}

fn add<T: Collector + Clone + 'static>(registry: &Registry, metric: Result<T>) -> Result<T> {
    metric.and_then(|metric| registry.register(Box::new(metric.clone())).map(|()| metric))
}

impl Metrics {
    pub fn new() -> Result<Self> {
        let registry = Registry::new_custom(Some("flank".into()), None)?;
        let gauge = |name: &str, help: &str| add(&registry, IntGauge::new(name, help));
        let counter = |name: &str, help: &str| add(&registry, IntCounter::new(name, help));
        let by_reason = |name: &str, help: &str| {
            add(
                &registry,
                IntCounterVec::new(Opts::new(name, help), &["reason"]),
            )
        };
        let ticks = HistogramOpts::new("tick_seconds", "The time of one tick of all matches")
            .buckets(BUCKETS.into());
        Ok(Self {
            matches: gauge("matches", "Matches that are open")?,
            max_matches: gauge("max_matches", "The most that can be")?,
            players: gauge("players", "Clients that are connected")?,
            draining: gauge("draining", "1 once the server has been asked to stop")?,
            tick_seconds: add(&registry, Histogram::with_opts(ticks))?,
            lost_seconds: add(
                &registry,
                Counter::new(
                    "lost_seconds_total",
                    "Time for which no ticks were run, because the server fell behind",
                ),
            )?,
            ended: by_reason("matches_ended_total", "Matches that have ended")?,
            refused: by_reason("refusals_total", "Newcomers who were turned away")?,
            departures: by_reason("departures_total", "Players who have gone")?,
            flags: counter("flags_total", "Implausible things that clients did")?,
            received_bytes: counter(
                "received_bytes_total",
                "Bytes of packets from clients, without QUIC's own",
            )?,
            sent_bytes: counter(
                "sent_bytes_total",
                "Bytes of packets to clients, without QUIC's own",
            )?,
            matchmaker_up: gauge("matchmaker_up", "1 while the matchmaker takes heartbeats")?,
            results_waiting: gauge(
                "results_waiting",
                "Results that the matchmaker has yet to acknowledge",
            )?,
            registry,
        })
    }

    pub fn routes(&self) -> Router {
        let registry = self.registry.clone();
        let page = move || {
            let text = TextEncoder::new()
                .encode_to_string(&registry.gather())
                .unwrap_or_default();
            std::future::ready(([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text))
        };
        Router::new().route("/metrics", get(page))
    }
}
