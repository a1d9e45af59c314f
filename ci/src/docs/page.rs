//! The page of one class.

use std::collections::BTreeSet;

use roxmltree::Node;

use super::bbcode::{code, to_markdown};

/// Two `<class>` elements in Godot's documentation format.
pub struct Class<'a> {
    /// Has every member, with types and defaults.
    pub signatures: Node<'a, 'a>,
    /// Has the text of the documented members.
    pub prose: Node<'a, 'a>,
}

impl<'a> Class<'a> {
    pub fn name(&self) -> &'a str {
        attribute(self.signatures, "name")
    }

    pub fn index_row(&self, classes: &BTreeSet<&str>) -> String {
        let base = code(attribute(self.signatures, "inherits"), classes);
        let brief = to_markdown(child_text(self.prose, "brief_description"), classes);
        row(&[code(self.name(), classes), base, brief])
    }

    pub fn page(&self, classes: &BTreeSet<&str>) -> String {
        let base = code(attribute(self.signatures, "inherits"), classes);
        let mut page = format!("# {}\n\nInherits {base}.\n", self.name());
        for part in ["brief_description", "description"] {
            page += &paragraph(&to_markdown(child_text(self.prose, part), classes));
        }
        let mut section = |heading: &str, tag: &str, entry: &dyn Fn(Node, String) -> String| {
            let members = self
                .signatures
                .descendants()
                .filter(|node| node.has_tag_name(tag));
            let entries: String = members
                .map(|member| entry(member, to_markdown(self.text_of(member), classes)))
                .collect();
            if !entries.is_empty() {
                page += &format!("\n## {heading}\n{entries}");
            }
        };

        let heading = "Properties\n\n| Name | Type | Default | Description |\n|---|---|---|---|";
        section(heading, "member", &|member, text| {
            let [name, kind, default] =
                ["name", "type", "default"].map(|key| cell(member, key, classes));
            row(&[name, kind, default, text])
        });
        for (heading, tag) in [("Methods", "method"), ("Signals", "signal")] {
            section(heading, tag, &|member, text| {
                format!("\n### `{}`\n{}", signature(member), paragraph(&text))
            });
        }
        let heading = "Constants\n\n| Name | Value | Description |\n|---|--:|---|";
        section(heading, "constant", &|member, text| {
            row(&[
                cell(member, "name", classes),
                cell(member, "value", classes),
                text,
            ])
        });
        page
    }

    pub fn text_of(&self, member: Node) -> &'a str {
        let twin = self.prose.descendants().find(|node| {
            node.tag_name() == member.tag_name()
                && node.attribute("name") == member.attribute("name")
        });
        match twin {
            Some(twin) if twin.first_element_child().is_some() => child_text(twin, "description"),
            Some(twin) => twin.text().unwrap_or_default(),
            None => "",
        }
    }
}

/// A line for a class, and one for each of its members.
pub fn declarations(class: Node) -> Vec<String> {
    let declare = |node: Node| {
        let [name, kind, value, base] =
            ["name", "type", "value", "inherits"].map(|key| attribute(node, key));
        let text = match node.tag_name().name() {
            "class" => format!("extends {base}"),
            "member" => format!("var {name}: {kind}"),
            "constant" => format!("const {name} = {value}"),
            "method" => format!("func {}", signature(node)),
            "signal" => format!("signal {}", signature(node)),
            _ => return None,
        };
        Some(format!("{} {text}", attribute(class, "name")))
    };
    class.descendants().filter_map(declare).collect()
}

/// A method or a signal, as GDScript would declare it.
fn signature(member: Node) -> String {
    let children = |tag| member.children().filter(move |node| node.has_tag_name(tag));
    let parameters: Vec<String> = children("param")
        .map(|node| {
            let default = node.attribute("default").map(|value| format!(" = {value}"));
            let name = attribute(node, "name");
            let kind = attribute(node, "type");
            format!("{name}: {kind}{}", default.unwrap_or_default())
        })
        .collect();
    let result: String = children("return")
        .map(|node| format!(" -> {}", attribute(node, "type")))
        .collect();
    let qualifier = if attribute(member, "qualifiers").contains("static") {
        "static "
    } else {
        ""
    };
    format!(
        "{qualifier}{}({}){result}",
        attribute(member, "name"),
        parameters.join(", ")
    )
}

pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attribute(name).unwrap_or_default()
}

pub fn child_text<'a>(node: Node<'a, '_>, tag: &str) -> &'a str {
    let child = node.children().find(|child| child.has_tag_name(tag));
    child.and_then(|child| child.text()).unwrap_or_default()
}

fn cell(node: Node, key: &str, classes: &BTreeSet<&str>) -> String {
    node.attribute(key)
        .map(|value| code(value, classes))
        .unwrap_or_default()
}

fn paragraph(text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        format!("\n{text}\n")
    }
}

fn row(cells: &[String]) -> String {
    let flatten = |cell: &String| {
        cell.replace('|', "\\|")
            .replace("\n\n", "<br>")
            .replace('\n', " ")
    };
    format!(
        "| {} |\n",
        cells.iter().map(flatten).collect::<Vec<_>>().join(" | ")
    )
}

#[cfg(test)]
mod tests {
    use roxmltree::Document;

    use super::*;

    #[test]
    fn a_page_joins_signatures_with_the_prose_of_the_same_member() -> anyhow::Result<()> {
        let signatures = Document::parse(
            r#"<class name="Gun" inherits="Node">
                <methods><method name="fire"><return type="bool"/>
                    <param name="count" type="int" default="1"/></method></methods>
                <members><member name="fire" type="float" default="2.0"/></members>
            </class>"#,
        )?;
        let prose = Document::parse(
            r#"<class><brief_description>Shoots.</brief_description>
                <method name="fire"><description>Pulls.</description></method>
                <member name="fire">Heat | light.</member>
            </class>"#,
        )?;
        let class = Class {
            signatures: signatures.root_element(),
            prose: prose.root_element(),
        };

        let page = class.page(&BTreeSet::new());

        assert!(page.starts_with("# Gun\n\nInherits `Node`.\n\nShoots.\n"));
        assert!(page.contains("| `fire` | `float` | `2.0` | Heat \\| light. |\n"));
        assert!(page.ends_with("### `fire(count: int = 1) -> bool`\n\nPulls.\n"));
        Ok(())
    }
}
