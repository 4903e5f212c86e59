//! One frame of each camera and of each recipe in the manual, beside dolly's rig for the same job.
//!
//! Collision is off, since dolly has none. Where dolly lacks a driver, its side has the few lines
//! that a game would write instead.

use std::hint::black_box;

use dolly::prelude::{Arm, CameraRig, LookAt, Position, RightHanded, Rotation, Smooth, YawPitch};
use dolly::rig::CameraRigBuilder;
use eyeline_camera::*;
use eyeline_math::glam::camera::rh::view::look_to_mat4;
use eyeline_math::{Angle, OpenSpace, Orientation, Quat, Vec2, Vec3};

use crate::play::*;
use crate::race::{Goal, Races};

const PLAIN: Goal = Goal::AtMost(0.5);
const RECIPE: Goal = Goal::AtMost(4.0);

type Rig = CameraRig<RightHanded>;

pub fn all(races: &mut Races) {
    let plain = [first_person, orbit, tracking, view_matrix];
    let action =
        [shooter, framing, third_person, aiming, eased_aim, lock_on, vehicle, line_of_stages];
    let others = [side_scroller, strategy, model_viewer, rooms, cutscene, dialogue];
    plain.iter().chain(&action).chain(&others).for_each(|race| race(races));
}

/// A call of either side runs every frame of the play, so that rare and slow frames count too.
fn race<A, B>(
    races: &mut Races,
    (name, goal): (&str, Goal),
    play: &[Moment],
    mut ours: impl FnMut(f64, &Moment) -> A,
    mut theirs: impl FnMut(f32, &Moment) -> B,
) {
    races.run(
        &format!("camera: {name}, dolly"),
        goal,
        play.len(),
        || play.iter().for_each(|now| _ = black_box(&ours(black_box(DT), now))),
        || play.iter().for_each(|now| _ = black_box(&theirs(black_box(DT as f32), now))),
    );
}

fn rig(position: impl Into<Vec3>) -> CameraRigBuilder<RightHanded> {
    Rig::builder().with(Position::new(position.into().to_array()))
}

fn place(rig: &mut Rig, position: Vec3) {
    rig.driver_mut::<Position>().position = position.to_array().into();
}

fn aim(rig: &mut Rig, target: Vec3) {
    rig.driver_mut::<LookAt>().target = target.to_array().into();
}

fn steer<'a>(rig: &'a mut Rig, now: &Moment) -> &'a mut YawPitch {
    let (angles, (yaw, pitch)) = (rig.driver_mut::<YawPitch>(), now.turn());
    angles.rotate_yaw_pitch(yaw, pitch);
    angles
}

fn right_of(rig: &Rig) -> Vec3 {
    rig.final_transform.right::<[f32; 3]>().into()
}

/// The stick's direction on the ground.
fn stride(rig: &Rig, now: &Moment) -> Vec3 {
    let (right, movement) = (right_of(rig), now.intent.movement.clamp_length_max(1.0));
    right * movement.x + Vec3::Y.cross(right) * movement.y
}

#[inline(always)]
fn walk(rig: &mut Rig, dt: f32, now: &Moment) {
    steer(rig, now);
    let step = stride(rig, now) * 1.4 * dt;
    rig.driver_mut::<Position>().translate(step.to_array());
}

fn look_at() -> LookAt {
    LookAt::new([0.0, 0.0, -1.0])
}

fn chase_rig() -> CameraRigBuilder<RightHanded> {
    let rig = rig(Vec3::ZERO).with(Smooth::new_position(1.0)).with(YawPitch::new());
    rig.with(Arm::new([0.0, 0.0, 4.0]))
}

fn chase(radius: f32) -> OrbitSettings {
    let settings = OrbitSettings::default().with_radius(radius).with_pitch(Angle::degrees(-12.0));
    settings.with_height(1.5).with_follow_half_life(0.1)
}

fn new_orbit(settings: OrbitSettings) -> Orbit {
    Orbit::new(settings, Vec3::ZERO).unwrap()
}

