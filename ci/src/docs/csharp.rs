//! Typed wrappers for C#, which otherwise reaches an extension's classes only by strings.

use std::collections::BTreeSet;

use roxmltree::Node;

use super::bbcode::to_markdown;
use super::page::{Class, attribute, child_text};

const PRELUDE: &str = include_str!("prelude.cs");
/// The classes that have one instance, which the engine keeps.
const SINGLETONS: [&str; 1] = ["FlankSteam"];
const KEYWORDS: [&str; 16] = [
    "base", "checked", "class", "default", "event", "fixed", "in", "is", "lock", "object",
    "operator", "out", "override", "params", "ref", "string",
];

pub fn wrappers(classes: &[Class]) -> String {
    PRELUDE.to_owned() + &classes.iter().map(wrapper).collect::<String>()
}

/// How a value crosses between Godot and C#.
enum Type<'a> {
    Plain(String),
    Wrapped(&'a str),
    WrappedArray(&'a str),
}

impl<'a> Type<'a> {
    fn of(node: Node<'a, '_>) -> Self {
        Self::named(attribute(node, "type"))
    }

    fn named(godot: &'a str) -> Self {
        match (godot.starts_with("Flank"), godot.strip_suffix("[]")) {
            (true, Some(item)) => Self::WrappedArray(item),
            (true, None) => Self::Wrapped(godot),
            (false, Some(item)) => Self::Plain(format!("Collections.Array<{}>", plain(item))),
            (false, None) => Self::Plain(plain(godot)),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Plain(name) => name.clone(),
            Self::Wrapped(class) => (*class).into(),
            Self::WrappedArray(class) => format!("{class}[]"),
        }
    }

    /// The C# value of an expression that gives a `Variant`.
    fn read(&self, variant: &str) -> String {
        match self {
            Self::Plain(name) if name == "void" || name == "Variant" => variant.into(),
            Self::Plain(name) => format!("{variant}.As<{name}>()"),
            Self::Wrapped(class) => format!("{class}.Of({variant}.AsGodotObject())"),
            Self::WrappedArray(class) => format!("WrapAll({variant}, {class}.Of)"),
        }
    }

    /// The `Variant` of a C# value.
    fn write(&self, value: &str) -> String {
        match self {
            Self::Plain(_) => format!("Variant.From({value})"),
            Self::Wrapped(_) => format!("Unwrap({value})"),
            Self::WrappedArray(class) => format!("UnwrapAll({value}, \"{class}\")"),
        }
    }
}

fn plain(godot: &str) -> String {
    if let Some((key, value)) = godot
        .strip_prefix("Dictionary[")
        .and_then(|pair| pair.trim_end_matches(']').split_once(", "))
    {
        return format!("Collections.Dictionary<{}, {}>", plain(key), plain(value));
    }
    match godot {
        "int" => "long",
        "String" => "string",
        "Object" => "GodotObject",
        "Vector2i" => "Vector2I",
        "Vector3i" => "Vector3I",
        "Array" => "Collections.Array",
        "Dictionary" => "Collections.Dictionary",
        "PackedByteArray" => "byte[]",
        "PackedInt32Array" => "int[]",
        "PackedInt64Array" => "long[]",
        "PackedFloat32Array" => "float[]",
        "PackedStringArray" => "string[]",
        _ => match godot
            .strip_prefix("Packed")
            .and_then(|rest| rest.strip_suffix("Array"))
        {
            Some(item) => return format!("{item}[]"),
            None => godot,
        },
    }
    .into()
}

fn wrapper(class: &Class) -> String {
    let name = class.name();
    let base = plain(attribute(class.signatures, "inherits"));
    let maker = match SINGLETONS.contains(&name) {
        true => format!("Singleton => Of(Engine.GetSingleton(\"{name}\"))"),
        false => format!("New() => Of(ClassDB.Instantiate(\"{name}\").AsGodotObject())"),
    };
    let mut body = format!(
        "    private {name}({base} native) : base(native) {{ }}\n    \
         public static {name} Of(GodotObject native) => Wrap(native, \"{name}\", typed => new {name}(typed));\n    \
         public static {name} {maker};\n"
    );
    let mut taken = BTreeSet::from(["Native", "New", "Of"].map(String::from));
    let mut names = BTreeSet::new();
    // A name that two kinds of member share goes to the first kind, and the other gets a suffix.
    for (tag, suffix) in [
        ("member", "Value"),
        ("method", "Method"),
        ("signal", "Signal"),
        ("constant", "Constant"),
    ] {
        for member in class
            .signatures
            .descendants()
            .filter(|node| node.has_tag_name(tag))
        {
            let original = attribute(member, "name");
            if original.starts_with('_') {
                continue;
            }
            let mut title = pascal(original);
            if !taken.insert(title.clone()) {
                title += suffix;
            }
            body += &format!(
                "\n{}    public {}\n",
                summary(class.text_of(member), "    "),
                declaration(name, member, &title)
            );
            names.extend((tag != "constant").then_some(original));
        }
    }
    if !names.is_empty() {
        let field =
            |name| format!("        public static readonly StringName @{name} = \"{name}\";\n");
        body += &format!(
            "\n    private static class Names\n    {{\n{}    }}\n",
            names.into_iter().map(field).collect::<String>()
        );
    }
    let brief = summary(child_text(class.prose, "brief_description"), "");
    format!("\n{brief}public sealed class {name} : FlankWrapper<{base}>\n{{\n{body}}}\n")
}

fn declaration(class: &str, member: Node, title: &str) -> String {
    let key = format!("Names.@{}", attribute(member, "name"));
    let parameters: Vec<_> = member
        .children()
        .filter(|node| node.has_tag_name("param"))
        .collect();
    match member.tag_name().name() {
        "constant" => format!("const long {title} = {};", attribute(member, "value")),
        "member" => {
            let kind = Type::of(member);
            let getter = kind.read(&format!("Native.Get({key})"));
            let setter = match attribute(member, "setter") {
                "" => String::new(),
                _ => format!(" set => Native.Set({key}, {});", kind.write("value")),
            };
            format!("{} {title} {{ get => {getter};{setter} }}", kind.name())
        }
        "signal" => event(title, &key, &parameters),
        _ => method(class, member, title, &key, &parameters),
    }
}

fn event(title: &str, key: &str, parameters: &[Node]) -> String {
    let action = match list(parameters, |node| Type::of(node).name()) {
        types if types.is_empty() => "Action".into(),
        types => format!("Action<{types}>"),
    };
    let heads = list(parameters, |node| format!("Variant {}", camel(node)));
    let values = list(parameters, |node| Type::of(node).read(&camel(node)));
    format!(
        "event {action} {title}\n    {{\n        \
         add {{ var handler = value; Listen({key}, handler, Callable.From(({heads}) => handler({values}))); }}\n        \
         remove => Ignore({key}, value);\n    }}"
    )
}

fn method(class: &str, member: Node, title: &str, key: &str, parameters: &[Node]) -> String {
    let result = member
        .children()
        .find(|node| node.has_tag_name("return"))
        .map_or(Type::named("void"), Type::of);
    let (qualifier, call) = match attribute(member, "qualifiers").contains("static") {
        true => (
            "static ",
            format!("ClassDB.ClassCallStatic(\"{class}\", {key}"),
        ),
        false => ("", format!("Native.Call({key}")),
    };
    // One overload for each default, which Godot then fills in.
    let required = parameters
        .iter()
        .take_while(|node| !node.has_attribute("default"))
        .count();
    let overload = |count| {
        let given = &parameters[..count];
        let heads = list(given, |node| {
            format!("{} {}", Type::of(node).name(), camel(node))
        });
        let values: String = given
            .iter()
            .map(|node| format!(", {}", Type::of(*node).write(&camel(*node))))
            .collect();
        format!(
            "{qualifier}{} {title}({heads}) => {};",
            result.name(),
            result.read(&format!("{call}{values})"))
        )
    };
    (required..=parameters.len())
        .rev()
        .map(overload)
        .collect::<Vec<_>>()
        .join("\n    public ")
}

fn list(parameters: &[Node], each: impl Fn(Node) -> String) -> String {
    parameters
        .iter()
        .map(|node| each(*node))
        .collect::<Vec<_>>()
        .join(", ")
}

fn pascal(snake: &str) -> String {
    let word = |word: &str| word[..1].to_uppercase() + &word[1..].to_lowercase();
    snake
        .split('_')
        .filter(|word| !word.is_empty())
        .map(word)
        .collect()
}

fn camel(parameter: Node) -> String {
    let name = pascal(attribute(parameter, "name"));
    let name = name[..1].to_lowercase() + &name[1..];
    if KEYWORDS.contains(&name.as_str()) {
        format!("@{name}")
    } else {
        name
    }
}

/// The first paragraph of a member's text, for the editor's tooltips.
fn summary(text: &str, indent: &str) -> String {
    let text = to_markdown(text, &BTreeSet::new()).replace("&lt;", "<");
    let text = text
        .split("\n\n")
        .next()
        .unwrap_or_default()
        .replace('\n', " ");
    let text = text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('`', "");
    if text.is_empty() {
        text
    } else {
        format!("{indent}/// <summary>{text}</summary>\n")
    }
}

#[cfg(test)]
mod tests {
    use roxmltree::Document;

    use super::*;

    #[test]
    fn members_get_types_overloads_and_names_that_do_not_clash() -> anyhow::Result<()> {
        let document = Document::parse(
            r#"<class name="FlankGun" inherits="Node">
                <method name="fire"><return type="FlankShot[]"/>
                    <param name="event" type="FlankActor"/><param name="round_count" type="int" default="1"/></method>
                <member name="heat" type="PackedVector3Array" setter="">Under 1 &amp; &lt; 2.</member>
                <signal name="fire"><param name="shot" type="FlankShot"/></signal>
            </class>"#,
        )?;
        let root = document.root_element();
        let code = wrapper(&Class {
            signatures: root,
            prose: root,
        });
        for part in [
            "public FlankShot[] Fire(FlankActor @event, long roundCount) => WrapAll(Native.Call(Names.@fire, Unwrap(@event), Variant.From(roundCount)), FlankShot.Of);",
            "public FlankShot[] Fire(FlankActor @event) =>",
            "/// <summary>Under 1 &amp; &lt; 2.</summary>\n    public Vector3[] Heat { get => Native.Get(Names.@heat).As<Vector3[]>(); }",
            "public event Action<FlankShot> FireSignal",
        ] {
            assert!(code.contains(part), "{part} is not in {code}");
        }
        Ok(())
    }
}
