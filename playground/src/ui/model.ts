// Turns a dropped file into a character, or says why it cannot.

import type { Pose, Simulation } from "ragdoll-wasm";
import { Character } from "ragdoll-wasm/three";
import { AnimationMixer, Box3, LoadingManager, Vector3 } from "three";
import type { Object3D } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { reason } from "./dom.js";

const MOST_MEBIBYTES = 256;
/** A model whose longest side is outside this range, in its own units, is scaled to the usual size. */
const SIZES = { least: 0.5, most: 2.6, usual: 1.8 };

/** VRM's name for a bone, and its role. The trunk between hips and neck is left to the fit. */
const VRM_ROLES: [string, string][] = [
  ["hips", "pelvis"],
  ["neck", "neck"],
  ["head", "head"],
  ...["left", "right"].flatMap((side): [string, string][] => [
    [`${side}UpperArm`, `upper_arm_${side[0]}`],
    [`${side}LowerArm`, `forearm_${side[0]}`],
    [`${side}Hand`, `hand_${side[0]}`],
    [`${side}UpperLeg`, `thigh_${side[0]}`],
    [`${side}LowerLeg`, `calf_${side[0]}`],
    [`${side}Foot`, `foot_${side[0]}`],
  ]),
];

/** As much of a glTF document as is read here. */
interface Document {
  nodes?: unknown[];
  images?: { uri?: unknown }[];
  buffers?: { uri?: string }[];
  extensionsRequired?: string[];
  extensions?: {
    VRMC_vrm?: { humanoid?: { humanBones?: Record<string, { node?: number } | undefined> } };
    VRM?: { humanoid?: { humanBones?: { bone?: string; node?: number }[] } };
  };
}

export interface Model {
  character: Character;
  stance: Pose;
  /** What its size was multiplied by. */
  scale: number;
  /** The textures that could not be shown. */
  missing: string[];
}

/** An error's message continues a sentence that starts with the file's name. */
export async function loadModel(file: File, simulation: Simulation): Promise<Model> {
  if (file.size > MOST_MEBIBYTES * 2 ** 20) throw new Error(`is over ${MOST_MEBIBYTES} MiB.`);
  const bytes = await file.arrayBuffer();
  const document = readDocument(bytes);
  // A file may name textures anywhere, and none is fetched.
  const manager = new LoadingManager().setURLModifier((url) =>
    /^(blob|data):/.test(url) ? url : "data:,",
  );
  let unread = 0;
  manager.onError = (url): void => void (unread += Number(url !== "data:,"));
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder);
  const gltf = await loader.parseAsync(bytes, "").catch((error: unknown) => {
    throw new Error(`is damaged (${reason(error)}). Export it again.`);
  });
  const outside = (document.images ?? []).flatMap(({ uri }) =>
    typeof uri === "string" && !uri.startsWith("data:") ? [uri] : [],
  );
  const missing = [...new Set(outside), ...(unread > 0 ? ["the textures that are damaged"] : [])];
  const root = gltf.scene as Object3D | undefined;
  if (!root?.children.length) throw new Error("has an empty scene.");
  const meshes = root.getObjectsByProperty("isMesh", true);
  const hasJoints = root.getObjectsByProperty("isBone", true).length > 0;
  if (
    !hasJoints &&
    meshes.length > 0 &&
    meshes.every((mesh) => !meshes.some((it) => isUnder(mesh, it)))
  ) {
    throw new Error("has no skeleton. Export it with its armature and skin.");
  }
  // As the `ragdoll` command names them, so that it accepts the rig file.
  root.traverse((node) => {
    const index = gltf.parser.associations.get(node)?.nodes;
    if (index !== undefined) node.userData.name ??= `#${index}`;
  });
  const scale = scaleFor(root);
  root.scale.setScalar(scale);
  try {
    const character = new Character(simulation, root, { boneMap: await vrmRoles(document, gltf) });
    return { character, stance: idlePose(character, gltf), scale, missing };
  } catch (error) {
    throw new Error(`cannot be rigged: ${reason(error)}.`, { cause: error });
  }
}

function isUnder(node: Object3D, ancestor: Object3D): boolean {
  return node.parent !== null && (node.parent === ancestor || isUnder(node.parent, ancestor));
}

/** Checks what the loader would explain badly. */
function readDocument(bytes: ArrayBuffer): Document {
  const text = (start: number, length: number): string =>
    new TextDecoder().decode(bytes.slice(start, start + length));
  if (text(0, 4) !== "glTF")
    throw new Error("is not a .glb or .vrm file. Export it as glTF Binary.");
  const header = new DataView(bytes);
  if (bytes.byteLength < 20 || header.getUint32(8, true) > bytes.byteLength) {
    throw new Error("is cut short. Copy or export it again.");
  }
  if (header.getUint32(4, true) !== 2) throw new Error("is not glTF 2. Export it again.");
  let document: Document, isOutside: boolean, codec: string | undefined;
  try {
    document = JSON.parse(text(20, header.getUint32(12, true))) as Document;
    isOutside = (document.buffers ?? []).some(
      ({ uri }) => uri !== undefined && !uri.startsWith("data:"),
    );
    codec = document.extensionsRequired?.find((name) => /draco|basisu/.test(name));
  } catch (error) {
    throw new Error("is damaged: its JSON cannot be read. Export it again.", { cause: error });
  }
  if (isOutside) throw new Error("keeps its data in another file. Export it as a single .glb.");
  if (codec) throw new Error(`needs ${codec}. Export it without that compression.`);
  return document;
}

function scaleFor(root: Object3D): number {
  root.updateMatrixWorld(true);
  const bounds = new Box3().setFromObject(root, true);
  if (bounds.isEmpty())
    root.traverse((node) => bounds.expandByPoint(node.getWorldPosition(new Vector3())));
  const size = Math.max(...bounds.getSize(new Vector3()));
  return size > 0 && (size < SIZES.least || size > SIZES.most) ? SIZES.usual / size : 1;
}

async function vrmRoles(
  { extensions, nodes }: Document,
  gltf: GLTF,
): Promise<Record<string, Object3D>> {
  const roles: Record<string, Object3D> = {};
  for (const [name, role] of VRM_ROLES) {
    const entry =
      extensions?.VRMC_vrm?.humanoid?.humanBones?.[name] ??
      extensions?.VRM?.humanoid?.humanBones?.find(({ bone }) => bone === name);
    if (entry?.node === undefined || !nodes?.[entry.node]) continue;
    roles[role] = (await gltf.parser.getDependency("node", entry.node)) as Object3D;
  }
  return roles;
}

/** The start of its plainest idle clip, or else its rest pose. */
function idlePose(character: Character, { animations }: GLTF): Pose {
  const idles = animations.filter(({ name }) => /idle/i.test(name));
  const [clip] = idles.sort((a, b) => a.name.length - b.name.length);
  if (clip) new AnimationMixer(character.root).clipAction(clip).play().getMixer().update(0);
  return character.pose();
}