fn director(cameras: [&str; 2]) -> DirectorSettings {
    DirectorSettings::default().with_cameras(cameras.map(|name| (name.to_owned(), 0)))
}

fn lens(degrees: f64) -> Lens {
    Lens::default().with_fov(FieldOfView::Vertical(Angle::degrees(degrees)))
}

const HEAD: Vec3 = Vec3::new(0.0, 1.5, 0.0);

fn first_person(races: &mut Races) {
    for (name, input) in [("mouse", mouse as fn(_) -> _), ("stick", stick)] {
        let mut ours = FirstPerson::new(FirstPersonSettings::default()).unwrap();
        let mut theirs = rig(Vec3::ZERO).with(YawPitch::new()).build();
        race(
            races,
            (&format!("FirstPerson with a {name}"), PLAIN),
            &play(runner, input),
            |dt, now| ours.update(dt, now.intent),
            |dt, now| {
                walk(&mut theirs, dt, now);
                theirs.update(dt)
            },
        );
    }
}

fn orbit(races: &mut Races) {
    let (mut ours, mut theirs) = (new_orbit(chase(4.0)), chase_rig().build());
    race(
        races,
        ("Orbit with a stick", PLAIN),
        &play(runner, stick),
        |dt, now| ours.update(dt, now.pose.position, now.intent, &OpenSpace),
        |dt, now| {
            steer(&mut theirs, now);
            place(&mut theirs, now.pose.position + HEAD);
            theirs.update(dt)
        },
    );
}

fn tracking(races: &mut Races) {
    let mut ours = Tracking::new(TrackingSettings::default(), passer_by(0.0)).unwrap();
    let mut theirs = rig(Vec3::ZERO).with(look_at().tracking_smoothness(1.0)).build();
    race(
        races,
        ("Tracking", PLAIN),
        &play(passer_by, no_input),
        |dt, now| ours.update(dt, now.pose.position),
        |dt, now| {
            aim(&mut theirs, now.pose.position);
            theirs.update(dt)
        },
    );
}

fn view_matrix(races: &mut Races) {
    let (eye, angles) = (Vec3::new(1.0, 2.0, 3.0), Orientation::degrees(130.0, -20.0, 0.0));
    let radians = [130.0_f32, -20.0].map(f32::to_radians);
    races.run(
        "camera: a view matrix, glam's look-to",
        Goal::AtMost(0.67),
        1,
        || black_box(&angles).basis().view_matrix(*black_box(&eye)),
        || {
            let [(sy, cy), (sp, cp)] = black_box(&radians).map(f32::sin_cos);
            look_to_mat4(*black_box(&eye), Vec3::new(-sy * cp, sp, -cy * cp), Vec3::Y)
        },
    );
}

/// The manual's shooter gives its camera the settings anew in every frame, for the sake of the lens.
fn shooter(races: &mut Races) {
    let mut ours = FirstPerson::new(FirstPersonSettings::default()).unwrap();
    let mut theirs = rig(Vec3::ZERO).with(YawPitch::new()).build();
    let fov = |now: &Moment| if now.time % 4.0 > 2.0 { 25.0 } else { 60.0 };
    race(
        races,
        ("shooter", RECIPE),
        &play(runner, mouse),
        |dt, now| {
            ours.set_settings(ours.settings().clone().with_lens(lens(fov(now)))).unwrap();
            ours.update(dt, now.intent)
        },
        |dt, now| {
            walk(&mut theirs, dt, now);
            (theirs.update(dt), fov(now))
        },
    );
}

/// A dead zone for dolly: the point that it aims at is dragged along by the subject.
fn drag(point: &mut Vec3, subject: Vec3, slack: f32) -> Vec3 {
    *point = subject + (*point - subject).clamp_length_max(slack);
    *point
}

fn framing(races: &mut Races) {
    framing_with(races, "Tracking with framing", 0.1);
    // So slow a camera is dragged along by the edge of its soft zone, which has no closed form.
    framing_with(races, "Tracking, dragged by its soft zone", 0.5);
}

