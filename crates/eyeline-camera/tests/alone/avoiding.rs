//! What holds for an avoiding camera in any clutter, and what its view tells a game.

use eyeline_camera::*;
use eyeline_math::*;

use crate::IDLE;

fn chase() -> OrbitSettings {
    let collision = CollisionSettings::default().with_avoid(AvoidSettings::default());
    OrbitSettings::default().with_radius(3.5).with_height(1.5).with_collision(collision)
}

/// A floor, a low roof over half of it, and posts and thin walls at any angle.
fn clutter(random: &mut Random) -> Level {
    let mut solids = vec![
        Solid::cuboid([-60.0, -1.0, -60.0], [60.0, 0.0, 60.0]),
        Solid::cuboid([0.0, 2.3, -60.0], [60.0, 2.4, 60.0]),
    ];
    for _ in 0..90 {
        let mut size = |least, most| random.between(least, most) as f32;
        let (half, at) = (
            Vec3::new(size(0.05, 2.0), 3.0, size(0.02, 0.4)),
            [size(-15.0, 15.0), 3.0, size(-15.0, 15.0)],
        );
        let turn = Orientation::degrees(random.between(0.0, 180.0), 0.0, 0.0).rotation();
        solids.push(Solid::cuboid(-half, half).carried_by(Pose::new(at, turn)));
    }
    solids.retain(|it| it.nearest(Vec3::Y, 0.6).is_none());
    Level::new(solids, Vec::new())
}

#[test]
fn whatever_the_player_does_it_never_pops_or_crosses_a_wall() {
    for seed in 0..12 {
        let mut random = Random::new(seed, "play");
        let level = clutter(&mut random);
        let body = WalkerSettings::default().with_speed(4.0).with_solid(SolidSettings::default());
        let (mut hero, mut camera) =
            (Walker::new(body).unwrap(), Orbit::new(chase(), Vec3::ZERO).unwrap());
        let (mut view, mut feet) = (camera.update(0.01, Vec3::ZERO, IDLE(), &level), Vec3::ZERO);
        let (mut intent, mut steered) = (IDLE(), Angle::ZERO);
        for frame in 0..900 {
            if frame % 45 == 0 {
                let turn = if random.chance(0.5) { random.between(-150.0, 150.0) } else { 0.0 };
                intent = IDLE()
                    .with_movement([
                        random.between(-1.0, 1.0) as f32,
                        random.between(-0.5, 1.0) as f32,
                    ])
                    .with_look_rate(TurnRate::degrees_per_second(turn, 0.0, 0.0));
            }
            let (last, last_feet, heading) = (view, feet, (view.heading(), Angle::ZERO));
            feet = hero.update_in(1.0 / 60.0, intent, heading, Pose::IDENTITY, &level).position;
            view = camera.update(1.0 / 60.0, feet, intent, &level);
            steered += intent.look_rate.yaw * (1.0 / 60.0);

            let place = format!("seed {seed}, frame {frame}");
            let step = (view.position - feet).distance(last.position - last_feet);
            assert!(step < 0.25, "{place}: {step} m");
            assert_eq!(level.sweep(last.position, view.position, 0.0), None, "{place}");
            assert!(view.distance().unwrap() > 0.4, "{place}");
            let screen = view.world_to_screen(feet + Vec3::Y * 1.5).unwrap();
            assert!(screen.abs().max_element() < 1.0, "{place}: {screen}");
            // Its swings leave the stick's forward where the player put it.
            assert!((view.heading() - steered).abs().to_degrees() < 1e-6, "{place}");
        }
    }
}

#[test]
fn it_starts_on_its_subjects_side_of_a_wall() {
    let wall = Solid::cuboid([-9.0, -9.0, 1.5], [9.0, 9.0, 1.6]);
    let view = Orbit::new(chase(), Vec3::ZERO).unwrap().update(0.01, Vec3::ZERO, IDLE(), &wall);
    assert!(view.position.z < 1.31, "{}", view.position);
}

