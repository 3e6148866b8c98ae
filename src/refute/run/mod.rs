//! The interpreter, which defines what a run does, and the [compiled] loops of long runs.

mod access;
mod compiled;
mod control;
mod datum;
mod events;
mod frame;
mod heap;
mod layers;
mod layout;
mod lifetimes;
mod machine;
mod memory;
mod observe;
mod packed;
mod race;
mod sharing;
mod speculation;
mod stamps;
mod stop;
mod trace;

pub use datum::{Application, Datum};
pub use events::RETURNED_SIZE;
pub use heap::Leak;
pub use layers::{Layer, Lineage};
pub use machine::{Mode, Options, Run, Stage};
pub use memory::{Array, Background, Place, out_of_bounds, point_at, points, saturate};
pub use observe::{Action, Contrast, Mismatch, Occurrence, Subject};
pub use stop::{Fault, Remedy, Site, Stop};
pub use trace::{Address, ExecutionId, Trace};

use compiled::{Compiler, Nests};
use datum::{Slack, Tolerance};
use frame::{Frame, Held, Tuple};
use heap::Heap;
use layers::Layers;
use layout::Layout;
use lifetimes::Lifetimes;
use machine::Machine;
use memory::{Buffer, MemoryObject};
use observe::{Deeds, Event, Sight};
use packed::*;
use race::{Access, Accesses, Conflict, Parallelism};
use sharing::{Freshness, Member};
use stamps::Stamps;
use stop::Ran;
