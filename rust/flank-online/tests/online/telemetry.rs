//! Telemetry on its way to a file, or to a web server on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use flank_online::telemetry::{Destination, SPOOL_BATCHES, Uploader};

const MINUTE: Duration = Duration::from_secs(60);

/// A web server that answers with a status of the test's choosing, and shows each batch that it takes.
fn collector(status: u16) -> (Destination, Arc<AtomicU16>, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/events", listener.local_addr().unwrap());
    let (status, (sender, taken)) = (Arc::new(AtomicU16::new(status)), mpsc::channel());
    let chosen = status.clone();
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            let lines = stream.by_ref().lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let length = head
                .iter()
                .find_map(|line| line.strip_prefix("content-length: "));
            let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
            if body.is_empty() || stream.read_exact(&mut body).is_err() {
                continue;
            }
            assert_eq!(head[0], "POST /events HTTP/1.1");
            assert!(head.contains(&"content-type: application/x-ndjson".into()));
            let status = if body == b"bad\n" {
                400
            } else {
                chosen.load(Ordering::SeqCst)
            };
            if status == 200 {
                _ = sender.send(String::from_utf8(body).unwrap());
            }
            _ = write!(
                stream.get_mut(),
                "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: 0\r\n\r\n"
            );
        }
    });
    (Destination::Url(url), status, taken)
}

#[track_caller]
fn until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < MINUTE, "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn a_file_has_every_batch_once_the_courier_is_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/events.ndjson");
    for run in ["a", "b"] {
        let uploader =
            Uploader::start(Destination::File(file.clone()), folder.path().join("spool")).unwrap();
        (0..2).for_each(|number| uploader.send(format!("{run}{number}\n").into()));
    }
    assert_eq!(fs::read_to_string(file).unwrap(), "a0\na1\nb0\nb1\n");
}

#[test]
fn batches_outlast_an_outage_and_a_restart_in_order() {
    let (folder, (url, status, taken)) = (tempfile::tempdir().unwrap(), collector(503));
    let uploader = Uploader::start(url.clone(), folder.path().into()).unwrap();
    uploader.send("1\n".into());
    until(|| {
        uploader
            .take_problem()
            .is_some_and(|problem| problem.contains("503"))
    });
    uploader.send("2\n".into());
    drop(uploader);
    let uploader = Uploader::start(url, folder.path().into()).unwrap();
    assert_eq!(uploader.waiting(), 2);
    uploader.send("3\n".into());
    status.store(200, Ordering::SeqCst);
    assert_eq!(
        [(); 3].map(|()| taken.recv_timeout(MINUTE).unwrap()),
        ["1\n", "2\n", "3\n"]
    );
    until(|| uploader.waiting() == 0);
}

#[test]
fn a_batch_that_is_refused_for_good_does_not_hold_up_the_rest() {
    let (folder, (url, _, taken)) = (tempfile::tempdir().unwrap(), collector(200));
    let uploader = Uploader::start(url, folder.path().into()).unwrap();
    uploader.send("bad\n".into());
    uploader.send("good\n".into());
    assert_eq!(taken.recv_timeout(MINUTE).unwrap(), "good\n");
    assert!(uploader.take_problem().unwrap().contains("400"));
}

#[test]
fn a_full_spool_drops_its_oldest_batches() {
    let folder = tempfile::tempdir().unwrap();
    let (file, spool) = (folder.path().join("events"), folder.path().join("spool"));
    // A folder in the file's place makes every delivery fail.
    fs::create_dir(&file).unwrap();
    let start = || Uploader::start(Destination::File(file.clone()), spool.clone()).unwrap();
    let (uploader, line) = (start(), |number| format!("{number}\n"));
    (0..SPOOL_BATCHES + 5).for_each(|number| uploader.send(line(number).into()));
    drop(uploader);
    fs::remove_dir(&file).unwrap();
    drop(start());
    assert_eq!(
        fs::read_to_string(&file).unwrap(),
        (5..SPOOL_BATCHES + 5).map(line).collect::<String>()
    );
}

#[test]
fn a_url_of_another_kind_is_refused_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    for url in ["", "ftp://127.0.0.1/", "events", "http://"] {
        let refusal = Uploader::start(Destination::Url(url.into()), folder.path().into()).err();
        assert!(refusal.unwrap().message.contains("http://"), "{url}");
    }
}

#[test]
fn a_url_with_a_key_in_it_is_never_sent_in_the_clear_to_another_machine() {
    let folder = tempfile::tempdir().unwrap();
    // No batch is sent, so nothing connects.
    let start = |url: &str| Uploader::start(Destination::Url(url.into()), folder.path().into());
    for url in [
        "http://192.0.2.1/events?key=hush",
        "http://game:hush@192.0.2.1/events",
        "http://127.0.0.1:hush@192.0.2.1/events",
        "HTTP://localhost.invalid/events?key=hush",
    ] {
        let message = start(url).err().expect(url).message;
        assert!(
            message.contains("use https://") && !message.contains("hush"),
            "{message}"
        );
    }
    for url in [
        "http://192.0.2.1/events",
        "https://192.0.2.1/events?key=hush",
        "http://localhost:1/events?key=hush",
        "http://[::1]:1/events?key=hush",
    ] {
        assert!(start(url).is_ok(), "{url}");
    }
}

#[test]
fn a_failure_is_reported_without_the_key_in_the_url() {
    let folder = tempfile::tempdir().unwrap();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/events?key=hush", listener.local_addr().unwrap());
    let uploader = Uploader::start(Destination::Url(url), folder.path().into()).unwrap();
    uploader.send(b"{}\n".into());
    drop(listener.accept());
    let problem = loop {
        match uploader.take_problem() {
            Some(problem) => break problem,
            None => std::thread::sleep(std::time::Duration::from_millis(5)),
        }
    };
    assert!(
        problem.contains("did not answer") && !problem.contains("hush"),
        "{problem}"
    );
}
