export { Simulation } from "./simulation.js";
export { BONE_FLOATS, RagdollError } from "./values.js";
export type { Body, LineKind, Seed, State } from "./body.js";
export type { Bone, Fit, FitOptions, Part, Rig, Skin, Tuning } from "./rig.js";
export type { Sender } from "./sender.js";
export type { Hit, Ray, Water } from "./simulation.js";
export type { Mesh, Plane, Shape, Solid, SolidOptions } from "./solid.js";
export type { Box, Capsule, Placement, Pose, Quat, Vec3 } from "./values.js";
