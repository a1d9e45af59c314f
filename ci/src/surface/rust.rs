//! The public items of the `flank` crate and of `flank_godot::game`.

use std::process::Command;

use anyhow::{Context, Result};

use super::Lines;
use crate::cargo::cargo;
use crate::{files, process};

/// Where rustdoc's pages turn from what the crate declares to what follows from that.
const ENDS: [&str; 5] = [
    "id=\"foreign-impls\"",
    "id=\"synthetic-implementations\"",
    "id=\"blanket-implementations\"",
    "id=\"deref-methods",
    "id=\"implementors\"",
];

/// glam's types. Their members are glam's to keep.
const BORROWED: [&str; 4] = ["Affine3A", "Quat", "Vec2", "Vec3"];

pub fn rustdoc() -> Command {
    let mut command = cargo("doc");
    command
        .args(["--quiet", "--no-deps", "-p=flank", "--target-dir"])
        .arg(files::root().join("rust/target"));
    command
}

/// Read from rustdoc's pages, which alone have what is re-exported from the internal crates.
pub fn items() -> Result<Lines> {
    let folder = files::root().join("rust/target/doc/flank");
    files::remove_folder(&folder)?;
    process::run(&mut rustdoc())?;
    let mut lines = Lines::new();
    for page in files::sources(&folder, &[""], "html")? {
        let path = page.trim_end_matches(".html");
        let (module, file) = path.rsplit_once('/').unwrap_or(("", path));
        let Some((kind, name)) = file.split_once('.') else {
            continue;
        };
        let html = files::read(&folder.join(&page))?;
        let path = ["flank", module, name]
            .join("/")
            .replace("//", "/")
            .replace('/', "::");
        let kept = if BORROWED.contains(&name) {
            1
        } else {
            usize::MAX
        };
        lines.extend(
            declarations(kind, &html)
                .iter()
                .take(kept)
                .map(|line| format!("{path}: {line}")),
        );
    }
    let game = files::read(&files::root().join("rust/flank-godot/src/game.rs"))?;
    for rest in game.split("pub ").skip(1) {
        if let Some(path) = rest.strip_prefix("use ") {
            let names = path
                .split(';')
                .next()
                .and_then(|path| path.rsplit("::").next());
            let names = names
                .unwrap_or_default()
                .trim_matches(['{', '}'])
                .split(", ");
            lines.extend(names.map(|name| format!("flank_godot::game: {name}")));
            continue;
        }
        let (head, _) = rest
            .split_once(" {\n")
            .context("game.rs has an item of an unknown form")?;
        lines.insert(format!("flank_godot::game: {}", tidy(head)));
    }
    Ok(lines)
}

/// The item of a page, and its fields, variants, methods and traits.
fn declarations(kind: &str, html: &str) -> Vec<String> {
    let Some((_, rest)) = html.split_once("<pre class=\"rust item-decl\">") else {
        // It only redirects from a private path.
        return Vec::new();
    };
    let own = ENDS
        .iter()
        .fold(rest, |own, end| own.split(end).next().unwrap_or(own));
    let (inherent, traits) = own
        .split_once("id=\"trait-implementations\"")
        .unwrap_or((own, ""));
    let item = text(inherent.split("</pre>").next().unwrap_or_default());
    let mut lines = vec![match kind {
        "struct" | "enum" | "trait" => item.split(" {").next().unwrap_or_default().into(),
        _ => item,
    }];
    let between = |html, start, end| {
        str::split(html, start)
            .skip(1)
            .flat_map(move |rest: &str| rest.split(end).next())
            .map(text)
    };
    let headers = |html| between(html, "class=\"code-header\">", "</h");
    lines.extend(headers(inherent).filter(|line| !line.starts_with("impl")));
    lines.extend(
        headers(traits)
            .filter(|line| line.starts_with("impl") && !line.contains("StructuralPartialEq")),
    );
    lines.extend(
        between(inherent, "class=\"structfield section-header\">", "</code>")
            .map(|line| line.replace('§', "")),
    );
    lines
}

fn text(html: &str) -> String {
    let mut plain = String::new();
    for part in html.replace("<div", " <div").split('<') {
        plain += part.split_once('>').map_or(part, |(_, after)| after);
    }
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&#39;", "'"),
        ("&quot;", "\""),
        ("&amp;", "&"),
        ("ⓘ", ""),
    ];
    tidy(
        &entities
            .iter()
            .fold(plain, |plain, (entity, sign)| plain.replace(entity, sign)),
    )
}

/// On one line, however it was wrapped.
fn tidy(code: &str) -> String {
    let line = code.split_whitespace().collect::<Vec<_>>().join(" ");
    line.replace("( ", "(")
        .replace(", )", ")")
        .replace("pub ", "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_gives_its_own_members_and_no_method_of_a_trait() {
        let html = r#"<pre class="rust item-decl"><code>pub struct Gun { pub heat: f32 }</code></pre>
            <span class="structfield section-header"><a>§</a><code>heat: <a>f32</a></code>
            <h3 class="code-header">impl Gun</h3><h4 class="code-header">pub fn <a>fire</a>(
                &amp;self,
            ) -&gt; bool</h4>
            <h2 id="trait-implementations"><h3 class="code-header">impl Clone for Gun</h3><h4 class="code-header">fn clone()</h4>
            <h2 id="blanket-implementations"><h3 class="code-header">impl Any for T</h3>"#;
        assert_eq!(
            declarations("struct", html),
            [
                "struct Gun",
                "fn fire(&self) -> bool",
                "impl Clone for Gun",
                "heat: f32"
            ]
        );
    }
}
