// The library's own lines for shapes, limits and contacts.

import type { LineKind, Vec3 } from "ragdoll-wasm";
import { BufferAttribute, BufferGeometry, Group, LineBasicMaterial, LineSegments } from "three";
import type { Vector3 } from "three";
import type { Game } from "../game/game.js";

/** Only the figures nearest to what the camera looks at get lines. */
const MOST_FIGURES = 40;
const COLOURS: [LineKind, number][] = [
  ["shapes", 0x10243f],
  ["limits", 0x00e07a],
  ["contacts", 0xff1f4b],
];

export class LinesView extends Group {
  readonly shown = new Set<LineKind>();
  readonly #lines = COLOURS.map(([kind, color]) => {
    const opacity = kind === "shapes" ? 0.55 : 1;
    const material = new LineBasicMaterial({
      color,
      opacity,
      transparent: true,
      depthTest: false,
      toneMapped: false,
    });
    const lines = new LineSegments(new BufferGeometry(), material);
    [lines.frustumCulled, lines.renderOrder] = [false, 1];
    this.add(lines);
    return { kind, lines };
  });

  update({ figures, simulation }: Game, eye: Vector3, focus: Vector3): void {
    // Lines are drawn over everything, so a figure behind scenery gets none.
    const isInSight = (origin: Vec3): boolean =>
      !simulation.castScenery(
        { origin, direction: eye.clone().sub(origin) },
        eye.distanceTo(origin),
      );
    const nearest = (this.shown.size > 0 ? figures : [])
      .map(({ body }) => ({ body, distance: focus.distanceTo(body.position) }))
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MOST_FIGURES)
      .filter(({ body }) => isInSight(body.position));
    for (const { kind, lines } of this.#lines) {
      lines.visible = this.shown.has(kind);
      if (lines.visible)
        fill(
          lines,
          nearest.map(({ body }) => body.readLines(kind)),
        );
    }
  }
}

function fill(lines: LineSegments, runs: Float32Array[]): void {
  const length = runs.reduce((sum, run) => sum + run.length, 0);
  let positions = lines.geometry.getAttribute("position");
  if (!positions || positions.array.length < length) {
    lines.geometry.dispose();
    positions = new BufferAttribute(new Float32Array(2 * length), 3);
    lines.geometry = new BufferGeometry().setAttribute("position", positions);
  }
  let at = 0;
  for (const run of runs) {
    positions.array.set(run, at);
    at += run.length;
  }
  positions.needsUpdate = true;
  lines.geometry.setDrawRange(0, length / 3);
}
