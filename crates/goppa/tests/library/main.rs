//! Most of the public interface, in one program, which compiles faster than many would. The programs
//! beside it have an allocator of their own, or are run alone under emulation.

mod adapters;
mod agreement;
mod batches;
mod damaged_keys;
mod flash;
mod key_files_of_others;
mod keys;
mod known_answers;
mod official;
mod recognition;
mod slices;