fn framing_with(races: &mut Races, name: &str, half_life: f64) {
    let framing = FramingSettings::default().with_screen([-0.3, -0.1]).with_dead_zone([0.1, 0.1]);
    let settings = TrackingSettings::default()
        .with_half_life(half_life)
        .with_framing(framing.with_soft_zone(Vec2::splat(0.3)));
    let mut ours = Tracking::new(settings, passer_by(0.0)).unwrap();
    let mut theirs = rig(Vec3::ZERO).with(look_at().tracking_smoothness(1.0)).build();
    let mut point = Vec3::ZERO;
    race(
        races,
        (name, RECIPE),
        &play(passer_by, no_input),
        |dt, now| ours.update(dt, now.pose.position),
        |dt, now| {
            let distance = now.pose.position.length();
            let aside = (right_of(&theirs) * 0.3 + Vec3::Y * 0.06) * distance;
            aim(&mut theirs, drag(&mut point, now.pose.position, 0.1 * distance) + aside);
            theirs.update(dt)
        },
    );
}

fn third_person(races: &mut Races) {
    let settings = chase(3.5).with_shoulder([0.4, 0.0]).with_look_ahead(Some(Default::default()));
    let settings = settings.with_follow_half_lives(Vec3::new(0.05, 0.2, 0.1));
    let mut ours = new_orbit(settings.with_recenter(RecenterSettings::default()));
    let (mut theirs, mut idle) = (chase_rig().build(), 0.0);
    race(
        races,
        ("third person", RECIPE),
        &play(runner, stick_at_times),
        |dt, now| ours.update(dt, now.pose.position, now.intent, &OpenSpace),
        |dt, now| {
            let angles = steer(&mut theirs, now);
            idle = if now.turn() == (0.0, 0.0) { idle + dt } else { 0.0 };
            if idle > 1.5 {
                let gap =
                    (-now.velocity.x).atan2(-now.velocity.z).to_degrees() - angles.yaw_degrees;
                let gap = (gap + 180.0).rem_euclid(360.0) - 180.0;
                angles.rotate_yaw_pitch(gap * (1.0 - (-dt / 0.6).exp2()), 0.0);
            }
            place(&mut theirs, now.pose.position + HEAD + now.velocity.with_y(0.0) * 0.3);
            theirs.update(dt)
        },
    );
}

fn aiming(races: &mut Races) {
    let near = ShotChange::default().with_distance(0.4).with_wider(10.0);
    let by_pitch = [(0.0, ShotChange::default()), (50.0, near)];
    let sights = chase(1.4).with_shoulder([0.5, 0.0]).with_lens(lens(38.0));
    let mut cameras = [chase(3.5).with_by_pitch(by_pitch), sights].map(new_orbit);
    let blend = BlendSettings::default().with_seconds(0.25);
    let mut screen = Director::new(director(["chase", "sights"]).with_blend(blend)).unwrap();
    let mut shake = Shake::new(ShakeSettings::default(), 0).unwrap();
    let (mut theirs, mut share, mut recoil) = (chase_rig().build(), 0.0_f32, 0.0_f32);
    let (aims, fires) = (|now: &Moment| now.time % 4.0 > 2.0, |now: &Moment| now.time == 3.0);
    race(
        races,
        ("aiming", RECIPE),
        &play(runner, stick),
        |dt, now| {
            screen.set_priority("sights", if aims(now) { 1 } else { -1 });
            if fires(now) {
                shake.impulse(1.0);
            }
            let views = cameras
                .each_mut()
                .map(|camera| camera.update(dt, now.pose.position, now.intent, &OpenSpace));
            shake.update(dt, screen.update(dt, &views, &OpenSpace), &OpenSpace)
        },
        |dt, now| {
            let raised = (steer(&mut theirs, now).pitch_degrees / 50.0).clamp(0.0, 1.0);
            share = (share + if aims(now) { 4.0 * dt } else { -4.0 * dt }).clamp(0.0, 1.0);
            let arm = (Vec3::Z * (3.5 - 2.1 * raised)).lerp(Vec3::new(0.5, 0.0, 1.4), share);
            theirs.driver_mut::<Arm>().offset = arm.to_array().into();
            recoil = if fires(now) { 0.05 } else { recoil * (-dt / 0.12).exp2() };
            place(&mut theirs, now.pose.position + HEAD);
            let mut view = theirs.update(dt);
            view.position.y += recoil * (now.time * 56.0).sin();
            (view, (60.0 + 10.0 * raised) * (1.0 - share) + 38.0 * share)
        },
    );
}

