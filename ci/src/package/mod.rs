//! `cargo xtask package`: a zip of each addon, in the layout of Godot's Asset Library.

mod licences;
pub mod portable;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::extension::{self, ADDONS, Library, Profile};
use crate::godot::Godot;
use crate::{files, test};

#[derive(clap::Args)]
pub struct Arguments {
    /// Use unoptimized libraries that run only on this machine
    #[arg(long)]
    debug: bool,
    /// Build nothing, and join the packages of several systems, which are anywhere in this folder
    #[arg(long, value_name = "FOLDER", conflicts_with = "debug")]
    merge: Option<PathBuf>,
    /// Then import the main zip into an empty project, and play the starter game on it
    #[arg(long)]
    check: bool,
}

/// The contents of a zip, by path.
type Entries = BTreeMap<String, Vec<u8>>;

pub fn run(arguments: &Arguments) -> Result<()> {
    let zips = match &arguments.merge {
        Some(folder) => merge(folder)?,
        None if arguments.debug => make(&[Library::Editor, Library::Template], Profile::Dev)?,
        None => make(&[Library::Editor, Library::Template], Profile::Release)?,
    };
    for zip in &zips {
        let megabytes = fs::metadata(zip)?.len() as f64 / 1e6;
        println!("Wrote {} ({megabytes:.1} MB)", zip.display());
    }
    if arguments.check {
        test::try_package(&Godot::find()?, &zips[0])?;
        println!("It imports with no error, and the starter game plays on it.");
    }
    Ok(())
}

/// Packs each addon with these libraries of this system. The main addon's zip comes first.
pub fn make(libraries: &[Library], profile: Profile) -> Result<Vec<PathBuf>> {
    let staging = tempfile::tempdir()?;
    for library in libraries {
        match profile {
            Profile::Dev => extension::build_into(*library, profile, staging.path())?,
            Profile::Release => portable::build(*library, staging.path())?,
        }
    }
    let output = files::fresh_output("package")?;
    let pack = |(addon, package): (&str, &str)| {
        let folder = format!("addons/{addon}");
        let mut entries = read_folder(&files::root(), &folder)?;
        entries.retain(|path, _| !path.starts_with(&format!("{folder}/bin/")));
        for library in files::under(&staging.path().join(&folder))? {
            portable::strip(&library, addon)?;
        }
        entries.extend(read_folder(staging.path(), &folder)?);
        for (name, text) in licences::of(package)? {
            entries.insert(format!("{folder}/{name}"), text.into_bytes());
        }
        write(&output.join(zip_name(addon)), &entries)
    };
    ADDONS.into_iter().map(pack).collect()
}

/// Installs a package as the Asset Library does with "Ignore asset root".
pub fn unzip(zip: &Path, project: &Path) -> Result<()> {
    let mut archive = ZipArchive::new(File::open(zip)?)?;
    archive
        .extract(project)
        .with_context(|| format!("cannot unpack {}", zip.display()))
}

fn merge(folder: &Path) -> Result<Vec<PathBuf>> {
    let found =
        files::under(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let join = |(addon, _)| {
        let name = zip_name(addon);
        let mut entries = Entries::new();
        for zip in found.iter().filter(|file| file.ends_with(&name)) {
            add(&mut entries, read(zip)?)
                .with_context(|| format!("cannot add {}", zip.display()))?;
        }
        ensure!(!entries.is_empty(), "{} has no {name}", folder.display());
        Ok((name, entries))
    };
    // Read first, since the folder may be the one that is written to.
    let packages = ADDONS.into_iter().map(join).collect::<Result<Vec<_>>>()?;
    let output = files::fresh_output("package")?;
    packages
        .iter()
        .map(|(name, entries)| write(&output.join(name), entries))
        .collect()
}

fn add(entries: &mut Entries, more: Entries) -> Result<()> {
    for (path, bytes) in more {
        let is_alike = entries.get(&path).is_none_or(|known| *known == bytes);
        ensure!(
            is_alike,
            "its {path} differs from another package's: build all from one commit"
        );
        entries.insert(path, bytes);
    }
    Ok(())
}

fn zip_name(addon: &str) -> String {
    format!("{addon}-{}.zip", env!("CARGO_PKG_VERSION"))
}

fn read_folder(project: &Path, folder: &str) -> Result<Entries> {
    let entry = |file: PathBuf| {
        let path = file
            .strip_prefix(project)?
            .to_string_lossy()
            .replace('\\', "/");
        Ok((path, fs::read(&file)?))
    };
    files::under(&project.join(folder))?
        .into_iter()
        .map(entry)
        .collect()
}

fn read(zip: &Path) -> Result<Entries> {
    let unreadable = || format!("cannot read {}", zip.display());
    let mut archive = ZipArchive::new(File::open(zip)?).with_context(unreadable)?;
    let mut entries = Entries::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).with_context(unreadable)?;
        if file.is_file() {
            let bytes = entries.entry(file.name().into()).or_default();
            file.read_to_end(bytes).with_context(unreadable)?;
        }
    }
    Ok(entries)
}

/// The same entries give the same bytes.
fn write(zip: &Path, entries: &Entries) -> Result<PathBuf> {
    let mut writer = ZipWriter::new(File::create(zip)?);
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (path, bytes) in entries {
        writer.start_file(path, options)?;
        writer.write_all(bytes)?;
    }
    writer.finish()?;
    Ok(zip.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn package(library: &str, script: &str) -> Entries {
        [
            (format!("addons/a/bin/{library}"), vec![1]),
            ("addons/a/a.gd".into(), script.into()),
        ]
        .into()
    }

    #[test]
    fn packages_for_two_cpus_of_one_system_join() -> Result<()> {
        let mut entries = Entries::new();
        for cpu in ["x86_64", "arm64"] {
            let paths = [
                extension::steam_library_path("linux", cpu),
                licences::third_party_path("linux", cpu),
            ];
            add(&mut entries, paths.map(|path| (path, cpu.into())).into())?;
        }
        assert_eq!(entries.len(), 4);
        Ok(())
    }

    #[test]
    fn packages_of_two_systems_join_unless_their_scripts_differ() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let mut entries = read(&write(
            &folder.path().join("a.zip"),
            &package("a.so", "pass"),
        )?)?;
        add(&mut entries, package("a.dll", "pass"))?;
        assert_eq!(
            Vec::from_iter(entries.keys()),
            ["addons/a/a.gd", "addons/a/bin/a.dll", "addons/a/bin/a.so"]
        );
        let error = add(&mut entries, package("a.dylib", "return")).unwrap_err();
        assert!(error.to_string().contains("addons/a/a.gd differs"));
        Ok(())
    }
}
