// What the built-in figures look like: their rigs' own shapes, with clothes, faces and feet.

import type { Part } from "ragdoll-wasm";
import { Color, LatheGeometry, SphereGeometry, Vector2 } from "three";
import type { BufferGeometry } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { bar } from "../game/street.js";
import type { Piece } from "../game/street.js";
import { painted, piecesGeometry, shapeGeometry } from "./geometry.js";

/** A figure's colour for a part multiplies that of the part's vertices. */
export interface Look {
  geometry(part: Part): BufferGeometry;
  colour?(part: Part, figure: number): Color;
}

const palette = (...colours: number[]): Color[] => colours.map((colour) => new Color(colour));
const pick = (colours: Color[], figure: number): Color => colours[figure % colours.length];

const SHIRTS = palette(
  0xf0603c,
  0xf7c242,
  0x2fa89a,
  0xf4f0e6,
  0x3f7fd6,
  0xe5537c,
  0x7cb950,
  0xf59b42,
  0x8567c9,
  0x58bfe0,
  0xd23c3c,
);
const TROUSERS = palette(0x2f4468, 0x3b3f4a, 0x4f6f9c, 0x8a7658, 0x27303f, 0x56634a);
const SKINS = palette(0xf2c7a5, 0xb57a52, 0xe0ab82, 0x7d5238, 0xf5d3ba, 0xcc946a, 0x9c6644);
const COATS = palette(0x9a5a30, 0xeee6d8, 0x5f4030, 0xd9a35f, 0x8b8d94);
const [PLAIN, DARK, HAIR] = [0xffffff, 0x3a3634, 0x55443c];

const own = (part: Part): Piece[] => part.shapes.map((shape) => ({ shape, colour: PLAIN }));
const pair = (piece: (side: number) => Piece): Piece[] => [piece(1), piece(-1)];
const stem = (part: Part): string => part.name.replace(/_[fb]?[lr]$/, "");

/** The outline of a torso, as pairs of a radius and a height. It is then flattened from front to back. */
const TORSO = [
  [0, -0.03],
  [0.125, -0.01],
  [0.135, 0.08],
  [0.165, 0.24],
  [0.178, 0.33],
  [0.16, 0.39],
  [0.1, 0.425],
  [0, 0.435],
];

function personGeometry(part: Part, sides: number): BufferGeometry {
  const joined = (...pieces: Piece[]): BufferGeometry =>
    piecesGeometry([...own(part), ...pieces], sides);
  switch (stem(part)) {
    case "torso": {
      const outline = TORSO.map(([radius, height]) => new Vector2(radius, height));
      return painted(new LatheGeometry(outline, sides + 2).scale(1.08, 1, 0.72), PLAIN);
    }
    case "head": {
      // With fewer sides it must be wider, or the scalp shows through.
      const width = 0.112 / Math.cos(Math.PI / sides);
      const hair = new SphereGeometry(width, sides, sides / 2, 0, 2 * Math.PI, 0, 1.75);
      const eyes = pair((side) =>
        bar([0.037 * side, 0.135, 0.085], [0.037 * side, 0.145, 0.085], 0.013, DARK),
      );
      const face = joined(bar([0, -0.02, 0], [0, 0.06, 0], 0.048, PLAIN), ...eyes);
      return mergeGeometries([
        face,
        painted(hair.rotateX(-0.55).translate(0, 0.165, -0.003), HAIR),
      ]);
    }
    case "forearm":
      return joined(bar([0, 0.29, 0], [0, 0.32, 0], 0.047, PLAIN));
    case "calf":
      return joined(bar([0, 0.445, 0.012], [0, 0.447, -0.1], 0.052, DARK));
    default:
      return joined();
  }
}

/** `sides` is how many each limb has. */
export function personLook(sides: number): Look {
  return {
    geometry: (part) => personGeometry(part, sides),
    colour(part, figure) {
      const { name } = part;
      if (name === "torso" || name.startsWith("upper_arm")) return pick(SHIRTS, figure);
      return pick(name === "head" || name.startsWith("forearm") ? SKINS : TROUSERS, figure);
    },
  };
}

/** Sizes are in radii of the part, so that they suit any scale. A part's +Z is down or back. */
function animalPieces(part: Part, hasMane: boolean): Piece[] {
  const [shape] = part.shapes;
  if (shape.kind !== "capsule") return own(part);
  const { from, to, radius: r } = shape;
  const ear = hasMane ? { out: 0.7, up: -1.7, width: 0.24 } : { out: 1.25, up: 0.3, width: 0.42 };
  switch (stem(part)) {
    case "head":
      return [
        ...own(part),
        bar([0, from.y, 0], [0, from.y + r, 0], 1.3 * r, PLAIN),
        bar([0, to.y + 0.3 * r, 0], [0, to.y + 0.3 * r, 0], 0.86 * r, HAIR),
        ...pair((side) =>
          bar(
            [0.6 * r * side, from.y - 0.4 * r, -0.8 * r],
            [ear.out * r * side, from.y - 0.9 * r, ear.up * r],
            ear.width * r,
            HAIR,
          ),
        ),
        ...pair((side) =>
          bar([r * side, from.y + r, -0.6 * r], [r * side, from.y + r, -0.6 * r], 0.22 * r, DARK),
        ),
      ];
    case "neck":
      return [
        ...own(part),
        bar([0, from.y, -0.8 * r], [0, to.y, -0.8 * r], hasMane ? 0.45 * r : 0.1 * r, HAIR),
      ];
    case "pelvis":
      return [...own(part), bar([to.x, to.y, to.z], [to.x, to.y + r, to.z], 0.96 * r, PLAIN)];
    case "lower_leg":
      return [
        ...own(part),
        bar([0, to.y - r, 0], [0, to.y - 0.2 * r, 0], 1.2 * r, hasMane ? DARK : PLAIN),
      ];
    case "tail":
      return [{ shape, colour: hasMane ? HAIR : PLAIN }];
    default:
      return own(part);
  }
}

export function animalLook(sides: number, hasMane: boolean): Look {
  return {
    geometry: (part) => piecesGeometry(animalPieces(part, hasMane), sides),
    colour: (_, figure) => pick(COATS, figure + 2),
  };
}

/** A rig's bare shapes, swollen by a margin in metres. */
export function bareLook(margin: number): Look {
  return {
    geometry: ({ shapes }) =>
      mergeGeometries(
        shapes.map((it) =>
          shapeGeometry(it.kind === "capsule" ? { ...it, radius: it.radius + margin } : it),
        ),
      ),
  };
}
