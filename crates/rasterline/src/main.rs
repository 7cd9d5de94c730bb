//! The `rasterline` command.

use rasterline_heap::Heap;

#[global_allocator]
static HEAP: Heap = Heap;

fn main() -> std::process::ExitCode {
    rasterline::command_line()
}
