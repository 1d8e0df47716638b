"""What a library's build supplies to its operators: macros, the tiling key, the tiling struct and the core type."""
