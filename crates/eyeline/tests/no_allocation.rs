//! A running stage allocates nothing.
#![allow(unsafe_code, reason = "counting allocations takes an allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use eyeline::prelude::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_crowd_on_a_skeleton_allocates_nothing() {
    let bone = |name: &str, parent, at: [f32; 3]| {
        Joint::new(name, parent, JointPose { translation: at.into(), ..JointPose::default() })
    };
    let bones = vec![
        bone("Spine", None, [0.0, 1.0, 0.0]),
        bone("Neck", Some(0), [0.0, 0.45, 0.0]),
        bone("Head", Some(1), [0.0, 0.1, 0.0]),
        bone("LeftEye", Some(2), [0.03, 0.07, 0.08]),
        bone("RightEye", Some(2), [-0.03, 0.07, 0.08]),
    ];
    let skeleton =
        Skeleton::new(bones, vec!["eyeBlinkLeft".into(), "eyeBlinkRight".into()]).unwrap();
    let (armature, rest) = (Armature::detect(&skeleton).unwrap(), skeleton.rest_pose());
    let mut crowd = Crowd::new(GazeSettings::instructor(), armature.rig(), 0..4).unwrap();
    let mut people = vec![(rest.clone(), GazePose::default()); 4];
    let (mut together, mut joints) = (crowd.clone(), vec![rest.clone(); 4]);
    let mut poses = [GazePose::default(); 4];

    let before = ALLOCATIONS.get();
    for frame in 0..600 {
        let target = Target::point(frame / 90, [(frame % 200) as f32 / 50.0 - 2.0, 1.0, -2.0]);
        crowd.for_each(&mut people, |mut member, (joints, last)| {
            member.set_detail(if frame < 400 { Detail::Full } else { Detail::HeadOnly });
            joints.copy_from_slice(&rest);
            let posture = armature.posture(joints, last);
            *last = member.update(1.0 / 60.0, Pose::IDENTITY, &posture, Some(target)).unwrap();
            _ = armature.apply(last, joints);
        });
        joints.iter_mut().for_each(|it| it.copy_from_slice(&rest));
        let (roots, targets) = ([Pose::IDENTITY; 4], [Some(target); 4]);
        together.update_rigged(1.0 / 60.0, &roots, (&armature, &mut joints), &targets, &mut poses);
    }
    assert_eq!(ALLOCATIONS.get() - before, 0);
    assert_ne!(people[0].0, rest);
}

#[test]
fn frames_of_play_allocate_nothing() {
    let settings = r#"(
        controls: (actions: { "jump": (bindings: [[Space]]) }),
        obstacles: [Box(min: (-9, 0, 2), max: (9, 3, 3)), Box(min: (-99, -2, -99), max: (99, -1, 99))],
        parts: {
            "hero": Walker(camera: "chase"),
            "solid": Walker(camera: "line", solid: ()),
            "line": Composed(body: Orbit(target: "solid", height: 1.5), aim: Frame(), then: [Confine(), Collide(avoid: ())]),
            "eyes": FirstPerson(position: (0, 1.6, 0), look_half_life: 0.1),
            "chase": Orbit(target: "hero", follow_half_life: 0.1, collision: (), recenter: ()),
            "tower": Tracking(position: (5, 5, 5), target: "hero", framing: ()),
            "rail": Rail(points: [(0, 0, 0), (5, 0, 0)], target: "hero", travel: Nearest()),
            "group": Group(members: [(target: "hero"), (target: "guide")]),
            "pair": TwoShot(over: "hero", target: "guide"),
            "ship": FreeFlight(),
            "side": Composed(body: Follow(target: "hero"), then: [Confine(polygon: [(0, 0, 0), (9, 0, 0), (0, 9, 0)])]),
            "car": Orbit(target: "hero", heading: (), ground_pan: (), by_speed: [(0, ()), (1, (wider: 5))]),
            "mix": Mixer(cameras: [("side", 1), ("car", 1)]),
            "film": Director(cameras: [("mix", 1), ("ship", 0)], sequence: [("ship", 1), ("mix", 1)], repeat: true, hand_over: true),
            "two": Player(steers: ["pair"]),
            "screen": Director(cameras: [("chase", 1), ("tower", 0)]),
            "shaken": Shake(camera: "screen", noise_degrees: 1),
            "guide": Character(position: (0, 0, -3), yaw: 180, attention: [("eyes", 1), ("hero", 1)], gaze: (idle: Explore)),
            "tutor": Character(position: (1, 0, -1), look_at: "hero", trainee: "eyes", gaze: (body: (), notice: (), talk: ())),
            "turret": Character(look_at: "hero", gaze: (style: Smooth)),
        },
    )"#;
    let mut stage = Stage::new(eyeline::settings::from_str(settings).unwrap()).unwrap();
    stage.push(1.0, Command::Priority("screen".into(), "tower".into(), 2)).unwrap();
    let before = ALLOCATIONS.get();
    for frame in 0..600 {
        let (time, button) =
            (f64::from(frame) / 60.0, [Button::KeyW, Button::Space][frame as usize % 2]);
        stage.push(time + 0.004, InputEvent::Mouse(5.0, 0.0)).unwrap();
        stage
            .push(
                time + 0.009,
                if frame % 7 < 4 { InputEvent::Press(button) } else { InputEvent::Release(button) },
            )
            .unwrap();
        stage.advance_to(f64::from(frame + 1) / 60.0, &OpenSpace);
    }
    assert_eq!(ALLOCATIONS.get() - before, 0);
}
