// Small models, written here so that no file is needed.

export function glb(document: object): Buffer {
  const text = Buffer.from(JSON.stringify({ asset: { version: "2.0" }, ...document }));
  const json = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
  const header = new Uint32Array([0x46546c67, 2, 20 + json.length, json.length, 0x4e4f534a]);
  return Buffer.concat([Buffer.from(header.buffer), json]);
}

export interface Joint {
  /** As VRM has it. */
  name: string;
  parent?: string;
  offset: [number, number, number];
}

export const PERSON: Joint[] = [
  { name: "hips", offset: [0, 0.95, 0] },
  { name: "spine", parent: "hips", offset: [0, 0.12, 0] },
  { name: "chest", parent: "spine", offset: [0, 0.18, 0] },
  { name: "neck", parent: "chest", offset: [0, 0.25, 0] },
  { name: "head", parent: "neck", offset: [0, 0.1, 0] },
  ...Object.entries({ left: 1, right: -1 }).flatMap(([side, x]): Joint[] => [
    { name: `${side}UpperArm`, parent: "chest", offset: [0.19 * x, 0.18, 0] },
    { name: `${side}LowerArm`, parent: `${side}UpperArm`, offset: [0.29 * x, 0, 0] },
    { name: `${side}Hand`, parent: `${side}LowerArm`, offset: [0.26 * x, 0, 0] },
    { name: `${side}UpperLeg`, parent: "hips", offset: [0.09 * x, -0.04, 0] },
    { name: `${side}LowerLeg`, parent: `${side}UpperLeg`, offset: [0, -0.42, 0] },
    { name: `${side}Foot`, parent: `${side}LowerLeg`, offset: [0, -0.41, 0] },
  ]),
];

/** A VRM skeleton with no mesh. `roles` moves some of its roles to other joints. */
export function avatar(
  rename: (joint: number) => string,
  roles: Record<string, string> = {},
  { away = 0, ...more }: { away?: number; images?: object[] } = {},
): Buffer {
  const nodes = PERSON.map(({ name, offset }, joint) => ({
    name: rename(joint),
    translation: joint === 0 ? [away, offset[1], away] : offset,
    children: PERSON.flatMap(({ parent }, child) => (parent === name ? [child] : [])),
  }));
  const humanBones = Object.fromEntries(
    PERSON.map(({ name }) => [
      name,
      { node: PERSON.findIndex((it) => it.name === (roles[name] ?? name)) },
    ]),
  );
  return glb({
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes,
    ...more,
    extensions: { VRMC_vrm: { humanoid: { humanBones } } },
  });
}

/** One triangle. */
export function prop(uri = `data:application/octet-stream;base64,${triangle()}`): Buffer {
  return glb({
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: 3,
        type: "VEC3",
        min: [0, 0, 0],
        max: [1, 1, 0],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ byteLength: 36, uri }],
  });
}

function triangle(): string {
  return Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer).toString("base64");
}
