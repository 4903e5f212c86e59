#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for file in ["a.glb", "a.obj"] {
        let text = format!(
            r#"(duration: 0.1, obstacles: [Mesh(file: "{file}")], events: [(0, Press(KeyW))],
                targets: {{ "hero": Walker(solid: (), speed: 9) }},
                cameras: {{ "chase": Orbit(target: "hero", height: 1, collision: (avoid: ())) }})"#
        );
        fuzz::simulate(&text, bytes);
    }
});
