mod guide;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use eyeline_bevy::eyeline::settings::from_str;
use eyeline_bevy::prelude::*;

fn main() -> Result {
    let controls = from_str("(mouse: (look_button: MouseLeft))")?;
    App::new()
        .add_plugins((DefaultPlugins, EyelinePlugin::default().with_controls(controls)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, spawn)
        .add_systems(Startup, guide::spawn)
        .run();
    Ok(())
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let sun = Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 2000.0, ..default() }, sun));

    // The floor and a wall.
    for (shape, place, colour) in [
        (Cuboid::new(40.0, 1.0, 40.0), Vec3::new(0.0, -0.5, 0.0), Color::srgb(0.4, 0.6, 0.4)),
        (Cuboid::new(1.0, 3.0, 4.0), Vec3::new(2.5, 1.5, -3.0), Color::srgb(0.7, 0.6, 0.5)),
    ] {
        commands.spawn((
            Obstacle::from(shape),
            Transform::from_translation(place),
            Mesh3d(meshes.add(shape)),
            MeshMaterial3d(materials.add(colour)),
        ));
    }

    let walker: Walker = include_str!("../assets/hero.ron").parse()?;
    commands.spawn((
        Name::new("hero"),
        walker,
        Mesh3d(meshes.add(Mesh::from(Capsule3d::new(0.3, 1.2)).translated_by(Vec3::Y * 0.9))),
        MeshMaterial3d(materials.add(Color::srgb(0.2, 0.4, 0.9))),
        children![(Name::new("hero's face"), Transform::from_xyz(0.0, 1.6, 0.0))],
    ));

    let rig: CameraRig = include_str!("../assets/chase.ron").parse()?;
    commands.spawn((Name::new("chase"), rig, Camera3d::default(), Tonemapping::None));
    Ok(())
}
