//! QUIC on loopback.

use std::net::{SocketAddr, UdpSocket};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use flank_online::Reason;
use flank_online::peer::{Mode, Peer};
use flank_online::quic::{self, Identity, JoinCode};

use crate::crowd::refused;

/// A code that a server with this seed has given out, on 192.168.1.20 port 24680.
const STORED: &str = include_str!("../../../../tests/formats/join_code_v1.txt");

fn server() -> (Peer, JoinCode) {
    quic::listen(([127, 0, 0, 1], 0).into(), &Identity::random().unwrap(), 4).unwrap()
}

fn dial(code: JoinCode) -> Peer {
    quic::dial(code, &Identity::random().unwrap()).unwrap()
}

#[track_caller]
fn until(peers: &mut [Peer; 2], mut holds: impl FnMut(&mut [Peer; 2]) -> bool) {
    let start = Instant::now();
    while !holds(peers) {
        assert!(
            start.elapsed().as_secs() < 60,
            "it never happened: {:?}",
            peers[1].ending()
        );
        std::thread::sleep(Duration::from_millis(1));
        peers
            .iter_mut()
            .for_each(|peer| _ = peer.poll(Duration::ZERO));
    }
}

/// Passes datagrams between a client and a server, but for every `lose`th, and shows each. It ends after five seconds of silence.
fn relay(server: SocketAddr, lose: usize) -> (SocketAddr, mpsc::Receiver<Vec<u8>>) {
    let (socket, (sender, seen)) = (UdpSocket::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = socket.local_addr().unwrap();
    socket
        .set_read_timeout(Some(Duration::from_secs(5)))
        .unwrap();
    std::thread::spawn(move || {
        let (mut bytes, mut client) = ([0; 2000], server);
        for count in 1.. {
            let Ok((length, from)) = socket.recv_from(&mut bytes) else {
                return;
            };
            client = if from == server { client } else { from };
            if count % lose != 0 {
                socket
                    .send_to(
                        &bytes[..length],
                        if from == server { client } else { server },
                    )
                    .unwrap();
            }
            let _ = sender.send(bytes[..length].to_vec());
        }
    });
    (address, seen)
}

#[test]
fn a_wrong_certificate_is_refused() {
    let (host, code) = server();
    let mut peers = [
        host,
        dial(JoinCode {
            fingerprint: Identity::random().unwrap().fingerprint,
            ..code
        }),
    ];
    until(&mut peers, |peers| peers[1].ending().is_some());
    assert_eq!(
        (peers[1].ending().unwrap().reason, peers[0].others().count()),
        (Reason::Certificate, 0)
    );
}

#[test]
fn over_a_lossy_link_all_that_is_reliable_arrives_and_nothing_can_be_read() {
    const SECRET: &[u8] = b"attack at dawn, from the east";
    let (host, code) = server();
    let (address, seen) = relay(code.address, 10);
    let mut peers = [host, dial(JoinCode { address, ..code })];
    until(&mut peers, |peers| peers[1].is_connected());
    for number in 0..250u8 {
        peers[1]
            .send(
                1,
                number % 5,
                Mode::Reliable,
                &[&[number], &SECRET.repeat(40)[..]].concat(),
            )
            .unwrap();
        peers[1].send(1, 0, Mode::Unreliable, SECRET).unwrap();
    }
    peers[1].close();
    let mut heard = Vec::new();
    until(&mut peers, |peers| {
        heard.extend(
            peers[0]
                .inbox()
                .drain(..)
                .filter(|packet| packet.mode == Mode::Reliable),
        );
        peers[0].others().count() == 0
    });
    for channel in 0..5 {
        assert!(
            heard
                .iter()
                .filter(|packet| packet.channel == channel)
                .map(|packet| packet.bytes[0])
                .eq((channel..250).step_by(5))
        );
    }
    let wire: Vec<u8> = seen.try_iter().flatten().collect();
    assert!(
        wire.len() > 250 * 40 * SECRET.len()
            && !wire.windows(SECRET.len()).any(|part| part == SECRET)
    );
}

#[test]
fn a_port_that_is_taken_is_named() {
    let (_host, code) = server();
    let problem = quic::listen(code.address, &Identity::random().unwrap(), 4)
        .err()
        .unwrap();
    assert!(
        problem
            .message
            .starts_with(&format!("cannot listen on {}", code.address))
    );
}

#[test]
fn a_stored_code_still_names_its_server_however_it_is_typed() {
    let code = JoinCode {
        address: "192.168.1.20:24680".parse().unwrap(),
        fingerprint: Identity::from_seed([7; 32]).unwrap().fingerprint,
    };
    assert_eq!(code.to_string(), STORED.trim());
    for typed in [
        STORED.into(),
        STORED.to_lowercase().replace('-', " "),
        STORED
            .replace('0', "O")
            .replace('1', "l")
            .replace('-', "\u{2013}"),
    ] {
        assert_eq!(typed.parse(), Ok(code));
    }
    let far = JoinCode {
        address: "[2001:db8::1]:9".parse().unwrap(),
        ..code
    };
    assert_eq!(far.to_string().parse(), Ok(far));
    for (place, letter) in STORED
        .trim()
        .char_indices()
        .filter(|(_, letter)| *letter != '-')
    {
        let mistyped = [
            &STORED[..place],
            if letter == 'X' { "Y" } else { "X" },
            &STORED[place + 1..],
        ]
        .concat();
        assert_eq!(refused(mistyped.parse::<JoinCode>()), Reason::Invalid);
        assert_eq!(
            refused(STORED[..place].parse::<JoinCode>()),
            Reason::Invalid
        );
    }
}

#[test]
fn a_server_that_judges_tickets_lets_in_only_the_good_ones() {
    let (mut server, code) = server();
    server.judges_tickets = true;
    for ticket in ["good", "bad"] {
        let mut peers = [server, dial(code)];
        peers[1].ticket = ticket.into();
        until(&mut peers, |[server, client]| {
            server.judge_tickets(|_, _, shown| match shown {
                b"good" => Ok(()),
                _ => Err(Reason::Ticket.because("that one is torn")),
            });
            client.is_connected() || client.ending().is_some()
        });
        let refusal = (ticket == "bad").then(|| Reason::Ticket.because("that one is torn"));
        assert_eq!(peers[1].ending(), refusal.as_ref());
        [server, _] = peers;
    }
}

#[test]
fn a_client_that_dials_and_then_loads_for_a_minute_is_let_in_and_a_slower_one_is_not() {
    for (seconds, is_in_time) in [(59, true), (61, false)] {
        let (host, code) = server();
        let (mut peers, start) = ([host, dial(code)], Instant::now());
        while peers[0].newcomers() == 0 {
            assert!(start.elapsed().as_secs() < 60, "it never connected");
            std::thread::sleep(Duration::from_millis(1));
            peers[0].poll(Duration::ZERO);
        }
        peers[0].poll(Duration::from_secs(seconds));
        until(&mut peers, |peers| {
            peers[1].is_connected() || peers[1].ending().is_some()
        });
        assert_eq!(peers[1].is_connected(), is_in_time);
    }
}