#[test]
fn in_the_open_it_changes_nothing() {
    let mut cameras =
        [chase(), chase().with_collision(None)].map(|it| Orbit::new(it, Vec3::ZERO).unwrap());
    let intent = IDLE().with_look_rate(TurnRate::degrees_per_second(120.0, -10.0, 0.0));
    for frame in 0..200 {
        let target = Vec3::X * frame as f32 * 0.1;
        let [avoiding, plain] =
            cameras.each_mut().map(|it| it.update(0.021, target, intent, &OpenSpace));
        assert!(avoiding.position.abs_diff_eq(plain.position, 1e-4), "frame {frame}");
        assert_eq!(avoiding.angles, plain.angles);
    }
}

#[test]
fn the_view_says_how_close_it_is_and_what_hides_the_subject() {
    let plain = CollisionSettings::default().with_ignore_seconds(1.0);
    let mut camera = Orbit::new(chase().with_collision(plain), Vec3::ZERO).unwrap();
    let view = camera.update(0.1, Vec3::ZERO, IDLE(), &OpenSpace);
    assert_eq!((view.distance(), view.closeness(), view.hidden_by()), (Some(3.5), 0.0, None));

    let post = Solid::cuboid([-0.1, 0.0, 2.0], [0.1, 3.0, 2.2]);
    crate::near(
        camera.update(0.1, Vec3::ZERO, IDLE(), &post).hidden_by().unwrap(),
        [0.0, 1.5, 2.2],
    );

    // At 0.75 m it is half way from twice the usual 0.5 m to that.
    let wall = Solid::cuboid([-9.0, 0.0, 0.95], [9.0, 9.0, 9.0]);
    let view = camera.update(0.1, Vec3::ZERO, IDLE(), &wall);
    assert!((view.closeness() - 0.5).abs() < 0.01 && view.hidden_by().is_none(), "{view:?}");
}

#[test]
fn along_a_colonnade_it_stays_in_and_posts_only_pass() {
    for (speed, gap, width) in
        [2.0, 3.0, 4.0].into_iter().flat_map(|it| [(it, 1.2, 0.6), (it, 1.8, 1.0), (it, 1.8, 0.2)])
    {
        let pillar =
            |index: u8| Solid::sphere([4.0 + 2.0 * f32::from(index), 1.5, gap], width / 2.0);
        let level = Level::new((0..20).map(pillar).collect(), Vec::new());
        let mut camera = Orbit::new(chase(), Vec3::ZERO).unwrap();
        for frame in 0..540 {
            let x = speed * frame as f32 / 60.0;
            let view = camera.update(1.0 / 60.0, Vec3::X * x, IDLE(), &level);
            // It keeps its radius from the front of the row.
            let expected = if width < 0.4 { 3.5 } else { gap - width / 2.0 - 0.2 };
            let is_steady =
                (view.position.z - expected).abs() < 0.1 && (view.position.x - x).abs() < 0.1;
            assert!(x < 10.0 || is_steady, "{speed} m/s, {width} m wide: {} at {x}", view.position);
        }
    }
}

#[test]
fn a_blend_from_the_feet_to_the_head_is_no_cut() {
    let floor = Mesh::new(
        "",
        vec![[[0.0, 0.0, -99.0], [-99.0, 0.0, 99.0], [99.0, 0.0, 99.0]].map(Vec3::from)],
    )
    .unwrap();
    let views = [0.0, 1.5].map(|height| {
        let settings = chase().with_height(height).with_pitch(Angle::degrees(-30.0));
        Orbit::new(settings, Vec3::ZERO).unwrap().update(0.1, Vec3::ZERO, IDLE(), &floor)
    });
    let cameras = [("feet".to_owned(), 1), ("head".to_owned(), 0)];
    let mut screen = Director::new(DirectorSettings::default().with_cameras(cameras)).unwrap();
    screen.update(0.1, &views, &floor);
    screen.set_priority("head", 2);
    let half_way = (0..30).map(|_| screen.update(1.0 / 60.0, &views, &floor)).last().unwrap();
    assert!((half_way.position.y - 2.5).abs() < 0.01, "{}", half_way.position);
}
