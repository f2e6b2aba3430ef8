// Built-ins need no WGSL of your own.
