//! Drops a branch between a general loop and a special case of it, such as a full tile.
//!
//! Sound because the arm that stays is proved to do what the other did, wherever that one ran.

use super::{Rewrite, Site};
use crate::prove::normal::{Action, walk};

pub fn unspecialize(site: &mut Site) -> Option<Rewrite> {
    let Action::If { guard, then, otherwise } = &site.step.action else { return None };
    let cases = [(guard.clone(), then, otherwise), (!guard.clone(), otherwise, then)];
    let (_, _, general) = cases.into_iter().find(|(case, special, general)| {
        walk(general).any(|step| step.as_loop().is_some())
            && site.can_replace(case, special, general)
    })?;
    Some(Rewrite::One(general.clone()))
}
