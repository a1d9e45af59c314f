//! Reads an actor's tuning from its node and its components.

use crate::bridge::{ActorTuning, plugins};
use flank::{ActorDefinition, Name};
use godot::prelude::*;

use super::aim::FlankAimComponent;
use super::component_table::ComponentNodes;
use super::cover::FlankCover;
use super::hitbox::FlankHitbox;
use super::motor::FlankMotor;
use super::{FlankActor, FlankWeapon};
use crate::convert::names;
use crate::events::Handle;

use crate::bridge::{Components, tree};
use crate::resources::{FlankAttribute, build_all};

/// The nodes of a class under an actor, in the order of the tree. Those of another actor under it do not count.
pub fn components<T: Inherits<Node>>(actor: &Gd<impl Inherits<Node>>) -> Vec<Gd<T>> {
    let root = actor.clone().upcast::<Node>();
    let mut found = Vec::new();
    tree::walk(&root, &mut |node| {
        found.extend(node.clone().try_cast::<T>().ok());
        *node == root || node.clone().try_cast::<FlankActor>().is_err()
    });
    found
}

/// The one component of a class that an actor can have.
pub fn single<T: Inherits<Node>>(nodes: &[Gd<Node>], problems: &mut Vec<String>) -> Option<Gd<T>> {
    let mut all = nodes
        .iter()
        .filter(|node| (*node).clone().try_cast::<T>().is_ok());
    let first = all.next()?;
    problems.extend(all.map(|extra| {
        format!(
            "remove {}: an actor uses only its first {}",
            extra.get_name(),
            T::class_id()
        )
    }));
    first.clone().try_cast().ok()
}

/// The value, or else the default and one more problem.
pub fn keep<T: Default>(outcome: Result<T, impl ToString>, problems: &mut Vec<String>) -> T {
    outcome
        .map_err(|problem| problems.push(problem.to_string()))
        .unwrap_or_default()
}

impl FlankActor {
    /// Its tuning, the nodes that gave it, and what is wrong with them. A part that is wrong is left out or has its defaults.
    pub fn assemble(&self, earlier: &Components) -> (ActorDefinition, Components, Vec<String>) {
        let this = self.to_gd();
        let mut problems = Vec::new();
        let mut definition = self.rules.clone();
        definition.genres = names(&self.genre_names);
        definition.attributes = keep(
            build_all(&self.attribute_slots, FlankAttribute::build),
            &mut problems,
        );
        definition.slots = keep(crate::convert::value::slots(&self.declared), &mut problems);
        definition.intent_fields = keep(
            crate::convert::value::slots(&self.fields)
                .map_err(|error| error.renamed("a value of intent_fields")),
            &mut problems,
        );
        let nodes = components::<Node>(&this);
        let mut listed: Vec<_> = self.ability_slots.iter_shared().flatten().collect();
        plugins::tune_actor(ActorTuning {
            actor: self,
            nodes: &nodes,
            definition: &mut definition,
            abilities: &mut listed,
            problems: &mut problems,
        });
        let mut abilities = Vec::new();
        for ability in listed {
            let name = ability
                .bind()
                .equip(&mut definition)
                .map_err(|error| error.within(crate::report::label(&ability.clone().upcast())));
            abilities.extend(keep(name.map(Some), &mut problems).map(|name| (name, ability)));
        }

        let former: Vec<_> = earlier
            .abilities
            .iter()
            .filter(|(old, _)| abilities.iter().all(|(name, _)| name != old))
            .cloned()
            .collect();
        // Their last hooks may read their slots.
        former.iter().for_each(|(_, ability)| {
            keep(ability.bind().declare_slots(&mut definition), &mut problems)
        });
        abilities.extend(former);

        let motor = single::<FlankMotor>(&nodes, &mut problems);
        let aim = single::<FlankAimComponent>(&nodes, &mut problems);
        let cover = single::<FlankCover>(&nodes, &mut problems);
        let animator = single::<crate::animator::FlankAnimator>(&nodes, &mut problems);
        let rig = keep(
            animator.map_or(Ok(None), |animator| animator.bind().build()),
            &mut problems,
        );
        let others = ComponentNodes::attach(&nodes, &mut definition, &mut problems);

        definition.rig = rig.as_ref().map(|rig| rig.name());
        definition.motor = motor.as_ref().map(|motor| motor.bind().build());
        definition.aim = aim.as_ref().map(|aim| aim.bind().build());
        definition.cover = cover.as_ref().map(|cover| cover.bind().build());
        for hitbox in nodes
            .iter()
            .filter_map(|node| node.clone().try_cast::<FlankHitbox>().ok())
        {
            let built = hitbox
                .bind()
                .build(this.instance_id())
                .map_err(|error| error.within(hitbox.get_name()));
            definition
                .hitboxes
                .extend(keep(built.map(Some), &mut problems));
        }

        let mut found = Components {
            motor: Handle::of(motor.as_ref()),
            aim: Handle::of(aim.as_ref()),
            cover: Handle::of(cover.as_ref()),
            nodes: others,
            layers: motor.map_or(0, |motor| motor.bind().layers()),
            has_input: nodes.iter().any(|node| {
                node.clone()
                    .try_cast::<crate::input::FlankPlayerInput>()
                    .is_ok()
            }),
            replicated: names(&self.replicated),
            weapons: Vec::new(),
            abilities,
            rig,
        };
        let weapons: Vec<Gd<FlankWeapon>> = nodes
            .into_iter()
            .filter(|node| !node.is_queued_for_deletion())
            .filter_map(|node| node.try_cast().ok())
            .collect();
        let known = |weapon: &Gd<FlankWeapon>| {
            earlier
                .weapons
                .iter()
                .find(|(_, node)| node.get().as_ref() == Some(weapon))
                .map(|(name, _)| name.clone())
        };
        for weapon in &weapons {
            // A weapon keeps its name, and so its state, when it is renamed.
            let is_taken = |name: &str| {
                found
                    .weapons
                    .iter()
                    .map(|(other, _)| other.clone())
                    .chain(weapons.iter().filter_map(known))
                    .any(|other| other.as_str() == name)
            };
            let name: Name = known(weapon).unwrap_or_else(|| {
                tree::first_free(
                    tree::steady_name(&weapon.get_name().to_string()),
                    1,
                    is_taken,
                )
                .0
                .into()
            });
            let built = weapon
                .bind()
                .build()
                .map_err(|error| error.within(weapon.get_name()));
            definition
                .weapons
                .push((name.clone(), keep(built, &mut problems)));
            found.weapons.push((name, Handle::of(Some(weapon))));
        }
        (definition, found, problems)
    }
}