fn eased_aim(races: &mut Races) {
    let far = chase(3.5).with_zoom_half_life(0.08).with_ease_changes(true);
    let near = far.clone().with_radius(1.4).with_height(1.6).with_shoulder([0.5, 0.0]);
    let (mut ours, settings) = (new_orbit(far.clone()), [far, near.with_lens(lens(38.0))]);
    let (mut theirs, mut share, mut aimed) = (chase_rig().build(), 0.0_f32, false);
    let aims = |now: &Moment| now.time % 4.0 > 2.0;
    race(
        races,
        ("one orbit that eases into an aim", RECIPE),
        &play(runner, stick),
        |dt, now| {
            if std::mem::replace(&mut aimed, aims(now)) != aimed {
                ours.set_settings(settings[usize::from(aimed)].clone()).unwrap();
            }
            ours.update(dt, now.pose.position, now.intent, &OpenSpace)
        },
        |dt, now| {
            steer(&mut theirs, now);
            share += (f32::from(aims(now)) - share) * (1.0 - (-dt / 0.08).exp2());
            let arm = (Vec3::Z * 3.5).lerp(Vec3::new(0.5, 0.1, 1.4), share);
            theirs.driver_mut::<Arm>().offset = arm.to_array().into();
            place(&mut theirs, now.pose.position + HEAD);
            (theirs.update(dt), 60.0 - 22.0 * share)
        },
    );
}

fn lock_on(races: &mut Races) {
    let lock_on = LockOnSettings::default().with_max_speed(150.0);
    let mut ours = new_orbit(chase(4.5).with_lock_on(lock_on));
    let theirs = rig(Vec3::ZERO).with(YawPitch::new().pitch_degrees(-12.0));
    let theirs = theirs.with(Smooth::new_position_rotation(1.0, 1.5));
    let theirs = theirs.with(Arm::new([0.0, 0.0, 4.5]));
    let mut theirs = theirs.with(look_at().tracking_smoothness(1.5)).build();
    race(
        races,
        ("lock-on", RECIPE),
        &play(runner, no_input),
        |dt, now| ours.step(dt, &Context::new(&[Subject::at(now.pose)]).with_lock(now.foe)),
        |dt, now| {
            let (hero, apart) = (now.pose.position + HEAD, now.foe - now.pose.position);
            theirs.driver_mut::<YawPitch>().yaw_degrees =
                (-apart.x).atan2(-apart.z).to_degrees() + 15.0;
            place(&mut theirs, hero);
            aim(&mut theirs, hero + apart * 0.3);
            theirs.update(dt)
        },
    );
}

fn vehicle(races: &mut Races) {
    let by_speed = [(5.0, ShotChange::default()), (25.0, ShotChange::default().with_wider(15.0))];
    let settings = chase(5.5).with_heading(HeadingSettings::default().with_pitch(0.3));
    let settings = settings.with_recenter(RecenterSettings::default().with_delay(0.5));
    let mut ours = new_orbit(settings.with_max_lag(2.0).with_by_speed(by_speed));
    let theirs = rig(Vec3::ZERO).with(Rotation::default());
    let theirs = theirs.with(Smooth::new_position_rotation(1.0, 2.0));
    let mut theirs = theirs.with(Arm::new([0.0, 2.3, 5.4])).with(look_at()).build();
    let (mut glance, mut idle) = (0.0_f32, 0.0);
    race(
        races,
        ("vehicle", RECIPE),
        &play(car, stick_at_times),
        |dt, now| ours.step(dt, &Context::new(&[Subject::at(now.pose)]).with_intent(now.intent)),
        |dt, now| {
            idle = if now.turn() == (0.0, 0.0) { idle + dt } else { 0.0 };
            glance = if idle > 0.5 { glance * (-dt / 0.6).exp2() } else { glance + now.turn().0 };
            let rotation = now.pose.rotation * Quat::from_rotation_y(glance.to_radians());
            theirs.driver_mut::<Rotation>().rotation = rotation.to_array().into();
            place(&mut theirs, now.pose.position);
            aim(&mut theirs, now.pose.position + HEAD);
            (theirs.update(dt), 60.0 + 0.75 * (now.velocity.length() - 5.0).clamp(0.0, 20.0))
        },
    );
}

