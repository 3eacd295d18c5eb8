//! Decision trees whose nodes are queries, and whose leaves are numbers. They grow as they are used.

use rustc_hash::FxHashMap;

use super::recorder::Reads;
use crate::battle::definition::Battle;
use crate::battle::effect::{Roles, SceneQuery};
use crate::battle::state::State;

/// To a node, or with its highest bit set to a leaf.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Link(u32);

impl Link {
    pub const MISSING: Self = Self(u32::MAX);
    const LEAF: u32 = 1 << 31;
}

#[derive(Clone, Default)]
pub(super) struct Tree {
    nodes: Vec<QueryNode>,
    /// By node and answer, the children that are too far out for a node's own list.
    far_children: FxHashMap<(u32, u64), Link>,
}

#[derive(Clone)]
struct QueryNode {
    query: SceneQuery,
    /// By answer.
    children: Vec<Link>,
}

const MOST_LISTED: u64 = 256;

impl Tree {
    #[inline(always)]
    pub fn find(&self, mut link: Link, battle: &Battle, state: &State, roles: Roles) -> Option<usize> {
        while link.0 < Link::LEAF {
            link = self.child(link, self.nodes[link.0 as usize].query.answer(battle, state, roles));
        }
        (link != Link::MISSING).then(|| (link.0 - Link::LEAF) as usize)
    }

    #[inline(always)]
    fn child(&self, node: Link, answer: u64) -> Link {
        let child = match answer {
            ..MOST_LISTED => self.nodes[node.0 as usize].children.get(answer as usize),
            _ => self.far_children.get(&(node.0, answer)),
        };
        child.copied().unwrap_or(Link::MISSING)
    }

    /// Adds the path to a leaf that was missing, and gives about how many bytes that took.
    pub fn insert(&mut self, root: &mut Link, reads: Reads, leaf: usize) -> usize {
        let (mut bytes, mut parent, mut link) = (0, None, *root);
        for (query, answer) in reads {
            if link == Link::MISSING {
                link = Link(self.nodes.len() as u32);
                bytes += query.bytes() + self.attach(root, parent, link);
                self.nodes.push(QueryNode { query, children: Vec::new() });
            }
            (parent, link) = (Some((link, answer)), self.child(link, answer));
        }
        bytes + self.attach(root, parent, Link(Link::LEAF + leaf as u32))
    }

    fn attach(&mut self, root: &mut Link, parent: Option<(Link, u64)>, child: Link) -> usize {
        match parent {
            None => *root = child,
            Some((node, answer @ ..MOST_LISTED)) => {
                let children = &mut self.nodes[node.0 as usize].children;
                let added = (answer as usize + 1).saturating_sub(children.len());
                children.resize(children.len() + added, Link::MISSING);
                children[answer as usize] = child;
                return 8 * added;
            }
            Some((node, answer)) => _ = self.far_children.insert((node.0, answer), child),
        }
        48
    }
}
