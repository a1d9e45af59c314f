//! The HTTP routes, and the limits on requests.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use axum::Router;
use axum::body::{Bytes, to_bytes};
use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequest, Path, Request};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::throttle::Throttle;
use super::{Config, Matchmaker, Refusal};
use crate::protocol::PlayerId;
use crate::{http, secret};

const BODY_BYTES: usize = 1 << 10;
const SERVER_BODY_BYTES: usize = 64 << 10;

/// What all requests share.
pub struct Service {
    matchmaker: Mutex<Matchmaker>,
    /// A moment, and its time since 1970. Counting on from it keeps a change of the system's clock from ending anything.
    started: (Instant, Duration),
    servers_secret: [u8; 32],
    behind_proxy: bool,
    requests: Mutex<Throttle<IpAddr>>,
    new_players: Mutex<Throttle<IpAddr>>,
}

impl Service {
    pub fn open(config: &Config) -> anyhow::Result<Self> {
        let started = (Instant::now(), SystemTime::UNIX_EPOCH.elapsed()?);
        let throttle = |seconds, count, burst| {
            Mutex::new(Throttle::new(Duration::from_secs(seconds) / count, burst))
        };
        Ok(Self {
            matchmaker: Matchmaker::open(config, started.1)?.into(),
            started,
            servers_secret: secret::hash("servers", &secret::read_or_make(&config.secret_file)?),
            behind_proxy: config.behind_proxy,
            requests: throttle(
                1,
                config.requests_per_second,
                2 * config.requests_per_second,
            ),
            new_players: throttle(
                3600,
                config.new_players_per_hour,
                config.new_players_per_hour,
            ),
        })
    }

    fn now(&self) -> Duration {
        self.started.1 + self.started.0.elapsed()
    }

    /// The matchmaker waits for the disk, so it works on another thread than the sockets.
    pub async fn decide<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut Matchmaker, Duration) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let service = self.clone();
        let work = tokio::task::spawn_blocking(move || {
            work(&mut service.matchmaker.lock(), service.now())
        });
        work.await.map_err(Refusal::internal)?
    }

    /// Whom a request counts against. One household has a whole /64 of IPv6.
    fn sender(&self, request: &Request) -> IpAddr {
        // The proxy adds the last address, and the client can make up all before it.
        let forwarded = request
            .headers()
            .get_all("x-forwarded-for")
            .iter()
            .next_back();
        let forwarded = forwarded.filter(|_| self.behind_proxy).and_then(|list| {
            list.to_str()
                .ok()?
                .rsplit(',')
                .next()?
                .trim()
                .parse::<IpAddr>()
                .ok()
        });
        let direct = request.extensions().get().map(SocketAddr::ip);
        match forwarded
            .or(direct)
            .unwrap_or(Ipv6Addr::UNSPECIFIED.into())
            .to_canonical()
        {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }
    }
}

struct Json(Value);

impl IntoResponse for Json {
    fn into_response(self) -> Response {
        let headers = [
            (header::CONTENT_TYPE, "application/json"),
            (header::CACHE_CONTROL, "no-store"),
            // Names are players' own text, which no browser is to take for a page.
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        (headers, self.0.to_string()).into_response()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        (
            status,
            Json(json!({"error": self.error, "message": self.message})),
        )
            .into_response()
    }
}

type Reply = Result<Json, Refusal>;

/// A request that is within the limits.
struct Call {
    service: Arc<Service>,
    sender: IpAddr,
    token: String,
    is_from_server: bool,
    body: Bytes,
}

impl FromRequest<Arc<Service>> for Call {
    type Rejection = Refusal;

    async fn from_request(request: Request, service: &Arc<Service>) -> Result<Self, Refusal> {
        let credentials = request
            .headers()
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = credentials
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map_or("", |(_, token)| token.trim())
            .to_owned();
        let sender = service.sender(&request);
        let is_from_server = secret::hash("servers", &token) == service.servers_secret;
        if !is_from_server && !service.requests.lock().allows(sender, service.now()) {
            return Err(Refusal::new(
                429,
                "too-fast",
                "this address has sent too many requests",
            ));
        }
        let most = if is_from_server {
            SERVER_BODY_BYTES
        } else {
            BODY_BYTES
        };
        let body = tokio::time::timeout(http::PATIENCE, to_bytes(request.into_body(), most))
            .await
            .map_err(|_| Refusal::new(408, "too-slow", "the request's body took too long to come"))?
            .map_err(|_| {
                Refusal::new(
                    413,
                    "too-large",
                    format!("a request's body must be whole, and at most {most} bytes"),
                )
            })?;
        Ok(Self {
            service: service.clone(),
            sender,
            token,
            is_from_server,
            body,
        })
    }
}

fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| {
        Refusal::invalid(format!(
            "the body is not the JSON that this route takes ({error})"
        ))
    })
}