fn line_of_stages(races: &mut Races) {
    let frame = Frame::new(FrameSettings::default().with_dead_zone([0.1, 0.1])).unwrap();
    let confine = Confine::new(ConfineSettings::default().with_max([99.0, 2.5, 99.0])).unwrap();
    let shake = Shake::new(ShakeSettings::default().with_noise_degrees(0.5), 0).unwrap();
    let mut ours = new_orbit(chase(4.0)).then(frame).with_subjects(1..2).then(confine).then(shake);
    let mut theirs = chase_rig().with(look_at().tracking_smoothness(1.0)).build();
    let mut point = Vec3::ZERO;
    race(
        races,
        ("a line of stages", RECIPE),
        &play(runner, stick_at_times),
        |dt, now| {
            let subjects = [Subject::at(now.pose), Subject::at(now.foe)];
            ours.step(dt, &Context::new(&subjects).with_intent(now.intent))
        },
        |dt, now| {
            steer(&mut theirs, now);
            place(&mut theirs, now.pose.position + HEAD);
            let noise = Vec3::new(3.1, 4.3, 5.9).map(|pace| (now.time * pace).sin()) * 0.1;
            aim(&mut theirs, drag(&mut point, now.foe, 1.0) + noise);
            let mut view = theirs.update(dt);
            view.position.y = view.position.y.min(2.5);
            view
        },
    );
}

fn side_scroller(races: &mut Races) {
    let in_picture = ConfineSettings::default().with_picture(true).with_slowing(1.5);
    let outline = [(0, -3), (36, -3), (36, -11), (64, -11), (64, 9), (0, 9)];
    let outline = outline.map(|(x, y): (i8, i8)| Vec3::new(x.into(), y.into(), 0.0));
    for (name, confine) in [
        ("a box", in_picture.clone().with_min([0.0, -3.0, 0.0]).with_max([64.0, 9.0, 0.0])),
        ("a polygon", in_picture.with_polygon(outline)),
    ] {
        let settings = FollowSettings::default()
            .with_height(1.0)
            .with_lens(Lens::default().with_fov(FieldOfView::Orthographic(9.0)))
            .with_dead_zone([0.08, 0.2])
            .with_soft_zone(Vec2::splat(0.6))
            .with_look_ahead(LookAheadSettings::default().with_seconds(0.6).with_ease(0.2));
        let mut ours = (Follow::new(settings, jumper(0.0)).unwrap())
            .then(Confine::new(confine).unwrap())
            .then(PixelSnap::new(PixelSnapSettings::default()).unwrap());
        let theirs = rig(Vec3::ZERO).with(Smooth::new_position(1.5));
        let (mut theirs, mut point) = (theirs.with(Arm::new([0.0, 1.0, 10.0])).build(), Vec3::ZERO);
        race(
            races,
            (&format!("side-scroller in {name}"), RECIPE),
            &play(jumper, no_input),
            |dt, now| ours.step(dt, &Context::new(&[Subject::at(now.pose)])),
            |dt, now| {
                let led = now.pose.position + Vec3::X * (now.velocity.x * 0.6).clamp(-3.0, 3.0);
                let (min, max) = (Vec3::new(8.0, 0.5, 0.0), Vec3::new(56.0, 3.5, 0.0));
                place(&mut theirs, drag(&mut point, led, 0.7).clamp(min, max));
                let mut view = theirs.update(dt);
                let position = Vec3::from(<[f32; 3]>::from(view.position));
                view.position = ((position * 32.0).round() / 32.0).to_array().into();
                view
            },
        );
    }
}

