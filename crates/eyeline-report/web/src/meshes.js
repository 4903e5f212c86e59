// Meshes have too many triangles to sort and paint one by one, so they go through a depth buffer.
import { add, dot, toLocal, toWorld } from './space.js';

/** @import { Mesh } from './run.js' */
/** @import { Vector } from './space.js' */
/** @import { Theme } from './theme.js' */
/** @import { Viewer } from './viewer.js' */

/** Toward the light. No two faces of a box get the same shade from it. @type {Vector} */
const LIGHT = [0.25, 0.8, 0.55];

/** A picture with a nearness for each pixel: larger is nearer, and it is linear across the screen. */
class DepthPicture {
  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    const [width, height] = viewer.center.map((half) => Math.max(Math.ceil(2 * half), 1));
    this.width = width;
    this.height = height;
    this.nearness = new Float32Array(this.width * this.height).fill(-Infinity);
    this.shades = new Uint8Array(this.width * this.height);
  }

  /** A point before the eye, as a pixel and a nearness. @param {Vector} local @returns {Vector} */
  project(local) {
    const [x, y] = this.viewer.pixel(local);
    return [x, y, this.viewer.eye.lens.isFlat ? local[2] : -1 / local[2]];
  }

  /** @param {Vector[]} corners In the eye's axes. @param {number} shade */
  face(corners, shade) {
    const { near } = this.viewer.eye.lens;
    const kept = corners.every((it) => -it[2] >= near) ? corners : corners.flatMap((a, index) => {
      const b = corners[(index + 1) % 3];
      const [here, next] = [-a[2] - near, -b[2] - near];
      return [...(here < 0 ? [] : [a]), ...(here < 0 === next < 0 ? [] : [add(a, add(b, a, -1), here / (here - next))])];
    });
    const pixels = kept.map((it) => this.project(it));
    for (let last = 2; last < pixels.length; last++) this.fill(pixels[0], pixels[last - 1], pixels[last], shade);
  }

  /** @param {Vector} a @param {Vector} b @param {Vector} c @param {number} shade */
  fill([ax, ay, az], [bx, by, bz], [cx, cy, cz], shade) {
    const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
    const [left, right] = [Math.max(Math.ceil(Math.min(ax, bx, cx)), 0), Math.min(Math.max(ax, bx, cx), this.width - 1)];
    const bottom = Math.min(Math.max(ay, by, cy), this.height - 1);
    for (let y = Math.max(Math.ceil(Math.min(ay, by, cy)), 0); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const towardB = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area;
        const towardC = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area;
        const nearness = az + towardB * (bz - az) + towardC * (cz - az);
        const at = y * this.width + x;
        if (towardB >= 0 && towardC >= 0 && towardB + towardC <= 1.000001 && nearness > this.nearness[at]) {
          this.nearness[at] = nearness;
          this.shades[at] = shade;
        }
      }
    }
  }

  /** Whether a surface lies well in front of a point. @param {Vector} point */
  hides(point) {
    const local = this.viewer.local(point);
    const [x, y] = this.project(local).map(Math.round);
    if (local[2] > -0.5 || x < 0 || x >= this.width) return false;
    return this.nearness[y * this.width + x] > this.project(add(local, [0, 0, 0.4]))[2];
  }

  /** Shades the walls' colour, and outlines each step in depth. @param {Theme} theme */
  paint(theme) {
    const { width, height, nearness } = this;
    const image = new ImageData(width, height);
    for (let at = 0; at < nearness.length; at++) {
      if (nearness[at] === -Infinity) continue;
      const bend = Math.max(...[1, width].map((step) => Math.abs(nearness[at - step] + nearness[at + step] - 2 * nearness[at]) || 0));
      image.data[4 * at + 3] = 255;
      image.data.fill(this.shades[at] * (bend > 0.02 * Math.abs(nearness[at]) ? 0.75 : 1), 4 * at, 4 * at + 3);
    }
    const [grey, tinted] = [0, 1].map(() => /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext('2d')));
    grey.putImageData(image, 0, 0);
    tinted.fillStyle = theme.walls[1];
    tinted.fillRect(0, 0, width, height);
    for (const operation of /** @type {const} */ (['multiply', 'destination-in'])) {
      tinted.globalCompositeOperation = operation;
      tinted.drawImage(grey.canvas, 0, 0);
    }
    this.viewer.pen.drawImage(tinted.canvas, 0, 0);
  }
}

/**
 * Leaves out each triangle that is wholly above `ceiling`, so that a room can be seen from outside.
 * It gives back a test of whether the meshes hide a point.
 * @type {(viewer: Viewer, theme: Theme, meshes: Mesh[], ceiling?: number) => (point: Vector) => boolean}
 */
export function drawMeshes(viewer, theme, meshes, ceiling = Infinity) {
  if (!meshes.length) return () => false;
  const picture = new DepthPicture(viewer);
  const light = toLocal(viewer.eye.basis, LIGHT);
  for (const { position, basis, corners } of meshes) {
    for (let at = 0; at < corners.length; at += 9) {
      const world = [at, at + 3, at + 6].map((it) => toWorld(basis, [corners[it], corners[it + 1], corners[it + 2]], position));
      if (world.every((corner) => corner[1] > ceiling)) continue;
      const [a, b, c] = world.map((corner) => viewer.local(corner));
      const [[ux, uy, uz], [vx, vy, vz]] = [add(b, a, -1), add(c, a, -1)];
      /** @type {Vector} */
      const normal = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
      picture.face([a, b, c], 150 + (100 * Math.abs(dot(normal, light))) / Math.sqrt(dot(normal, normal)));
    }
  }
  picture.paint(theme);
  return (point) => picture.hides(point);
}
