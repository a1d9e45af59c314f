//! Copies a game's own properties from a server to its clients.

use std::cell::RefCell;
use std::collections::HashMap;

use flank::Key;
use flank::net::ClientNotice;
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;

use super::Bridge;

/// The bytes of each value as it was last sent or set, and the node that it is of.
#[derive(Default)]
pub struct Properties(RefCell<HashMap<Key, (InstanceId, PackedByteArray)>>);

impl Properties {
    pub fn clear(&self) {
        self.0.take();
    }
}

/// What packets call it, its node, and its path within that node.
type Listed = (Key, Gd<Node>, NodePath);

fn has_property(node: &Gd<Node>, path: &NodePath) -> bool {
    node.get_property_list()
        .iter_shared()
        .any(|entry| entry.at("name").to_string() == path.to_string())
}

/// Whether any part of a value means nothing on another machine. One that holds itself counts too.
fn holds_object(value: &Variant, depth: u32) -> bool {
    let within = |method: &str| {
        depth > 32
            || value
                .call(method, &[])
                .try_to::<AnyArray>()
                .is_ok_and(|items| {
                    items
                        .iter_shared()
                        .any(|item| holds_object(&item, depth + 1))
                })
    };
    match value.get_type() {
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => {
            true
        }
        VariantType::ARRAY => within("duplicate"),
        VariantType::DICTIONARY => within("keys") || within("values"),
        _ => false,
    }
}

impl Bridge {
    /// A client sets only what its own scene lists, whatever a server sends.
    fn listed_properties(&self) -> Vec<Listed> {
        let mut listed = Vec::new();
        if let Some((tuning, network)) = self
            .online
            .tuning()
            .zip(self.online.node.get().get::<Node>())
        {
            for path in tuning
                .properties
                .iter_shared()
                .filter(|path| !path.is_empty())
            {
                match network
                    .get_node_or_null(&path)
                    .filter(|_| path.get_subname_count() > 0)
                {
                    Some(node) => listed.push((
                        format!("/{path}").into(),
                        node,
                        NodePath::from(&path.get_concatenated_subnames()),
                    )),
                    None => self.online.complain(format!(
                        "replicated_properties has \"{path}\", which names no node and property"
                    )),
                }
            }
        }
        for link in self
            .actors
            .borrow()
            .iter()
            .filter(|link| !link.components.borrow().replicated.is_empty())
        {
            let key = link
                .id
                .get()
                .and_then(|id| self.sim.borrow().actor_key(id).cloned());
            if let Some((node, key)) = link.node().zip(key) {
                let names = &link.components.borrow().replicated;
                listed.extend(names.iter().map(|name| {
                    (
                        format!("{key}:{name}").into(),
                        node.clone().upcast(),
                        NodePath::from(name.as_str()),
                    )
                }));
            }
        }
        listed
    }

    pub(super) fn publish_properties(&self) {
        let online = &self.online;
        let mut sent = self.online.properties.0.take();
        let mut current = HashMap::with_capacity(sent.len());
        for (name, node, path) in self
            .listed_properties()
            .into_iter()
            .filter(|(_, node, _)| node.is_instance_valid())
        {
            let value = node.get_indexed(&path);
            let bytes = var_to_bytes(&value);
            if sent.remove(&name).is_none_or(|(_, old)| old != bytes) {
                let problem = if value.is_nil() && !has_property(&node, &path) {
                    Some("it is missing".into())
                } else if holds_object(&value, 0) {
                    Some("it holds an object".into())
                } else {
                    online
                        .hosting(|hosting| {
                            hosting.server.publish(&name, Some(bytes.as_slice())).err()
                        })
                        .flatten()
                        .map(|error| error.to_string())
                };
                if let Some(problem) = problem {
                    online.complain(format!(
                        "{}:{path} cannot be replicated: {problem}",
                        node.get_name()
                    ));
                }
            }
            current.insert(name, (node.instance_id(), bytes));
        }
        sent.keys()
            .for_each(|name| _ = online.hosting(|hosting| hosting.server.publish(name, None)));
        online.properties.0.replace(current);
    }

    pub(super) fn apply_properties(&self, notices: &[ClientNotice]) {
        if !notices
            .iter()
            .any(|notice| matches!(notice, ClientNotice::Value(_) | ClientNotice::Presence(..)))
        {
            return;
        }
        let set = self.online.properties.0.take();
        let mut current = HashMap::new();
        for (name, mut node, path) in self
            .listed_properties()
            .into_iter()
            .filter(|(_, node, _)| node.is_instance_valid())
        {
            let Some(bytes) = self
                .online
                .client(|client| client.value(&name).map(PackedByteArray::from))
                .flatten()
            else {
                continue;
            };
            let entry = (node.instance_id(), bytes);
            if set.get(&name) != Some(&entry) {
                node.set_indexed(&path, &bytes_to_var(&entry.1));
            }
            current.insert(name, entry);
        }
        self.online.properties.0.replace(current);
    }
}