fn segment(path: Result<Path<String>, PathRejection>) -> Result<String, Refusal> {
    path.map(|path| path.0)
        .map_err(|_| Refusal::invalid("the path is not UTF-8"))
}

impl Call {
    async fn by_anyone(
        self,
        work: impl FnOnce(&mut Matchmaker, &[u8], Duration) -> Result<Value, Refusal> + Send + 'static,
    ) -> Reply {
        let body = self.body;
        self.service
            .decide(move |matchmaker, now| work(matchmaker, &body, now))
            .await
            .map(Json)
    }

    async fn by_player(
        mut self,
        work: impl FnOnce(&mut Matchmaker, PlayerId, &[u8], Duration) -> Result<Value, Refusal>
        + Send
        + 'static,
    ) -> Reply {
        let token = std::mem::take(&mut self.token);
        self.by_anyone(move |matchmaker, body, now| {
            let player = matchmaker.identify(&token, now)?;
            work(matchmaker, player, body, now)
        })
        .await
    }

    async fn by_server(
        self,
        work: fn(&mut Matchmaker, &[u8], Duration) -> Result<Value, Refusal>,
    ) -> Reply {
        match self.is_from_server {
            true => self.by_anyone(work).await,
            false => Err(Refusal::new(
                401,
                "unauthorized",
                "that is not the servers' secret",
            )),
        }
    }
}

#[derive(Deserialize)]
struct Naming {
    name: String,
}

#[derive(Deserialize)]
struct Wish {
    mode: String,
    region: String,
}

async fn register(call: Call) -> Reply {
    let Naming { name } = read(&call.body)?;
    if !call
        .service
        .new_players
        .lock()
        .allows(call.sender, call.service.now())
    {
        return Err(Refusal::new(
            429,
            "too-fast",
            "this address has made too many players",
        ));
    }
    call.by_anyone(move |matchmaker, _, _| matchmaker.register(&name))
        .await
}

async fn profile(call: Call) -> Reply {
    call.by_player(|matchmaker, player, _, _| matchmaker.profile(player))
        .await
}

async fn rename(call: Call) -> Reply {
    call.by_player(|matchmaker, player, body, _| {
        matchmaker.rename(player, &read::<Naming>(body)?.name)
    })
    .await
}

async fn modes(call: Call) -> Reply {
    call.by_anyone(|matchmaker, _, _| Ok(matchmaker.modes()))
        .await
}

async fn leaderboard(mode: Result<Path<String>, PathRejection>, call: Call) -> Reply {
    call.by_anyone(|matchmaker, _, _| matchmaker.leaderboard(&segment(mode)?))
        .await
}

async fn enqueue(call: Call) -> Reply {
    call.by_player(|matchmaker, player, body, now| {
        let Wish { mode, region } = read(body)?;
        matchmaker.enqueue(player, &mode, &region, now)
    })
    .await
}

async fn state(call: Call) -> Reply {
    call.by_player(|matchmaker, player, _, now| Ok(matchmaker.state(player, now)))
        .await
}

async fn dequeue(call: Call) -> Reply {
    call.by_player(|matchmaker, player, _, now| matchmaker.dequeue(player, now))
        .await
}

async fn found_party(call: Call) -> Reply {
    call.by_player(|matchmaker, player, _, now| matchmaker.found_party(player, now))
        .await
}

async fn join_party(code: Result<Path<String>, PathRejection>, call: Call) -> Reply {
    call.by_player(|matchmaker, player, _, now| matchmaker.join_party(player, &segment(code)?, now))
        .await
}

async fn party(call: Call) -> Reply {
    call.by_player(|matchmaker, player, _, now| matchmaker.party(player, now))
        .await
}

async fn leave_party(call: Call) -> Reply {
    call.by_player(|matchmaker, player, _, now| matchmaker.leave_party(player, now))
        .await
}

async fn heartbeat(call: Call) -> Reply {
    call.by_server(|matchmaker, body, now| Ok(json!(matchmaker.heartbeat(body, now)?)))
        .await
}

async fn report(call: Call) -> Reply {
    call.by_server(Matchmaker::report).await
}

pub fn all(service: Arc<Service>) -> Router {
    Router::new()
        .route("/v1/players", post(register))
        .route("/v1/players/me", get(profile).patch(rename))
        .route("/v1/modes", get(modes))
        .route("/v1/leaderboards/{mode}", get(leaderboard))
        .route("/v1/queue", post(enqueue).get(state).delete(dequeue))
        .route("/v1/parties", post(found_party))
        .route("/v1/parties/{code}/members", post(join_party))
        .route("/v1/party", get(party).delete(leave_party))
        .route("/v1/servers/heartbeat", post(heartbeat))
        .route("/v1/servers/results", post(report))
        .method_not_allowed_fallback(async |_: Call| {
            Refusal::new(405, "no-route", "that route does not take that method")
        })
        .fallback(async |_: Call| Refusal::new(404, "no-route", "there is no such route"))
        .with_state(service)
}