/// Zooms a rig of dolly's by the wheel, and returns how far its centre moves toward the cursor.
fn zoom(rig: &mut Rig, radius: &mut f32, now: &Moment) -> Vec3 {
    if now.intent.zoom == 0.0 {
        return Vec3::ZERO;
    }
    let before = std::mem::replace(radius, *radius * 1.1_f32.powf(-now.intent.zoom as f32));
    rig.driver_mut::<Arm>().offset.z = *radius;
    let (right, cursor) = (right_of(rig), now.intent.cursor * (before - *radius));
    right * cursor.x + Vec3::Y.cross(right) * cursor.y
}

/// A rig whose arm is smoothed, for a zoom that eases.
fn zooming_rig(radius: f32) -> Rig {
    let rig = rig(Vec3::ZERO).with(YawPitch::new().pitch_degrees(-55.0));
    rig.with(Arm::new([0.0, 0.0, radius])).with(Smooth::new_position(1.0)).build()
}

fn strategy(races: &mut Races) {
    let settings = OrbitSettings::default().with_radius(40.0).with_pitch(Angle::degrees(-55.0));
    let settings = settings.with_ground_pan(GroundPanSettings::default()).with_zoom_half_life(0.08);
    let (min, max) = (Vec3::new(-60.0, 0.0, -60.0), Vec3::new(60.0, 200.0, 90.0));
    let confine = ConfineSettings::default().with_min(min).with_max(max).with_slowing(4.0);
    let mut ours = new_orbit(settings.with_zoom_to_cursor(true).with_turn_about_cursor(true))
        .then(Confine::new(confine.with_keep_subject(false)).unwrap());
    let (mut theirs, mut centre, mut radius) = (zooming_rig(40.0), Vec3::ZERO, 40.0);
    race(
        races,
        ("strategy map", RECIPE),
        &play(runner, map_input),
        |dt, now| ours.step(dt, &Context::new(&[]).with_intent(now.intent)),
        |dt, now| {
            steer(&mut theirs, now);
            centre += stride(&theirs, now) * radius * dt + zoom(&mut theirs, &mut radius, now);
            centre = centre.clamp(min, max);
            place(&mut theirs, centre);
            theirs.update(dt)
        },
    );
}

fn model_viewer(races: &mut Races) {
    let mut ours =
        new_orbit(OrbitSettings::default().with_zoom_to_cursor(true).with_zoom_half_life(0.05));
    let (mut theirs, mut centre, mut radius) = (zooming_rig(4.0), Vec3::ZERO, 4.0);
    race(
        races,
        ("model viewer", RECIPE),
        &play(runner, map_input),
        |dt, now| ours.update(dt, Vec3::ZERO, now.intent, &OpenSpace),
        |dt, now| {
            steer(&mut theirs, now);
            centre += zoom(&mut theirs, &mut radius, now);
            place(&mut theirs, centre);
            theirs.update(dt)
        },
    );
}

fn cut() -> BlendSettings {
    BlendSettings::default().with_seconds(0.0)
}

fn rooms(races: &mut Races) {
    let (min, max) = (Vec3::new(0.0, -1.0, -8.0), Vec3::new(12.0, 4.0, 8.0));
    let zone = Zone::default().with_camera("hall").with_min(min).with_max(max);
    let settings = director(["chase", "hall"]).with_subject("hero").with_zones([zone]);
    let mut screen = Director::new(settings.with_blend(cut())).unwrap();
    let (corner, middle) = (Vec3::new(4.0, 3.5, -8.0), Vec3::new(0.0, 1.0, -4.0));
    let hall = LockedOffSettings::default().with_position(corner).with_look_at(middle);
    let (mut follower, hall) = (new_orbit(chase(3.0)), LockedOff::new(hall).unwrap());
    let mut theirs = chase_rig().build();
    let their_hall = rig(corner).with(LookAt::new(middle.to_array())).build();
    race(
        races,
        ("cameras in rooms", RECIPE),
        &play(runner, stick_at_times),
        |dt, now| {
            let view = follower.update(dt, now.pose.position, now.intent, &OpenSpace);
            let subjects = [view.into(), hall.view().into(), Subject::at(now.pose)];
            screen.step(dt, &Context::new(&subjects))
        },
        |dt, now| {
            steer(&mut theirs, now);
            place(&mut theirs, now.pose.position + HEAD);
            let (view, hero) = (theirs.update(dt), now.pose.position);
            if hero.clamp(min, max) == hero { their_hall.final_transform } else { view }
        },
    );
}

