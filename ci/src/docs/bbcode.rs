//! From the BBCode of Godot's help to Markdown.

use std::collections::BTreeSet;

/// Converts `text`. The names in `classes` become links to their pages.
pub fn to_markdown(text: &str, classes: &BTreeSet<&str>) -> String {
    let mut out = String::new();
    let mut rest = text.trim();
    while let Some((before, after)) = rest.split_once('[') {
        out += &prose(before);
        let Some((tag, after)) = after.split_once(']') else {
            out.push('[');
            rest = after;
            break;
        };
        rest = after;
        let mut take_until = |end| {
            let (inside, after) = rest.split_once(end).unwrap_or((rest, ""));
            rest = after;
            inside
        };
        out += &match tag.split_once([' ', '=']).unwrap_or((tag, "")) {
            ("br", _) => "\n".into(),
            ("b" | "/b", _) => "**".into(),
            ("i" | "/i", _) => "*".into(),
            ("code", _) => code(take_until("[/code]"), classes),
            ("codeblock", option) => {
                let language = option.strip_prefix("lang=").unwrap_or("gdscript");
                format!("```{language}\n{}\n```", take_until("[/codeblock]"))
            }
            ("url", address) => format!("[{}]({address})", take_until("[/url]")),
            ("member" | "method" | "signal" | "constant" | "enum" | "param", name) => {
                code(name, classes)
            }
            (name, "") if name.starts_with(char::is_uppercase) => code(name, classes),
            _ => format!("\\[{tag}\\]"),
        };
    }
    out + &prose(rest)
}

/// A name in code style, linked if it is one of `classes`, an array of one or a member of one.
pub fn code(name: &str, classes: &BTreeSet<&str>) -> String {
    match name.split(['.', '[']).next() {
        Some(class) if classes.contains(class) => format!("[`{name}`]({class}.md)"),
        _ => format!("`{name}`"),
    }
}

fn prose(text: &str) -> String {
    text.replace("• ", "- ").replace('<', "&lt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn convert(text: &str) -> String {
        to_markdown(text, &BTreeSet::from(["FlankActor"]))
    }

    #[test]
    fn only_our_classes_become_links() {
        assert_eq!(
            convert("[b]See[/b] [FlankActor], [Node] and [member FlankActor.team]."),
            "**See** [`FlankActor`](FlankActor.md), `Node` and [`FlankActor.team`](FlankActor.md)."
        );
    }

    #[test]
    fn brackets_in_code_and_in_prose_survive() {
        assert_eq!(
            convert("[code]a[b][/code] in [0, 1] ["),
            r"`a[b]` in \[0, 1\] ["
        );
        assert_eq!(
            convert("Use:[br][br][codeblock lang=gdscript]a[i] = 1[/codeblock]"),
            "Use:\n\n```gdscript\na[i] = 1\n```"
        );
    }
}
