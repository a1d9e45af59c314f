//! Godot's official builds.

use std::env::consts::OS;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use super::download;
use crate::extension::architecture;
use crate::files;

const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";

pub struct Release {
    /// The URL of the folder with the release's files.
    base: String,
    /// What the name of each of them starts with.
    stem: String,
}

impl Release {
    /// The release for a version such as `4.6.3.stable`.
    pub fn new(version: &str) -> Self {
        let (version, flavour) = match version.strip_suffix(".mono") {
            Some(version) => (version, "_mono"),
            None => (version, ""),
        };
        let (number, status) = version.rsplit_once('.').unwrap_or((version, "stable"));
        let base =
            env::var("FLANK_GODOT_MIRROR").unwrap_or(format!("{RELEASES}/{number}-{status}"));
        Self {
            base: base.trim_end_matches('/').into(),
            stem: format!("Godot_v{number}-{status}{flavour}"),
        }
    }

    /// Unpacks the editor as `folder`, unless it is there, and returns its program.
    pub fn install_editor(&self, folder: &Path) -> Result<PathBuf> {
        let (archive, program) = self.editor_files(OS, architecture());
        if !folder.join(&program).exists() {
            let cache = folder.parent().context("the cache needs a folder")?;
            let mut zip = ZipArchive::new(download::verified(&self.base, &archive, cache)?)?;
            // An interrupted run must not leave what looks like an installed editor.
            let staging = tempfile::tempdir_in(cache)?;
            zip.extract(staging.path())?;
            ensure!(
                staging.path().join(&program).exists(),
                "{archive} lacks {program}"
            );
            files::remove_folder(folder)?;
            fs::rename(staging.keep(), folder)?;
            eprintln!("Installed Godot in {}", folder.display());
        }
        Ok(folder.join(program))
    }

    /// Unpacks this platform's export templates into `folder`.
    pub fn install_templates(&self, folder: &Path) -> Result<()> {
        files::create_folder(folder)?;
        let archive = format!("{}_export_templates.tpz", self.stem);
        let mut zip = ZipArchive::new(download::verified(&self.base, &archive, folder)?)?;
        let release = release_template();
        // The release template marks the set as installed, so it comes last.
        for name in [
            "version.txt",
            &release.replace("release", "debug"),
            &release,
        ] {
            let mut entry = zip
                .by_name(&format!("templates/{name}"))
                .with_context(|| format!("{archive} lacks {name}"))?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            io::copy(&mut entry, &mut file)?;
            file.persist(folder.join(name))?;
        }
        eprintln!("Installed export templates in {}", folder.display());
        Ok(())
    }

    /// The archive of the editor, and the program inside it.
    fn editor_files(&self, os: &str, architecture: &str) -> (String, String) {
        let stem = &self.stem;
        match os {
            "macos" => (
                format!("{stem}_macos.universal.zip"),
                "Godot.app/Contents/MacOS/Godot".into(),
            ),
            "windows" => {
                let target = if architecture == "arm64" {
                    "windows_arm64"
                } else {
                    "win64"
                };
                // Only the console program prints to a terminal.
                (
                    format!("{stem}_{target}.exe.zip"),
                    format!("{stem}_{target}_console.exe"),
                )
            }
            _ => (
                format!("{stem}_linux.{architecture}.zip"),
                format!("{stem}_linux.{architecture}"),
            ),
        }
    }
}

/// The file name of this platform's release template.
pub fn release_template() -> String {
    match OS {
        "macos" => "macos.zip".into(),
        "windows" => format!("windows_release_{}.exe", architecture()),
        _ => format!("linux_release.{}", architecture()),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::TcpListener;
    use std::thread;

    use sha2::{Digest, Sha512};
    use zip::write::SimpleFileOptions;

    use super::download::Unreachable;
    use super::*;

    /// A release whose files come from a server on loopback. Any other file is a 404.
    fn serve(served: Vec<(String, Vec<u8>)>) -> Release {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let base = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let asked = |name: &str| head[0].starts_with(&format!("GET /{name} "));
                let (status, body) = match served.iter().find(|(name, _)| asked(name)) {
                    Some((_, body)) => ("200 OK", body.as_slice()),
                    None => ("404 Not Found", [].as_slice()),
                };
                let length = body.len();
                write!(
                    stream,
                    "HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n"
                )
                .unwrap();
                stream.write_all(body).unwrap();
            }
        });
        Release {
            base,
            ..Release::new("4.6.3.stable")
        }
    }

    fn zip_of(names: &[&str]) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for name in BTreeSet::from_iter(names) {
            zip.start_file(*name, SimpleFileOptions::default().unix_permissions(0o755))
                .unwrap();
            zip.write_all(b"contents").unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn publish(name: &str, vouched_for: &[u8], served: &[u8]) -> Release {
        let sums = format!("00  other.zip\n{:x}  {name}\n", Sha512::digest(vouched_for));
        serve(vec![
            ("SHA512-SUMS.txt".into(), sums.into()),
            (name.into(), served.into()),
        ])
    }

    fn editor_files() -> (String, String) {
        Release::new("4.6.3.stable").editor_files(OS, architecture())
    }

    #[test]
    fn an_editor_with_the_published_checksum_is_installed_once() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let folder = cache.path().join("godot");
        let (archive, program) = editor_files();
        let zip = zip_of(&[&program]);

        let installed = publish(&archive, &zip, &zip).install_editor(&folder)?;

        assert_eq!(files::read(&installed)?, "contents");
        #[cfg(unix)]
        assert!(which::which(&installed).is_ok(), "it is executable");
        assert_eq!(serve(Vec::new()).install_editor(&folder)?, installed);
        Ok(())
    }

    #[test]
    fn a_wrong_or_missing_checksum_installs_nothing() -> Result<()> {
        let (archive, program) = editor_files();
        let zip = zip_of(&[&program]);
        for (release, message) in [
            (publish(&archive, b"something else", &zip), "wrong checksum"),
            (publish("another.zip", &zip, &zip), "has no checksum"),
        ] {
            let cache = tempfile::tempdir()?;
            let error = release
                .install_editor(&cache.path().join("godot"))
                .unwrap_err();
            assert!(error.to_string().contains(message), "{error}");
            assert!(!error.is::<Unreachable>());
            assert_eq!(fs::read_dir(&cache)?.count(), 0);
        }
        Ok(())
    }

    #[test]
    fn a_server_without_the_release_is_unreachable() -> Result<()> {
        let cache = tempfile::tempdir()?;
        let result = serve(Vec::new()).install_editor(&cache.path().join("godot"));
        assert!(result.unwrap_err().is::<Unreachable>());
        Ok(())
    }

    #[test]
    fn only_the_templates_of_this_platform_are_unpacked() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let release = format!("templates/{}", release_template());
        let debug = release.replace("release", "debug");
        let zip = zip_of(&[
            &release,
            &debug,
            "templates/version.txt",
            "templates/ios.zip",
        ]);

        publish("Godot_v4.6.3-stable_export_templates.tpz", &zip, &zip)
            .install_templates(folder.path())?;

        assert_eq!(
            files::read(&folder.path().join(release_template()))?,
            "contents"
        );
        assert!(!folder.path().join("ios.zip").exists());
        Ok(())
    }
}