fn cutscene(races: &mut Races) {
    let points = [[-8.0, 7.0, 8.0], [-5.0, 3.0, 2.0], [-1.0, 1.7, 0.0]].map(Vec3::from);
    let aims = [Vec3::new(0.0, 5.0, -6.0), Vec3::new(1.0, 1.5, -4.0)];
    let key = |point: f64, aim: Vec3, roll: f64, fov: f64| {
        let key = RailKey::default().with_point(point).with_time(2.0 * point).with_look_at(aim);
        key.with_roll(Angle::degrees(roll)).with_fov(lens(fov).fov)
    };
    let keys = [key(0.0, aims[0], 8.0, 60.0), key(2.0, aims[1], 0.0, 35.0)];
    let settings = RailSettings::default().with_points(points).with_travel(Travel::Keyed);
    let mut ours = Rail::new(settings.with_keys(keys), None).unwrap();
    let mut theirs = rig(Vec3::ZERO).with(look_at()).build();
    race(
        races,
        ("a keyed rail", RECIPE),
        &play(runner, no_input)[..240],
        |dt, now| {
            if now.time == 0.0 {
                ours.restart();
            }
            ours.update(dt, None)
        },
        |dt, now| {
            let t = now.time / 4.0;
            let t = t * t * (3.0 - 2.0 * t);
            place(&mut theirs, points[0].lerp(points[1], t).lerp(points[1].lerp(points[2], t), t));
            aim(&mut theirs, aims[0].lerp(aims[1], t));
            let rotation = Quat::from_array(theirs.update(dt).rotation.into());
            let roll = Quat::from_rotation_z((8.0 - 8.0 * t).to_radians());
            (theirs.final_transform.position, rotation * roll, 60.0 - 25.0 * t)
        },
    );
}

fn dialogue(races: &mut Races) {
    let shot = |beside| TwoShot::new(TwoShotSettings::default().with_beside(beside), HEAD, -HEAD);
    let mut shots = [0.55, -0.55].map(|beside| shot(beside).unwrap());
    let mut screen = Director::new(director(["one", "other"]).with_blend(cut())).unwrap();
    let their_shot = || {
        let rig = rig(Vec3::ZERO).with(Smooth::new_position(2.0));
        rig.with(look_at().tracking_smoothness(2.0)).build()
    };
    let mut theirs = [their_shot(), their_shot()];
    let heads = |now: &Moment| [now.pose.position * 0.1 + HEAD, now.foe * 0.2 + HEAD];
    let speaker = |now: &Moment| usize::from(now.time % 6.0 > 3.0);
    race(
        races,
        ("dialogue", RECIPE),
        &play(runner, no_input),
        |dt, now| {
            screen.set_priority("other", 2 * speaker(now) as i32 - 1);
            let heads = heads(now);
            let views = [0, 1].map(|near| shots[near].update(dt, heads[near], heads[1 - near]));
            screen.update(dt, &views, &OpenSpace)
        },
        |dt, now| {
            let heads = heads(now);
            for (index, (rig, beside)) in theirs.iter_mut().zip([0.55, -0.55]).enumerate() {
                let (near, far) = (heads[index], heads[1 - index]);
                let back = (near - far).with_y(0.0).normalize_or_zero();
                place(rig, near + back * 1.1 + Vec3::Y.cross(back) * beside);
                aim(rig, near.lerp(far, 0.7));
                rig.update(dt);
            }
            theirs[speaker(now)].final_transform
        },
    );
}
