use bevy::prelude::*;
use eyeline_bevy::prelude::*;

pub fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let gaze: Gaze = include_str!("../assets/guide.ron").parse()?;
    let place = Transform::from_xyz(-2.0, 0.0, -3.0);
    let guide = commands.spawn((gaze, place, Visibility::default())).id();

    let mut part = |name: &'static str, parent, shape: Mesh, colour: Color, at: [f32; 3]| {
        let looks = (Mesh3d(meshes.add(shape)), MeshMaterial3d(materials.add(colour)));
        let place = Transform::from_translation(at.into());
        commands.spawn((Name::new(name), ChildOf(parent), place, looks)).id()
    };
    let (red, skin) = (Color::srgb(0.8, 0.2, 0.2), Color::srgb(0.8, 0.6, 0.5));
    let body = part("Body", guide, Cuboid::new(0.5, 1.4, 0.25).into(), red, [0.0, 0.7, 0.0]);
    let head = part("Head", body, Cuboid::from_length(0.36).into(), skin, [0.0, 0.9, 0.0]);
    for (name, x) in [("LeftEye", 0.08), ("RightEye", -0.08)] {
        let eye = part(name, head, Sphere::new(0.06).into(), Color::WHITE, [x, 0.03, 0.17]);
        part("Pupil", eye, Sphere::new(0.03).into(), Color::BLACK, [0.0, 0.0, 0.04]);
    }
    Ok(())
}
