//! How late snapshots arrive over QUIC, through a relay on loopback that has the poor preset's 200 ms round trip and 10% loss.

use std::collections::VecDeque;
use std::error::Error;
use std::net::UdpSocket;
use std::time::{Duration, Instant};

use flank_online::peer::Mode;
use flank_online::quic::{self, Identity, JoinCode};
use rand_core::{RngCore, SeedableRng};

const ONE_WAY: Duration = Duration::from_millis(100);
const SNAPSHOTS: u32 = 1800;

fn main() -> Result<(), Box<dyn Error>> {
    let (mut server, code) = quic::listen(([127, 0, 0, 1], 0).into(), &Identity::random()?, 1)?;
    let relay = UdpSocket::bind("127.0.0.1:0")?;
    relay.set_nonblocking(true)?;
    let mut client = quic::dial(
        JoinCode {
            address: relay.local_addr()?,
            ..code
        },
        &Identity::random()?,
    )?;
    let (start, mut random, mut under_way) = (
        Instant::now(),
        rand_pcg::Pcg32::seed_from_u64(1),
        VecDeque::new(),
    );
    let (mut guest, mut sent, mut next, mut delays) = (code.address, 0, Duration::ZERO, Vec::new());
    while sent < SNAPSHOTS || start.elapsed() < next + Duration::from_secs(2) {
        let (now, mut bytes) = (start.elapsed(), [0; 2000]);
        while let Ok((length, from)) = relay.recv_from(&mut bytes) {
            guest = if from == code.address { guest } else { from };
            if random.next_u32() % 10 != 0 {
                under_way.push_back((
                    now + ONE_WAY,
                    if from == code.address {
                        guest
                    } else {
                        code.address
                    },
                    bytes[..length].to_vec(),
                ));
            }
        }
        while let Some((_, to, bytes)) = under_way.pop_front_if(|(due, ..)| *due <= now) {
            relay.send_to(&bytes, to)?;
        }
        server.poll(now);
        client.poll(now);
        client.ending().cloned().map_or(Ok(()), Err)?;
        if !client.is_connected() {
            next = now;
        } else if sent < SNAPSHOTS && now >= next {
            (sent, next) = (sent + 1, next + Duration::from_secs(1) / 60);
            server.send(
                0,
                0,
                Mode::Unreliable,
                &(now.as_millis() as u32).to_le_bytes().repeat(250),
            )?;
        }
        let stamps = client
            .inbox()
            .drain(..)
            .filter_map(|packet| packet.bytes.first_chunk().copied());
        delays.extend(stamps.map(|stamp| now.as_millis() as u32 - u32::from_le_bytes(stamp)));
        std::thread::sleep(Duration::from_micros(500));
    }
    delays.sort();
    let at = |share: usize| delays.get(delays.len() * share / 100).copied().unwrap_or(0);
    println!(
        "{} of {SNAPSHOTS} arrived, after {} ms at the median and {} ms at the 99th percentile",
        delays.len(),
        at(50),
        at(99)
    );
    Ok(())
}
