//! The interpreter.

mod access;
mod control;
mod datum;
mod events;
mod frame;
mod heap;
mod machine;
mod memory;
mod observe;
mod race;
mod sharing;
mod speculation;
mod stop;
mod trace;

pub use datum::{Application, Datum};
pub use events::RETURNED_SIZE;
pub use heap::Leak;
pub use machine::{Options, Run, Stage};
pub use memory::{Array, Background, Place, out_of_bounds, points, saturate};
pub use observe::{Action, Contrast, Mismatch, Occurrence, Subject};
pub use stop::{Fault, Remedy, Site, Stop};
pub use trace::{Address, ExecutionId, Trace};

use datum::Slack;
use frame::{Frame, Held, Tuple};
use heap::Heap;
use machine::Machine;
use memory::{Buffer, MemoryObject};
use observe::{Deeds, Event, Sight};
use race::{Access, Accesses, Conflict, Parallelism};
use sharing::{Freshness, Member};
use stop::Ran;
