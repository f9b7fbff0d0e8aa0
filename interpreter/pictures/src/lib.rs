//! What the package `Notebook` needs from Rust: drawing as SVG, and the host's displays. The package decides what
//! to draw.

mod canvas;
mod chart;
mod curve;
mod display;
mod heat_map;

use m2k_runtime::Vm;

pub fn register(vm: &mut Vm) {
    vm.private_function("drawChart", chart::draw);
    vm.private_function("drawHeatMap", heat_map::draw);
    vm.private_function("displayRich", display::rich);
    vm.private_function("displayProgress", display::progress);
    vm.private_function("thenClearProgress", display::then_clear_progress);
}
