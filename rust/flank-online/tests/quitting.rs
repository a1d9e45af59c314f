//! Quitting stops every connection of the process, so this test has a process to itself.

use std::time::{Duration, Instant};

use flank_online::peer::Mode;
use flank_online::quic::{self, Identity};

#[cfg(target_os = "linux")]
fn has_thread() -> bool {
    let names = std::fs::read_dir("/proc/self/task")
        .unwrap()
        .filter_map(|task| std::fs::read_to_string(task.ok()?.path().join("comm")).ok());
    names.into_iter().any(|name| name.trim() == "flank-online")
}

#[test]
fn quitting_says_goodbye_frees_the_port_and_joins_the_thread() {
    let (mut server, code) =
        quic::listen(([127, 0, 0, 1], 0).into(), &Identity::random().unwrap(), 1).unwrap();
    let (mut client, start) = (
        quic::dial(code, &Identity::random().unwrap()).unwrap(),
        Instant::now(),
    );
    while !client.is_connected() {
        assert!(start.elapsed().as_secs() < 60);
        server.poll(Duration::ZERO);
        client.poll(Duration::ZERO);
        std::thread::sleep(Duration::from_millis(1));
    }
    #[cfg(target_os = "linux")]
    assert!(has_thread());
    flank_online::shut_down();
    #[cfg(target_os = "linux")]
    while has_thread() {
        // The kernel lists a joined thread for a moment longer.
        assert!(start.elapsed().as_secs() < 60);
    }
    client.poll(Duration::ZERO);
    assert!(client.ending().is_some() && client.send(1, 0, Mode::Reliable, b"late").is_err());
    drop((server, client));
    std::net::UdpSocket::bind(code.address).unwrap();
}
